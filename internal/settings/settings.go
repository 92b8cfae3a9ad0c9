// Package settings reads and edits reprise.toml, the one place that says what the maintainers want.
//
// [Open] reads the file, [File.Remember] writes a run's flags into it, and [File.Decode] gives
// the typed [Settings]. [Settings.Spec] then says what one city's pack must be.
package settings

import (
	"time"

	"github.com/lifeplay-revival/reprise/internal/pack"
)

// Settings are the keys of reprise.toml, with a run's flags in place of those that they replace.
// Every path starts from the current folder.
type Settings struct {
	Inputs       []string
	Output, Work string
	Packs        []string

	Only     []string
	Lot      string
	Limit    int
	Until    time.Time
	Jobs     int
	Withdraw []string

	DryRun, Redo, Recook, SameLinks bool
	JSON, Verbose                   bool

	Places string
	OSM    []string

	Engine        string
	EngineArgs    []string
	EngineTimeout time.Duration

	Links                          []string
	BaseURL, Licences, To, Program string
	// Builds holds the folder of each packaged build of the game, by its version.
	Builds map[string]string

	// Options holds the keys at the top of the file. They count for every city that has no table.
	Options Options
	// Tables names the cities that have a table, as the file spells them.
	Tables []string

	cities map[string]Options // by pack.CityKey
	texts  *texts
}

// Options are the keys that a [city.X] table may replace.
type Options struct {
	Collection, CollectionURL string
	Sources, Template         string // paths
	Date                      string

	Version                    string
	New, AllowPlaceholder      bool
	GameVersion, ForGame       string
	EngineVersion              string
	Bytes                      [2]int64
	ClassicLine                string
	InheritedText, LicenceText string // paths
	GameMax                    string
}

// OptionsOf returns the keys that count for one city.
func (s *Settings) OptionsOf(city string) Options {
	if options, hasTable := s.cities[pack.CityKey(city)]; hasTable {
		return options
	}
	return s.Options
}
