package oldindex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile/loosejson"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// IndexName is the file name under which the game looks for the index.
const IndexName = "LPCityMaps.json"

const indexFormat = 1

// An Index is LPCityMaps.json, the list of cities that the game and citymaps read. The
// zero value is an empty index. An Index, a Licence and an Entry each carry the keys
// that this program doesn't know: to keep those, change the value rather than replace it.
type Index struct {
	Base     []string           // base: the cities that come with the game
	Licences map[string]Licence // licences, by the keys that entries use
	Entries  []Entry            // villes

	unknown loosejson.Object
}

// A Licence is one that players accept before they get a city.
type Licence struct {
	Title string // titre
	File  string // fichier: relative to the game's Content folder, else to the index

	unknown loosejson.Object
}

// ParseIndex reads an index, also as PowerShell writes it. A faulty entry is no error
// here (see [Entry.Check]), unless it is over a limit. Errors leave naming the file to the caller.
func ParseIndex(data []byte) (*Index, error) {
	if len(data) > maxIndexSize {
		return nil, hint.Wrap(fmt.Errorf("the index is over the limit of %d MiB", maxIndexSize>>20), "check that it is the right file")
	}
	o, err := loosejson.Parse(data)
	if errors.Is(err, loosejson.ErrOverLimit) {
		return nil, overLimit(err)
	} else if err != nil {
		return nil, fmt.Errorf("not a city index: %w", err)
	}
	format := int64(indexFormat)
	if err := o.Take("format", loosejson.Integer(&format)); err != nil {
		return nil, fmt.Errorf("not a city index: %w", err)
	}
	if format > indexFormat {
		return nil, hint.Wrap(fmt.Errorf("the index has format %d and this program reads format %d", format, indexFormat),
			"get a newer version of it")
	}
	x := &Index{Licences: map[string]Licence{}, unknown: o}
	keys := len(o)
	err = o.Take("villes", x.readEntries)
	if err == nil && len(o) == keys {
		err = errors.New(`it has no "villes"`)
	}
	if err = cmp.Or(err, o.Take("base", loosejson.Texts(&x.Base)), o.Take("licences", x.readLicences)); err != nil {
		return nil, fmt.Errorf("not a city index: %w", err)
	}
	for i, e := range x.Entries {
		// Past its default depth, ConvertTo-Json joins a list with spaces.
		if len(e.Licences) == 1 && x.Licences[e.Licences[0]].unknown == nil {
			x.Entries[i].Licences = strings.Fields(e.Licences[0])
		}
	}
	if err := x.checkLimits(); err != nil {
		return nil, overLimit(err)
	}
	return x, nil
}

func (x *Index) readEntries(raw json.RawMessage) error {
	items := loosejson.Items(raw)
	if len(items) > maxEntries {
		return fmt.Errorf("is over the limit of %d entries", maxEntries)
	}
	for i, item := range items {
		var o loosejson.Object
		if json.Unmarshal(item, &o) != nil {
			return fmt.Errorf("has no object as its entry %d (PowerShell needs ConvertTo-Json -Depth 5)", i+1)
		}
		if len(o) > 0 {
			x.Entries = append(x.Entries, readEntry(o))
		}
	}
	return nil
}

func (x *Index) readLicences(raw json.RawMessage) error {
	var objects map[string]loosejson.Object
	if json.Unmarshal(raw, &objects) != nil && len(loosejson.Items(raw)) > 0 {
		return errors.New(`is not an object of {"titre": …, "fichier": …}`)
	}
	for key, o := range objects {
		l := Licence{unknown: o}
		if err := cmp.Or(o.Take("titre", loosejson.Text(&l.Title)), o.Take("fichier", loosejson.Text(&l.File))); err != nil {
			return fmt.Errorf("has %.80q, whose %w", key, err)
		}
		x.Licences[key] = l
	}
	return nil
}

// Encode returns the index as indented UTF-8. So that it is easy to diff, cities and
// licences are sorted, and unknown keys follow the known ones by name. It fails rather than
// give an index that is over a limit of [ParseIndex].
func (x *Index) Encode() ([]byte, error) {
	licences := loosejson.Object{}
	for key, l := range x.Licences {
		licences[key] = l.unknown.Encode(
			loosejson.Member{Key: "titre", Value: loosejson.String(l.Title)},
			loosejson.Member{Key: "fichier", Value: loosejson.String(l.File)})
	}
	byCity := func(a, b Entry) int { return cmp.Compare(names.Fold(a.City), names.Fold(b.City)) }
	var entries []json.RawMessage
	for _, e := range slices.SortedStableFunc(slices.Values(x.Entries), byCity) {
		if object := e.encode(); string(object) != "{}" {
			entries = append(entries, object)
		}
	}
	base := loosejson.Strings(x.Base)
	if base == nil {
		base = loosejson.List(nil)
	}
	var compact, indented bytes.Buffer
	if err := json.Compact(&compact, x.unknown.Encode(
		loosejson.Member{Key: "format", Value: loosejson.Number(indexFormat)},
		loosejson.Member{Key: "base", Value: base},
		loosejson.Member{Key: "licences", Value: licences.Encode()},
		loosejson.Member{Key: "villes", Value: loosejson.List(entries)})); err != nil {
		return nil, err
	}
	if err := json.Indent(&indented, compact.Bytes(), "", "  "); err != nil {
		return nil, err
	}
	out := &indented
	// Indenting adds a third to a usual index, but would multiply deeply nested unknown keys.
	if indented.Len() >= min(2*compact.Len()+1024, maxIndexSize) {
		out = &compact
	}
	out.WriteByte('\n')
	if _, err := ParseIndex(out.Bytes()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
