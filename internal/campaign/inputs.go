package campaign

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

// inputs is what a folder reads once for all its cities.
type inputs struct {
	// isNarrowed is set if the run works on only some of the cities, and areNamed if it names them.
	isNarrowed, areNamed bool
	unknown              []Problem // the names of --only that are no city's

	own, earlier map[string][]PackFile // by pack.CityKey, the newest first
	newestGame   string
	templates    map[string]odbl.Template // by their text
}

// listPacks lists the folder's own packs and the earlier ones. It reads none of them.
func (f *Folder) listPacks() error {
	f.inputs.own, _ = scanPacks([]string{f.PacksDir()}, nil)
	dirs := slices.DeleteFunc(slices.Clone(f.Settings.Packs), func(dir string) bool { return safefile.Same(dir, f.PacksDir()) })
	var err error
	f.inputs.earlier, err = scanPacks(dirs, func(text string) { f.note("", text) })
	for _, files := range f.inputs.earlier {
		for _, file := range files {
			if pack.CompareVersions(file.Name.GameVersion, f.inputs.newestGame) > 0 {
				f.inputs.newestGame = file.Name.GameVersion
			}
		}
	}
	if err != nil && !f.opts.MakesPacks {
		f.Problems = append(f.Problems, NewProblem("packs", err))
		return nil
	}
	return err
}

// scanPacks lists the packs that lie directly in some folders. Of two with one name, the first folder's comes first.
func scanPacks(dirs []string, note func(string)) (byCity map[string][]PackFile, err error) {
	byCity = map[string][]PackFile{}
	for _, dir := range dirs {
		entries, readErr := os.ReadDir(dir)
		if readErr != nil {
			err = hint.Wrap(fmt.Errorf("the folder of packs %s can't be read: %w", dir, readErr), "put it back, or correct its name")
		}
		for _, e := range entries {
			name, nameErr := pack.ParseName(e.Name())
			lower := strings.ToLower(e.Name())
			if nameErr == nil {
				byCity[pack.IDKey(name.ID)] = append(byCity[pack.IDKey(name.ID)], PackFile{Path: filepath.Join(dir, e.Name()), Name: name})
			} else if note != nil && strings.HasPrefix(lower, pack.IDPrefix) && strings.HasSuffix(lower, ".zip") {
				note(fmt.Sprintf("a zip in %s is not used: %v", dir, nameErr))
			}
		}
	}
	for _, files := range byCity {
		slices.SortStableFunc(files, func(a, b PackFile) int {
			return cmp.Or(pack.CompareVersions(b.Name.Version, a.Name.Version), pack.CompareVersions(b.Name.GameVersion, a.Name.GameVersion))
		})
	}
	return byCity, err
}

// readWanted says what is wanted for each city, from the settings and the files that they name.
// A file that can't be read stops a command that writes, and otherwise fails the cities that need it.
func (f *Folder) readWanted(ctx context.Context) error {
	f.inputs.templates = map[string]odbl.Template{"": {}}
	dates := map[string]lists.Sources{"": {}} // by the list's path
	common := Wanted{
		SettingsLost: f.lostSettings != nil && !f.opts.Writes,
		ConvertOnly:  f.IsConvertOnly(),
		Withdrawn:    catalog.NewWithdrawals(f.Settings.Withdraw),
		EngineErr:    f.engine().Check(),
	}
	if common.EngineErr == nil {
		common.EngineDigest, _ = f.engine().Digest(ctx, f.cache.hash)
	}
	for _, c := range f.Cities {
		c.Wanted = common
		c.Wanted.City, c.Wanted.Recook = c.Name, f.Settings.Recook && c.place > 0
		options := f.Settings.OptionsOf(c.Name)
		spec, err := f.Settings.Spec(c.Name)
		c.Wanted.Spec, c.Wanted.Err = spec, cmp.Or(err, f.readTemplate(options.Template, spec.Template), f.readDates(options.Sources, dates))
		c.Date = cmp.Or(dates[options.Sources].Date(c.Found.File), options.Date)
		if c.Wanted.Err != nil && f.opts.Writes && (c.place > 0 || f.opts.Repository == MustReach) {
			return c.Wanted.Err
		}
	}
	if common.SettingsLost {
		f.Problems = append(f.Problems, NewProblem("settings", f.lostSettings))
	} else if f.lostSettings != nil {
		f.note("", causeOf(f.lostSettings)+", so it gets new ones")
	}
	f.noteUnknownNames()
	return nil
}

func (f *Folder) engine() recipe.Engine {
	return recipe.Engine{Program: f.Settings.Engine, Args: f.Settings.EngineArgs, Timeout: f.Settings.EngineTimeout}
}

func (f *Folder) readTemplate(path string, text []byte) error {
	if _, known := f.inputs.templates[string(text)]; known {
		return nil
	}
	template, err := odbl.ParseTemplate(path, text)
	if err != nil {
		return hint.Wrap(err, "correct the template")
	}
	f.inputs.templates[string(text)] = template
	notice, _ := template.Render(odbl.Notice{Source: odbl.Source{Collection: odbl.InheritedCollection}})
	for _, omitted := range odbl.Omissions(notice) {
		f.Notes = append(f.Notes, Note{Text: fmt.Sprintf("%s gives a notice without %s", path, omitted), Warning: true})
	}
	return nil
}

// readDates reads a list of dates once, and notes where it and the inputs disagree.
func (f *Folder) readDates(path string, dates map[string]lists.Sources) error {
	if _, known := dates[path]; known {
		return nil
	}
	list, err := f.readSources(path)
	if err != nil {
		return err
	}
	dates[path] = list
	var found, chosen []string
	for _, c := range f.Cities {
		// A zip that is damaged is still there, so its row is no mistake.
		found = append(found, c.Found.File)
		if c.place > 0 && c.Found.Name != "" && c.Found.Err == nil && f.Settings.OptionsOf(c.Name).Sources == path {
			chosen = append(chosen, c.Found.File)
		}
	}
	if len(f.Problems) == 0 {
		for _, warning := range list.Warnings(found, chosen) {
			f.note("", warning)
		}
	}
	return nil
}

func (f *Folder) readSources(path string) (lists.Sources, error) {
	data, err := f.Settings.ReadText(settings.Sources, path)
	if err != nil || path == "" {
		return lists.Sources{}, err
	}
	return lists.ParseSources(path, data)
}

// noteUnknownNames warns of a table or a withdrawal for a city that doesn't exist, which is most often a slip.
func (f *Folder) noteUnknownNames() {
	known := map[string]bool{}
	for _, c := range f.Cities {
		known[c.key()] = true
	}
	for _, item := range slices.Concat(f.Settings.Tables, f.Settings.Withdraw) {
		if name, _, _ := strings.Cut(item, "@"); !known[pack.CityKey(strings.TrimSpace(name))] && len(f.Problems) == 0 {
			err := hint.New(fmt.Sprintf("%s names %s, which is no city of this folder", f.file.Path, name), names.Suggest(name, namesOf(f.Cities)))
			f.Notes = append(f.Notes, Note{Text: err.Error(), Warning: true})
		}
	}
}
