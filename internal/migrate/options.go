package migrate

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

var (
	// provenanceKeys were remembered for the folder, and so were given to a new city too.
	provenanceKeys = []*settings.Key{settings.Collection, settings.CollectionURL, settings.Template}
	// reissueKeys were forgotten when a city's version went back.
	reissueKeys = []*settings.Key{settings.ForGame, settings.EngineVersion, settings.Bytes, settings.ClassicLine, settings.InheritedText, settings.LicenceText}
	recipeKeys  = append([]*settings.Key{settings.Version, settings.New, settings.GameVersion, settings.AllowPlaceholder}, reissueKeys...)
	// cityKeys are never inferred for the whole folder, since they would do harm to a city that they were not given for.
	cityKeys = []*settings.Key{settings.New, settings.AllowPlaceholder, settings.Bytes}
)

// migrateOptions writes in the settings what the folder remembered. A key that they have already stays, and wins.
func (m *Migration) migrateOptions(state oldState, cities []*city) {
	folder := state.folderOptions()
	m.migrateInputs(folder, cities)
	m.migratePackFolders(folder, cities)
	m.migrateDates(folder, cities)
	texts := textsOfMissingFiles(cities)
	wanted := map[string]options{}
	for _, c := range cities {
		wanted[c.name] = m.optionsOf(c, texts)
	}
	hasTemplate := m.opts.Settings.Has("", settings.Template) || m.opts.Flags.Has(settings.Template)
	if i := slices.IndexFunc(cities, (*city).hasLostTemplate); i >= 0 && !hasTemplate {
		m.note("%s was converted with an odbl-template that reprise can't find; name it in the settings, or the next conversions get the built-in wording", cities[i].name)
	}
	dropMissing(folder, settings.Template)
	// The value that is the folder's, or that all cities share, goes at the top of the file.
	for _, k := range slices.Concat(provenanceKeys, recipeKeys) {
		values := map[string]string{}
		for name, o := range wanted {
			values[name] = o.text(k)
		}
		top := commonValue(values)
		if folder.has(k) {
			top = folder.text(k)
		} else if len(state.Options) == 0 && slices.Contains(cityKeys, k) {
			top = "" // Without state.json, the cities that were never started are not known.
		}
		m.setKey(k, top, values)
	}
}

// setKey writes a key at the top, and in the table of each city that has another value. An empty value is the default.
func (m *Migration) setKey(k *settings.Key, top string, byCity map[string]string) {
	file := m.opts.Settings
	if file.Has("", k) {
		return
	}
	if top != "" {
		file.Set("", k, top)
	}
	for _, city := range slices.Sorted(maps.Keys(byCity)) {
		switch value := byCity[city]; {
		case value == top || file.Has(city, k):
		case value == "":
			file.SetFor(city, k)
		default:
			file.SetFor(city, k, value)
		}
	}
}

// optionsOf returns the options that the folder remembered for a city. It infers the others from the city's
// conversion and recipes, as the earlier releases did.
// The map texts gives the wording of each remembered file that is gone, by its path.
func (m *Migration) optionsOf(c *city, texts map[string]string) options {
	o := options{}
	maps.Copy(o, c.options)
	if !o.has(settings.Version) && len(c.versions) > 0 {
		o.set(settings.Version, c.versions[len(c.versions)-1].number)
	}
	number := cmp.Or(o.text(settings.Version), settings.DefaultVersion)
	// The version that is wanted is the city's in the settings, else the top one there, else the remembered one.
	wanted := cmp.Or(slices.Concat(m.opts.Settings.Get(c.name, settings.Version), m.opts.Settings.Get("", settings.Version), []string{number})...)
	if pack.CompareVersions(wanted, number) < 0 {
		for _, k := range reissueKeys {
			delete(o, k.Name)
		}
	}
	for _, k := range []*settings.Key{settings.InheritedText, settings.LicenceText} {
		if text := texts[o.text(k)]; text != "" {
			o.set(k, m.keepText(k, filepath.Base(o.text(k)), text))
		}
	}
	for k, value := range c.inferOptions(wanted) {
		if o.has(k) || value == "" || m.opts.Settings.Has("", k) {
			continue
		}
		if k == settings.InheritedText || k == settings.LicenceText {
			value = m.keepText(k, c.name+"-"+k.Name+".txt", value)
		}
		o.set(k, value)
	}
	dropMissing(o, settings.Template)
	for k, byDefault := range map[*settings.Key]string{settings.Version: settings.DefaultVersion, settings.New: "false", settings.AllowPlaceholder: "false"} {
		if o.text(k) == byDefault {
			delete(o, k.Name)
		}
	}
	return o
}

// keepText gives a file to a wording that has none. The cities that have the same wording share the file.
func (m *Migration) keepText(k *settings.Key, name, text string) string {
	if m.keptTexts[text] == "" {
		m.keptTexts[text] = m.opts.Settings.KeepText(k, name, []byte(text+"\n"))
	}
	return m.keptTexts[text]
}

func dropMissing(o options, k *settings.Key) {
	if path := o.text(k); path != "" && !safefile.Exists(path) {
		delete(o, k.Name)
	}
}
