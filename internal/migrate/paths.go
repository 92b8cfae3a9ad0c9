package migrate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// takeInputs writes the inputs of all the remembered runs. 500aa05 remembered none, but each record has its zip's path.
func (m *Migration) takeInputs(folder options, cities []*city) {
	inputs := slices.Clone(folder[settings.Inputs.Name])
	for _, c := range cities {
		inputs = append(inputs, c.options[settings.Inputs.Name]...)
	}
	inputs = distinct(inputs)
	var outermost []string
	for _, input := range inputs {
		if !slices.ContainsFunc(inputs, func(other string) bool { return other != input && filepath.IsLocal(safefile.Relative(other, input)) }) {
			outermost = append(outermost, input)
		}
	}
	m.setFolders(settings.Inputs, outermost)
}

// takePacks writes the folders of earlier packs that were remembered, or else those that the recipes name.
func (m *Migration) takePacks(folder options, cities []*city) {
	dirs := slices.Clone(folder[settings.Packs.Name])
	for _, c := range cities {
		dirs = append(dirs, c.options[settings.Packs.Name]...)
		for _, v := range c.versions {
			if !c.options.has(settings.Packs) && safefile.IsFile(v.basePath) && !safefile.Same(filepath.Dir(v.basePath), m.packsDir()) {
				dirs = append(dirs, filepath.Dir(v.basePath))
			}
		}
	}
	m.setFolders(settings.Packs, distinct(dirs))
}

// setFolders leaves out the paths that are gone, unless all are: a drive that is unplugged must not be forgotten.
func (m *Migration) setFolders(k *settings.Key, paths []string) {
	if slices.ContainsFunc(paths, safefile.Exists) {
		paths = slices.DeleteFunc(paths, func(path string) bool { return !safefile.Exists(path) })
	}
	if len(paths) > 0 && !m.opts.Settings.Has("", k) {
		m.opts.Settings.Set("", k, paths...)
	}
}

func distinct(paths []string) []string {
	var kept []string
	for _, path := range paths {
		if !slices.ContainsFunc(kept, func(other string) bool { return other == path || safefile.Same(other, path) }) {
			kept = append(kept, path)
		}
	}
	return kept
}

// takeDates writes the folder's list of dates, and gives a date of its own to each city that had it from elsewhere.
func (m *Migration) takeDates(folder options, cities []*city) {
	file := m.opts.Settings
	switch path := folder.text(settings.Sources); {
	case path == "" || file.Has("", settings.Sources):
	case safefile.Exists(path):
		file.Set("", settings.Sources, path)
	default:
		m.note("the list of dates %s is gone, so each converted city keeps its date in the settings", path)
	}
	list := strings.Join(file.Get("", settings.Sources), "")
	if m.opts.Flags.Has(settings.Sources) {
		list = m.opts.Flags.Text(settings.Sources)
	}
	var dates lists.Sources
	if list != "" {
		data, err := safefile.ReadSmall(list, settings.MaxTextSize)
		if err == nil {
			dates, err = lists.ParseSources(list, data)
		}
		if err != nil {
			return // The plan reports a list that can't be read.
		}
	}
	for _, c := range cities {
		if c.conversion == nil || c.conversion.Options.Date == "" || dates.Date(c.conversion.Source.File) != "" || file.Has(c.name, settings.Date) {
			continue
		}
		// If the city's own list was cleared, or has lost the city's row, then its date was to go.
		own := c.options.text(settings.Sources)
		if !c.options.has(settings.Sources) || own != "" && (list == "" || !safefile.Same(own, list)) {
			file.SetFor(c.name, settings.Date, c.conversion.Options.Date)
		}
	}
}

// resolve returns a stored path as the current folder sees it. A relative one stays
// relative, so that the settings get one too and the folders can still move together.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.FromSlash(safefile.Relative(".", safefile.Resolve(dir, path)))
}
