package migrate

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A city holds everything that an earlier release stored about one city.
type city struct {
	name, folder, dir string
	isMigrated        bool // it has a city.json, or needs none
	state             oldCityState
	options           options
	conversion        *oldConversion
	location          *record.Location
	versions          []*version // from the oldest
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
		c.dir = filepath.Join(m.opts.Work, c.folder)
		c.state = state.Cities[names.Fold(c.name)]
		c.options = state.optionsOf(c.name)
		if !c.isMigrated {
			m.readCity(ctx, c)
		}
	}
	return sorted
}

func (m *Migration) readCity(ctx context.Context, c *city) {
	conversion, ok := readOld[oldConversion](m, filepath.Join(c.dir, conversionName), 1, c.name+" is converted again")
	isWhole := conversion.Source.SHA256 != "" && names.CheckFile(conversion.Files[0].Name) == nil && names.CheckFile(conversion.Files[1].Name) == nil
	// The record was written before the data, so without the data the conversion never ended.
	if ok && isWhole && safefile.Exists(filepath.Join(c.dir, convert.DataFolder)) {
		c.conversion = &conversion
	}
	if location, ok := readOld[record.Location](m, filepath.Join(c.dir, locationName), 1, c.name+" is located again"); ok {
		c.location = &location
	}
	c.versions = m.readVersions(ctx, c)
}
