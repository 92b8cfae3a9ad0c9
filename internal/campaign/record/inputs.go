package record

import (
	"maps"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// Inputs are what a result is made from, by name. A long value is given by its hash.
// A name that is absent is unknown, whereas an empty value is known to be unset.
type Inputs map[string]string

// The inputs of a conversion. A pack has them too. Those that are keys of the settings have the same names there.
const (
	CityName      = "city"
	SourceName    = "zip"    // the source's file name
	Source        = "source" // the source's hash
	Collection    = "collection"
	CollectionURL = "collection-url"
	Date          = "date"
	Template      = "odbl-template"
)

// The further inputs of a pack.
const (
	EarlierPack   = "earlier-pack" // the hash of the earlier pack that it goes back to; empty if it started from nothing
	Game          = "game"
	EngineVersion = "engine-version"
	ClassicLine   = "classic-line" // absent if the earlier pack had the classic map already
	InheritedText = "inherited-text"
	LicenceText   = "licence-text"
	Recipe        = "recipe"      // the digest of an edited recipe; empty if reprise built the recipe
	CookedFrom    = "cooked-from" // the hash of the source that its cooked map comes from
)

// These say where a pack's cooked files come from. Nothing is wanted of them, so they never make a pack out of date.
const (
	CookID      = "cook"         // the ID of the recipe.Cook that made them; empty if they are the earlier pack's
	CookVersion = "cook-version" // the version for which that cook ran
	FirstSource = "first-source" // City.FirstSource, for a folder that has only the catalog
)

// ConversionInputs returns the inputs of a city's conversion. The source's hash is left out if it is unknown.
func ConversionInputs(city string, source odbl.Source, template []byte) Inputs {
	in := Inputs{
		CityName: city, SourceName: source.File, Collection: source.Collection, CollectionURL: source.CollectionURL,
		Date: source.Date, Template: TextHash(string(template)),
	}
	if source.SHA256 != "" {
		in[Source] = source.SHA256
	}
	return in
}

// TextHash returns the value of an input that is a text. It is empty for an empty text.
func TextHash(text string) string {
	if text == "" {
		return ""
	}
	return safefile.HashBytes([]byte(text))[:16]
}

// Differences returns the sorted names that both know, and that have another value in other.
func (in Inputs) Differences(other Inputs) []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(in)) {
		if value, known := other[name]; known && value != in[name] {
			names = append(names, name)
		}
	}
	return names
}

// Only returns those of the named inputs that are known.
func (in Inputs) Only(names ...string) Inputs {
	some := Inputs{}
	for _, name := range names {
		if value, known := in[name]; known {
			some[name] = value
		}
	}
	return some
}
