package migrate

import (
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// migrateInputs writes the inputs of all the remembered runs. 500aa05 remembered none, but each record has its zip's path.
func (m *Migration) migrateInputs(folder options, cities []*city) {
	inputs := slices.Clone(folder[settings.Inputs.Name])
	for _, c := range cities {
		inputs = append(inputs, c.options[settings.Inputs.Name]...)
	}
	inputs = distinctPaths(inputs)
	var outermost []string
	for _, input := range inputs {
		holdsInput := func(other string) bool { return other != input && filepath.IsLocal(safefile.Relative(other, input)) }
		if !slices.ContainsFunc(inputs, holdsInput) {
			outermost = append(outermost, input)
		}
	}
	m.setFolderList(settings.Inputs, outermost)
}

// migratePackFolders writes the folders of earlier packs that were remembered, or else those that the recipes name.
func (m *Migration) migratePackFolders(folder options, cities []*city) {
	dirs := slices.Clone(folder[settings.Packs.Name])
	for _, c := range cities {
		dirs = append(dirs, c.options[settings.Packs.Name]...)
		for _, v := range c.versions {
			if !c.options.has(settings.Packs) && safefile.IsFile(v.basePath) && !safefile.Same(filepath.Dir(v.basePath), m.packsDir()) {
				dirs = append(dirs, filepath.Dir(v.basePath))
			}
		}
	}
	m.setFolderList(settings.Packs, distinctPaths(dirs))
}

// setFolderList writes a list of paths without those that are gone. If all are gone it keeps them, since their drive may only be unplugged.
func (m *Migration) setFolderList(k *settings.Key, paths []string) {
	if slices.ContainsFunc(paths, safefile.Exists) {
		paths = slices.DeleteFunc(paths, func(path string) bool { return !safefile.Exists(path) })
	}
	if len(paths) > 0 && !m.opts.Settings.Has("", k) {
		m.opts.Settings.Set("", k, paths...)
	}
}

func distinctPaths(paths []string) []string {
	var kept []string
	for _, path := range paths {
		if !slices.ContainsFunc(kept, func(other string) bool { return other == path || safefile.Same(other, path) }) {
			kept = append(kept, path)
		}
	}
	return kept
}
