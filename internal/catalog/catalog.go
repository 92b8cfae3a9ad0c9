// Package catalog says what players can get. It reads and writes catalog.json, which lists every
// pack that was ever published, and LPCityMaps.json, the game's list of one pack for each city.
//
// A published catalog only grows. A pack that players must not get is marked, and never removed, so two
// maintainers' catalogs merge by union. The package uses no network.
package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// The names of the two files, which lie side by side.
const (
	FileName  = "catalog.json"
	IndexName = "LPCityMaps.json"
)

// A Catalog is the content of catalog.json. The zero value is an empty one.
type Catalog struct {
	Format int `json:"format"`
	// Address is that of the repository's LPCityMaps.json, which the players' bundles read. It is empty without a repository.
	Address string `json:"address,omitempty"`
	// Base names the cities that come with the game.
	Base []string `json:"base,omitempty"`
	// Withdraw names what players must not get from any list: "Agen", or "Lyon@1.0.3" for one version.
	Withdraw []string `json:"withdraw,omitempty"`
	// Builds lets citymaps tell a game's version from its files.
	Builds []Build `json:"builds,omitempty"`
	// Licences holds the licences by the keys that entries use.
	Licences map[string]Licence `json:"licences,omitempty"`
	// Terms holds the texts of the packs' LICENCE.txt by the keys that entries use.
	Terms map[string]string `json:"terms,omitempty"`
	// Files holds the SHA-256 of each file that is published beside the catalog, by its path from there.
	Files map[string]string `json:"files,omitempty"`
	// Settings holds the keys of reprise.toml that all maintainers share. Players don't need them.
	Settings map[string]string `json:"settings,omitempty"`
	// Entries of one pack id are in the order in which they were added.
	Entries []Entry `json:"packs"`
	// Extra holds the keys of LPCityMaps.json that reprise doesn't know, to write them there again.
	Extra jsonfile.Object `json:"extra,omitempty"`
}

// A Licence is one that players accept before they get a city.
type Licence struct {
	Title string `json:"title"`
	// File is the path of the full text from the game's Content folder, or else from the catalog.
	File  string          `json:"file,omitempty"`
	Extra jsonfile.Object `json:"extra,omitempty"`
}

// Clone returns a copy that can be changed without changing c.
func (c *Catalog) Clone() *Catalog {
	clone := *c
	clone.Base, clone.Withdraw, clone.Builds = slices.Clone(c.Base), slices.Clone(c.Withdraw), slices.Clone(c.Builds)
	clone.Licences, clone.Terms = maps.Clone(c.Licences), maps.Clone(c.Terms)
	clone.Files, clone.Settings = maps.Clone(c.Files), maps.Clone(c.Settings)
	clone.Entries = slices.Clone(c.Entries)
	for i := range clone.Entries {
		clone.Entries[i].Links = slices.Clone(c.Entries[i].Links)
	}
	return &clone
}

// ByCity returns each city's entries, the newest first, by [pack.IDKey].
// The pointers are valid until an entry is added.
func (c *Catalog) ByCity() map[string][]*Entry {
	cities := map[string][]*Entry{}
	for i := range slices.Backward(c.Entries) {
		e := &c.Entries[i]
		cities[e.CityKey()] = append(cities[e.CityKey()], e)
	}
	for _, entries := range cities {
		slices.SortStableFunc(entries, func(a, b *Entry) int { return Compare(*b, *a) })
	}
	return cities
}

// Compare orders two entries of a city by version, and then by the game that they were made for.
func Compare(a, b Entry) int {
	return cmp.Or(pack.CompareVersions(a.Version, b.Version), pack.CompareVersions(a.GameMin, b.GameMin))
}

// Offer returns the entry that a player of that game version gets, or nil. The entries are
// one city's, as [Catalog.ByCity] orders them. Every entry fits an empty game version.
func Offer(entries []*Entry, game string) *Entry {
	for _, e := range entries {
		if e.IsOffered() && e.Fits(game) == nil {
			return e
		}
	}
	return nil
}

// Licence returns the licence with that key. Case is ignored, as PowerShell ignores it.
func (c *Catalog) Licence(key string) (Licence, bool) {
	if l, ok := c.Licences[key]; ok {
		return l, true
	}
	for _, other := range slices.Sorted(maps.Keys(c.Licences)) {
		if strings.EqualFold(other, key) {
			return c.Licences[other], true
		}
	}
	return Licence{}, false
}

// AddLicence returns the key of a licence, and adds the licence if it is new. If the wanted key
// has another title or file already, the licence gets a numbered one, such as lifeplay_ancienne_2.
func (c *Catalog) AddLicence(wanted string, l Licence) string {
	key := wanted
	for n := 2; ; n++ {
		known, taken := c.Licences[key]
		if !taken {
			c.Licences = with(c.Licences, key, l)
			return key
		}
		if known.Title == l.Title && known.File == l.File {
			return key
		}
		key = wanted + "_" + strconv.Itoa(n)
	}
}

// AddTerms returns the key of a pack's LICENCE.txt. An empty text says that the pack has none.
func (c *Catalog) AddTerms(text string) string {
	key := safefile.HashBytes([]byte(text))[:12]
	c.Terms = with(c.Terms, key, text)
	return key
}

// TermsOf returns the LICENCE.txt of an entry's pack, or "" if it has none. It returns false if the catalog doesn't tell.
func (c *Catalog) TermsOf(e Entry) (text string, known bool) {
	text, known = c.Terms[e.Terms]
	return text, known
}

// SetFile records the hash of a file that is published beside the catalog.
func (c *Catalog) SetFile(path, sha256 string) { c.Files = with(c.Files, path, sha256) }

// with sets a key in a map that may be nil.
func with[V Licence | string](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}
