package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A Pack is a pack that has passed pack.Check.
type Pack struct {
	pack.Checked
	City string
	Path string    // "" if it is published and no longer on this disk
	Name pack.Name // as its zip is named
	// Paragraph is what its credits say of the inherited map, or "" for the built-in text.
	Paragraph string
	Inputs    map[string]string
}

// inheritedKey is the key of the licence whose title is a pack's paragraph on the inherited map.
var inheritedKey = odbl.IndexLicences(true)[1].Key

// Find returns the entry of the pack with that hash, or nil.
func Find(c *catalog.Catalog, sha256 string) *catalog.Entry {
	i := slices.IndexFunc(c.Entries, func(e catalog.Entry) bool { return e.SHA256 == sha256 })
	if i < 0 {
		return nil
	}
	return &c.Entries[i]
}

// Add returns a pack's entry, and adds one without links if the catalog has none. The pointer is valid until the next Add.
func Add(c *catalog.Catalog, p Pack) *catalog.Entry {
	if e := Find(c, p.SHA256); e != nil {
		return e
	}
	e := catalog.Entry{
		City: p.City, Pack: p.Name.ID, Version: p.Name.Version,
		GameMin: p.Name.GameVersion, GameMax: catalog.DefaultGameMax(p.Name.GameVersion),
		Zip: p.Name.String(), Size: p.Bytes, SHA256: p.SHA256, Source: p.SourceLine, Inputs: p.Inputs,
	}
	if len(p.Licence) <= gallery.MaxTermsSize {
		e.Terms = c.AddTerms(p.Licence)
	}
	for _, l := range odbl.IndexLicences(p.Legacy) {
		// The maintainers may have given a licence another title or text, and that stays.
		licence, defined := c.Licences[l.Key]
		if !defined {
			licence = catalog.Licence{Title: l.Title, File: l.File}
		}
		if l.Key == inheritedKey {
			licence.Title = strings.Join(strings.Fields(cmp.Or(p.Paragraph, l.Title)), " ")
		}
		e.Licences = append(e.Licences, c.AddLicence(l.Key, licence))
	}
	// What someone added by hand to the city's entry in the index stays with the city.
	for _, older := range c.Entries {
		if older.CityKey() == e.CityKey() && older.Check() == nil {
			e.Extra = older.Extra
		}
	}
	c.Entries = append(c.Entries, e)
	return &c.Entries[len(c.Entries)-1]
}

// ParagraphOf returns what the credits of an entry's pack say of the inherited map, or "" if the catalog doesn't tell.
func ParagraphOf(c *catalog.Catalog, e catalog.Entry) string {
	for _, key := range e.Licences {
		if l, defined := c.Licence(key); defined && strings.HasPrefix(key, inheritedKey) {
			return l.Title
		}
	}
	return ""
}

// SetGameMax gives each city's entries the last game version that gameMax returns for it, or the
// default if that is "". An entry for an older game than the city's newest keeps its range: the city
// was cooked again because that pack doesn't suit later builds. It returns what can't be set, by city.
func SetGameMax(c *catalog.Catalog, gameMax func(city string) (version string, set bool)) map[string]error {
	problems := map[string]error{}
	for _, entries := range c.ByCity() {
		newest := slices.MaxFunc(entries, func(a, b *catalog.Entry) int { return pack.CompareVersions(a.GameMin, b.GameMin) })
		limit, set := gameMax(newest.City)
		if !set || limit == "" && newest.GameMin == "" {
			continue
		}
		limit = cmp.Or(limit, catalog.DefaultGameMax(newest.GameMin))
		if pack.CompareVersions(newest.GameMin, limit) > 0 {
			problems[newest.City] = hint.Wrapf(fmt.Errorf("%s is for LifePlay %s, which is later than game-max %s, so that key is not applied to it", newest.Zip, newest.GameMin, limit),
				"delete game-max, or set it to %s or later", newest.GameMin)
			continue
		}
		for _, e := range entries {
			if e.GameMin == newest.GameMin {
				e.GameMax = limit
			}
		}
	}
	return problems
}
