package migrate

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A city is all that an earlier release stored for one.
type city struct {
	name, folder, dir string
	isMigrated        bool // It has a city.json, or needs none.
	state             cityState
	options           options
	conversion        *oldConversion
	location          *record.Location
	versions          []*version // from the oldest
}

// oldConversion is conversion.json.
type oldConversion struct {
	City    string
	Source  struct{ File, Path, SHA256 string }
	Options struct {
		Collection, Date string
		CollectionURL    string `json:"collection_url"`
		Template         string `json:"odbl_template_sha256"` // of its decoded text
	}
	Totals      odbl.Counts `json:"totaux"`
	Written     odbl.Counts `json:"geojson"`
	Extent      [4]float64
	Placeholder string
	Files       [2]convert.Output // the GeoJSON, then ODbL.txt
	Warnings    struct {
		Count int
		First []string
	}
}

func (c *oldConversion) source() odbl.Source {
	return odbl.Source{File: c.Source.File, SHA256: c.Source.SHA256, Collection: c.Options.Collection, CollectionURL: c.Options.CollectionURL, Date: c.Options.Date}
}

// readCities returns each city that has a folder or that the state names, in the order of their names.
func (m *Migration) readCities(ctx context.Context, state oldState) []*city {
	cities := map[string]*city{}
	for key, remembered := range state.Cities {
		if names.CheckFile(remembered.Name) == nil {
			// A city without a folder needs a record only to stay failed.
			cities[key] = &city{name: remembered.Name, folder: record.FolderPrefix + remembered.Name, isMigrated: remembered.FailedAt == ""}
		}
	}
	for _, folder := range record.Folders(m.opts.Work) {
		name := strings.TrimPrefix(folder, record.FolderPrefix)
		cities[names.Fold(name)] = &city{name: name, folder: folder, isMigrated: safefile.Exists(filepath.Join(m.opts.Work, folder, record.FileName))}
	}
	sorted := slices.SortedFunc(maps.Values(cities), func(a, b *city) int { return names.Compare(a.name, b.name) })
	for _, c := range sorted {
		c.dir, c.state, c.options = filepath.Join(m.opts.Work, c.folder), state.Cities[names.Fold(c.name)], state.optionsOf(c.name)
		if !c.isMigrated {
			m.readCity(ctx, c)
		}
	}
	return sorted
}

func (m *Migration) readCity(ctx context.Context, c *city) {
	conversion, ok := read[oldConversion](m, filepath.Join(c.dir, conversionName), 1, c.name+" is converted again")
	isWhole := conversion.Source.SHA256 != "" && names.CheckFile(conversion.Files[0].Name) == nil && names.CheckFile(conversion.Files[1].Name) == nil
	// The record was written before the data, so without the data the conversion never ended.
	if ok && isWhole && safefile.Exists(filepath.Join(c.dir, convert.DataFolder)) {
		c.conversion = &conversion
	}
	if location, ok := read[record.Location](m, filepath.Join(c.dir, locationName), 1, c.name+" is located again"); ok {
		c.location = &location
	}
	c.versions = m.readVersions(ctx, c)
}

// record returns the city's city.json. Wanted tells how the settings spell the texts that the city was made with.
func (c *city) record(wanted settings.Spec) record.City {
	r := record.City{
		Name: c.name, FirstSource: c.firstSource(), Convert: c.convertRecord(wanted), Location: c.location,
		Finished: c.state.Finished, Seconds: c.state.Seconds,
	}
	if step := c.state.FailedAt; step == "convert" || step == "pack" {
		r.Failure = &record.Failure{Step: step, Cause: c.state.Failure.Cause, Next: c.state.Failure.Next}
	}
	r.Recook = c.state.Recook == wanted.Version
	for _, v := range c.versions {
		if digest := v.builtDigest(); digest != "" {
			if r.Recipes == nil {
				r.Recipes = map[string]string{}
			}
			r.Recipes[v.number] = digest
		}
		for _, p := range v.Packs {
			r.Packs = append(r.Packs, v.packRecord(p, r, wanted))
			r.Cook = cmp.Or(v.cookRecord(p, r.Packs[len(r.Packs)-1].Inputs), r.Cook)
			// A --recook first set the pack aside, so a pack that is there has ended it.
			r.Recook = r.Recook && (v.number != wanted.Version || !p.isOnDisk)
		}
	}
	return r
}

func (c *city) convertRecord(wanted settings.Spec) *record.Convert {
	old := c.conversion
	if old == nil {
		return nil
	}
	in := record.ConversionInputs(old.City, old.source(), wanted.Template)
	switch hash := old.Options.Template; {
	case hash == safefile.HashBytes([]byte(textfile.Decode(wanted.Template))):
	case wanted.Template == nil && c.hasLostTemplate():
		delete(in, record.Template)
	default:
		in[record.Template] = hash[:min(len(hash), 16)]
	}
	return &record.Convert{Inputs: in, Path: old.Source.Path, Conversion: convert.Conversion{
		City: old.City, Source: old.source(), Written: old.Written, GeoJSON: old.Files[0], Notice: old.Files[1],
		Facts: convert.Facts{
			Totals: old.Totals, Placeholder: old.Placeholder, Warnings: old.Warnings.Count, FirstWarnings: old.Warnings.First,
			Extent: convert.Extent{West: old.Extent[0], South: old.Extent[1], East: old.Extent[2], North: old.Extent[3]},
		},
	}}
}

// hasLostTemplate reports whether the city was converted with a template that is gone, or that the folder didn't remember.
func (c *city) hasLostTemplate() bool {
	if c.conversion == nil || c.conversion.Options.Template == "" {
		return false
	}
	path := c.options.text(settings.Template)
	return !c.options.has(settings.Template) || path != "" && !safefile.Exists(path)
}

// firstSource returns the hash of the map that the city's earlier pack is taken to be cooked from, if that pack states none.
func (c *city) firstSource() string {
	for _, v := range c.versions {
		if i := slices.IndexFunc(v.Builds, func(b oldBuild) bool { return b.MapSource != "" }); i >= 0 {
			return v.Builds[i].MapSource
		}
	}
	for _, v := range c.versions {
		switch {
		case v.recipe == nil || v.parent != nil:
		case v.cooksSource() && pack.CompareVersions(v.base.Version, pack.ClassicVersion) >= 0:
			// The earlier pack had a classic map, and was not trusted to have the right one.
			return unknown
		default:
			return v.recipe.Source().SHA256
		}
	}
	if c.conversion == nil || c.conversion.Placeholder != "" {
		return ""
	}
	return c.conversion.Source.SHA256
}
