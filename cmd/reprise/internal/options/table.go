// Package options declares the options of produce and of its steps, once for the flags, for
// reprise.toml and for what a folder remembers. [Resolve] gives a city's.
package options

import (
	"fmt"
	"io/fs"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/forgejo"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/recipe"
)

// An Option is a flag and, unless its Scope is Once, a key of reprise.toml.
type Option struct {
	Name, Short string
	Kind        Kind
	List        bool // it may be repeated
	Scope       Scope
	Required    bool // its value can't be empty
	Check       func(string) error

	Group, Value, Usage, Default string // for the help
}

// A Kind is the type of an option's values.
type Kind int

// The kinds of value.
const (
	Text     Kind = iota
	Switch        // true or false
	Path          // in a file, it starts from that file's folder
	Argument      // a word of the engine's command: a path only if it names a file
	Names         // cities, separated by commas
)

// A Scope is what an option counts for, and for how long.
type Scope int

// The scopes. A folder remembers those from Repeated on.
const (
	Once     Scope = iota // it would do harm if every run had it, so it can't be a setting
	Run                   // one run
	Repeated              // one run, and the commands that are advised after it
	Folder                // every city of the folder, until it is given again
	City                  // the chosen cities, likewise
	Reissue               // the chosen cities, until it is given again or their version goes back
)

// Groups are the subjects of the help, in order.
var Groups = []string{folders, choice, thisRun, provenance, recipes, engine, publishing}

const (
	folders    = "Folders"
	choice     = "Which cities, and for how long"
	thisRun    = "This run only"
	provenance = "Provenance, remembered for the folder"
	recipes    = "Recipes and reissues, remembered for the chosen cities"
	engine     = "The engine"
	publishing = "The index"
)

// All are the options, in the order of the help.
var All []*Option

func declare(o Option) *Option {
	All = append(All, &o)
	return &o
}

// The options. Inputs stands for a command's arguments, and is no flag.
var (
	Inputs = declare(Option{Name: "inputs", Kind: Path, List: true, Scope: Repeated, Required: true, Usage: "each a city zip, a .uasset or a folder of them"})
	Output = declare(Option{Name: "output", Short: "o", Kind: Path, Scope: Run, Required: true, Group: folders, Value: "DIR", Usage: "the folder to write to"})
	Work   = declare(Option{Name: "work", Kind: Path, Scope: Run, Group: folders, Value: "DIR", Usage: "the folder of conversions and recipes (default: work, in the output)"})
	Packs  = declare(Option{Name: "packs", Kind: Path, List: true, Scope: Folder, Group: folders, Value: "DIR", Usage: "a folder of earlier packs"})
	Config = declare(Option{Name: "config", Kind: Path, Required: true, Group: folders, Value: "FILE", Usage: "the settings (default: reprise.toml in the current folder)"})

	Only = declare(Option{Name: "only", Kind: Names, List: true, Scope: Run, Required: true, Check: checkNames, Group: choice, Value: "A,B", Usage: "only these cities, matched on letters and digits"})
	Lot  = declare(Option{Name: "lot", Kind: Path, Scope: Run, Group: choice, Value: "FILE", Usage: "only the cities that this file lists, in its order"})
	// The record of the index remembers Withdraw.
	Withdraw = declare(Option{Name: "withdraw", Kind: Names, List: true, Scope: Run, Check: checkNames, Group: choice, Value: "A,B", Usage: "keep these cities out of the index and of every night, until the list is given again"})
	Limit    = declare(Option{Name: "limit", Scope: Run, Required: true, Check: checkCount, Group: choice, Value: "N", Usage: "work on the next N cities that need a pack, and leave the rest"})
	Until    = declare(Option{Name: "until", Scope: Run, Required: true, Check: checkTime, Group: choice, Value: "HH:MM", Usage: "start no new city after this time"})
	Jobs     = declare(Option{Name: "jobs", Scope: Run, Required: true, Check: checkCount, Group: choice, Value: "N", Usage: "cities at a time (default: one for each processor)"})

	DryRun    = declare(Option{Name: "dry-run", Kind: Switch, Group: thisRun, Usage: "check everything, say what would be done, and write nothing (also --a-blanc)"})
	Redo      = declare(Option{Name: "redo", Kind: Switch, Group: thisRun, Usage: "make again what is out of date, and keep what it replaces in _ancien"})
	Recook    = declare(Option{Name: "recook", Kind: Switch, Group: thisRun, Usage: "set the cities' packs and checkpoints aside, and run the engine again"})
	SameLinks = declare(Option{Name: "same-links", Kind: Switch, Group: thisRun, Usage: "a changed pack was uploaded in place of the old one, under the same links"})
	JSON      = declare(Option{Name: "json", Kind: Switch, Scope: Run, Group: thisRun, Usage: "print one JSON object in place of the lines"})
	Verbose   = declare(Option{Name: "verbose", Kind: Switch, Scope: Run, Group: thisRun, Usage: "on a terminal too, print every line that a pipe gets"})
	Resume    = declare(Option{Name: "resume", Kind: Switch, Scope: Run, Usage: "skip the cities that are done, as produce always does"})
	Report    = declare(Option{Name: "report", Kind: Switch, Scope: Run, Usage: "write report.html, as produce always does"})

	Collection    = declare(Option{Name: "collection", Scope: Folder, Group: provenance, Value: "NAME", Usage: `the collection (default: "NEW Maps" for zips, none for loose files)`})
	CollectionURL = declare(Option{Name: "collection-url", Scope: Folder, Group: provenance, Value: "URL", Usage: "the collection's address, such as the Mega folder's"})
	Sources       = declare(Option{Name: "sources", Kind: Path, Scope: Folder, Group: provenance, Value: "FILE", Usage: "zip;date rows, or a Markdown table: the day that each zip was added"})
	Template      = declare(Option{Name: "odbl-template", Kind: Path, Scope: Folder, Group: provenance, Value: "FILE", Usage: "your own wording for ODbL.txt"})
	Places        = declare(Option{Name: "places", Kind: Path, Scope: Run, Required: true, Value: "FILE", Usage: "a GeoNames dump (.txt or .zip), for the country and a rough longitude"})
	OSM           = declare(Option{Name: "osm", Kind: Path, List: true, Scope: Run, Required: true, Value: "FILE|DIR", Usage: "OpenStreetMap data (.osm.pbf, .osm or an Overpass answer), for the exact origin"})

	Version          = declare(Option{Name: "version", Scope: City, Check: recipe.CheckVersion, Group: recipes, Value: "V", Default: recipe.DefaultVersion, Usage: "the version of the packs"})
	New              = declare(Option{Name: "new", Kind: Switch, Scope: City, Group: recipes, Usage: "start from scratch a city that has no earlier pack"})
	GameVersion      = declare(Option{Name: "game-version", Scope: City, Check: installer.CheckVersion, Group: recipes, Value: "V", Usage: "the game that a new pack is for (default: the newest in --packs)"})
	ForGame          = declare(Option{Name: "for-game", Scope: Reissue, Check: installer.CheckVersion, Group: recipes, Value: "V", Usage: "cook the packs for this build of the game (default: each base's)"})
	EngineVersion    = declare(Option{Name: "engine-version", Scope: Reissue, Check: installer.CheckVersion, Group: recipes, Value: "V", Default: installer.DefaultEngineVersion, Usage: "the Unreal that the packs must be for"})
	Bytes            = declare(Option{Name: "bytes", Scope: Reissue, Check: checkRange, Group: recipes, Value: "MIN:MAX", Usage: "this version's size before its new files (default: the base's, within 2%)"})
	ClassicLine      = declare(Option{Name: "classic-line", Scope: Reissue, Group: recipes, Value: "TEXT", Usage: "your own line of CREDITS.txt on the classic 3D map"})
	InheritedText    = declare(Option{Name: "inherited-text", Kind: Path, Scope: Reissue, Group: recipes, Value: "FILE", Usage: "a new paragraph on the inherited map, for CREDITS.txt and the index"})
	LicenceText      = declare(Option{Name: "licence-text", Kind: Path, Scope: Reissue, Group: recipes, Value: "FILE", Usage: "a new LICENCE.txt"})
	AllowPlaceholder = declare(Option{Name: "allow-placeholder", Kind: Switch, Scope: City, Group: recipes, Usage: "pack a map even if it is a placeholder"})

	Engine        = declare(Option{Name: "engine", Kind: Argument, Scope: Repeated, Group: engine, Value: "PROGRAM", Usage: "the program that runs the steps classique and cuire"})
	EngineArg     = declare(Option{Name: "engine-arg", Kind: Argument, List: true, Scope: Repeated, Group: engine, Value: "ARGUMENT", Usage: "an argument of that program"})
	EngineTimeout = declare(Option{Name: "engine-timeout", Scope: Repeated, Check: checkDuration, Group: engine, Value: "TIME", Default: recipe.DefaultEngineTimeout.String(), Usage: "the limit on one engine step"})

	Links    = declare(Option{Name: "links", Kind: Path, List: true, Scope: Repeated, Group: publishing, Value: "FILE", Usage: "ville;lien rows, such as to-upload.csv"})
	BaseURL  = declare(Option{Name: "base-url", Scope: Repeated, Check: index.CheckBaseURL, Group: publishing, Value: "URL", Usage: "a host that serves the packs under their file names"})
	Licences = declare(Option{Name: "licences", Kind: Path, Scope: Repeated, Group: publishing, Value: "DIR", Usage: "the licence texts, to copy to Data/Licenses beside the index"})
	GameMax  = declare(Option{Name: "game-max", Scope: Repeated, Check: installer.CheckVersion, Group: publishing, Value: "V", Usage: "jeu_max, the last game that may get the packs (default: the end of each one's year)"})

	To      = declare(Option{Name: "to", Scope: Run, Required: true, Check: forgejo.CheckAddress, Value: "URL", Usage: "the public Forgejo repository that publish writes to (default: the last one)"})
	Program = declare(Option{Name: "program", Kind: Path, Scope: Run, Required: true, Value: "FILE", Usage: "the players' citymaps.exe (default: the one beside reprise)"})
)

// Named returns the option of that name, or nil.
func Named(name string) *Option {
	for _, o := range All {
		if o.Name == name {
			return o
		}
	}
	return nil
}

// Of returns the options that match, in order.
func Of(matches func(*Option) bool) (some []*Option) {
	for _, o := range All {
		if matches(o) {
			some = append(some, o)
		}
	}
	return some
}

// The options that several commands share.
var (
	OfProduce  = Of(func(o *Option) bool { return o != Inputs && o != Program && o != To })
	Provenance = Of(func(o *Option) bool { return o.Group == provenance })
	OfRecipes  = Of(func(o *Option) bool { return o.Group == recipes })
	OfEngine   = Of(func(o *Option) bool { return o.Group == engine })
	OfIndex    = Of(func(o *Option) bool { return o.Group == publishing || o == SameLinks })
)

// Excludes returns the option that does o's job in another way, or nil.
func (o *Option) Excludes() *Option { return map[*Option]*Option{Only: Lot, Lot: Only}[o] }

// Lost returns the error for a file that a folder remembers as o's value, and that is gone.
func (o *Option) Lost(path string) error {
	return hint.Wrapf(fmt.Errorf("%s, the --%s of an earlier run: %w", path, o.Name, fs.ErrNotExist), "put it back, give another, or clear it with --%s=", o.Name)
}
