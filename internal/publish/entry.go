package publish

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/textfile"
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

// Entries finds and adds the entries of a catalog. While it is in use, nothing else may add or remove any.
// The pointers that it returns are valid until the next Add.
type Entries struct {
	catalog *catalog.Catalog
	// byHash and byCity hold places in catalog.Entries.
	byHash map[string]int
	byCity map[string][]int
}

// EntriesOf indexes a catalog.
func EntriesOf(c *catalog.Catalog) *Entries {
	es := &Entries{catalog: c, byHash: map[string]int{}, byCity: map[string][]int{}}
	for i := range c.Entries {
		es.index(i)
	}
	return es
}

func (es *Entries) index(place int) {
	e := es.catalog.Entries[place]
	es.byCity[e.CityKey()] = append(es.byCity[e.CityKey()], place)
	if e.SHA256 != "" {
		es.byHash[e.SHA256] = place
	}
}

// Find returns the entry of the pack with that hash, or nil.
func (es *Entries) Find(sha256 string) *catalog.Entry {
	place, found := es.byHash[sha256]
	if !found {
		return nil
	}
	return &es.catalog.Entries[place]
}

// HasLiveLink reports whether the pack with that hash has a link that is not known to be dead.
func (es *Entries) HasLiveLink(sha256 string) bool {
	e := es.Find(sha256)
	return e != nil && len(e.LiveLinks()) > 0
}

// Add returns a pack's entry, and adds one without links if the catalog has none.
func (es *Entries) Add(p Pack) *catalog.Entry {
	if e := es.Find(p.SHA256); e != nil {
		return e
	}
	c := es.catalog
	e := catalog.Entry{
		City: p.City, Pack: p.Name.ID, Version: p.Name.Version,
		GameMin: p.Name.GameVersion, GameMax: catalog.DefaultGameMax(p.Name.GameVersion),
		Zip: p.Name.String(), Size: p.Bytes, SHA256: p.SHA256, Source: p.SourceLine, Inputs: p.Inputs,
		Terms: AddTerms(c, p.Licence), Licences: addLicences(c, p),
	}
	for _, place := range slices.Backward(es.byCity[e.CityKey()]) {
		if previous := c.Entries[place]; previous.CheckValues() == nil {
			inherit(&e, previous)
			break
		}
	}
	c.Entries = append(c.Entries, e)
	es.index(len(c.Entries) - 1)
	return &c.Entries[len(c.Entries)-1]
}

// inherit gives a new entry the keys and the licences that someone added by hand to the city's previous one.
// It also gives it a wider range of game versions, which SetGameMax keeps only for a pack that reprise didn't make.
func inherit(e *catalog.Entry, previous catalog.Entry) {
	e.Extra, e.GameMax = previous.Extra, laterVersion(e.GameMax, previous.GameMax)
	for _, key := range previous.Licences {
		isOurs := slices.ContainsFunc(odbl.IndexLicences(true), func(l odbl.IndexLicence) bool { return strings.HasPrefix(strings.ToLower(key), l.Key) })
		if !isOurs {
			e.Licences = append(e.Licences, key)
		}
	}
}

// AddTerms returns the key of a pack's LICENCE.txt, or "" if the text is too long for a catalog.
func AddTerms(c *catalog.Catalog, text string) string {
	if len(text) > gallery.MaxTermsSize {
		return ""
	}
	return c.AddTerms(text)
}

// addLicences returns the keys of a pack's licences.
func addLicences(c *catalog.Catalog, p Pack) (keys []string) {
	for _, l := range odbl.IndexLicences(p.Legacy) {
		// The maintainers may have given a licence another title or text, and that stays.
		licence, defined := c.Licences[l.Key]
		if !defined {
			licence = catalog.Licence{Title: l.Title, File: l.File}
		}
		if l.Key == inheritedKey {
			licence.Title = strings.Join(strings.Fields(cmp.Or(p.Paragraph, l.Title)), " ")
		}
		keys = append(keys, c.AddLicence(l.Key, licence))
	}
	return keys
}

// ParagraphOf returns what the credits of an entry's pack say of the inherited map, or "" if the catalog doesn't tell.
func ParagraphOf(c *catalog.Catalog, e catalog.Entry) string {
	for _, key := range e.Licences {
		if l, defined := c.Licence(key); defined && strings.HasPrefix(strings.ToLower(key), inheritedKey) {
			return l.Title
		}
	}
	return ""
}

// CheckWords warns of the words for players that have lost a letter, because they came from an index that was not in UTF-8.
func CheckWords(c *catalog.Catalog) (findings []Finding) {
	var words []string
	for _, key := range slices.Sorted(maps.Keys(c.Licences)) {
		words = append(words, c.Licences[key].Title)
	}
	for _, e := range c.Entries {
		words = append(words, e.Source)
	}
	if err := textfile.CheckLetters(strings.Join(words, "\n")); err != nil {
		cause, _ := hint.Split(err)
		findings = append(findings, Finding{Subject: catalog.FileName, Err: hint.New(cause+", since it came from a file that was not in UTF-8", "type that letter again there")})
	}
	return findings
}
