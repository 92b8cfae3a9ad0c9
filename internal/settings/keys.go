package settings

import (
	"slices"
	"time"
)

// A Key is a key of reprise.toml, and the flag of the same name.
type Key struct {
	Name, Short string
	// Value and Usage are for the help: a word for the value, and what the key does.
	Value, Usage string

	kind     kind
	list     bool
	required bool // its value can't be empty
	scope    scope
	// set checks a value and stores it. For a list, it adds the value. An empty value clears the key.
	set func(s *Settings, value string) error
}

type kind int

const (
	plainText kind = iota
	boolean
	path       // in the file, it starts from the file's folder
	engineWord // a word of the engine's command, which is a path only if it names a file
	cityNames  // a flag gives several, with commas between them
)

// A scope says what becomes of a key's flag.
type scope int

const (
	flagOnly  scope = iota // it would do harm if every run had it, so the file may not hold it
	oneRun                 // the flag replaces the key for one run
	forFolder              // the flag is written at the top of the file
	forAll                 // likewise, but a city's table may replace the key
	forChosen              // the flag is written in the tables of the chosen cities, or else at the top
)

// Keys are all the keys, in the order in which a new file has them.
var Keys []*Key

func declare(k Key) *Key {
	Keys = append(Keys, &k)
	return &k
}

// The keys. Inputs is given as a command's arguments, and Date has no flag.
var (
	Inputs = declare(Key{Name: "inputs", kind: path, list: true, required: true, scope: oneRun,
		Usage: "the city zips: each input is a zip, a .uasset or a folder of them",
		set:   appendTo(func(s *Settings) *[]string { return &s.Inputs })})
	Output = declare(Key{Name: "output", Short: "o", Value: "DIR", kind: path, required: true, scope: oneRun,
		Usage: "the folder to write to",
		set:   text(func(s *Settings) *string { return &s.Output }, nil)})
	Work = declare(Key{Name: "work", Value: "DIR", kind: path, scope: forFolder,
		Usage: "the folder of conversions and recipes (default: work, in the output)",
		set:   text(func(s *Settings) *string { return &s.Work }, nil)})
	Packs = declare(Key{Name: "packs", Value: "DIR", kind: path, list: true, scope: forFolder,
		Usage: "a folder of earlier packs",
		set:   appendTo(func(s *Settings) *[]string { return &s.Packs })})

	Only = declare(Key{Name: "only", Value: "A,B", kind: cityNames, list: true, required: true, scope: oneRun,
		Usage: "work on these cities only",
		set:   appendTo(func(s *Settings) *[]string { return &s.Only })})
	Lot = declare(Key{Name: "lot", Value: "FILE", kind: path, scope: oneRun,
		Usage: "work on the cities that this file lists, in its order",
		set:   text(func(s *Settings) *string { return &s.Lot }, nil)})
	Limit = declare(Key{Name: "limit", Value: "N", required: true, scope: oneRun,
		Usage: "make N packs at most, and leave the rest for another night",
		set:   parsed(func(s *Settings) *int { return &s.Limit }, parseCount)})
	Until = declare(Key{Name: "until", Value: "HH:MM", required: true, scope: oneRun,
		Usage: "start no new city after this time",
		set:   parsed(func(s *Settings) *time.Time { return &s.Until }, parseUntil)})
	Jobs = declare(Key{Name: "jobs", Value: "N", required: true, scope: oneRun,
		Usage: "work on N cities at a time (default: one for each processor)",
		set:   parsed(func(s *Settings) *int { return &s.Jobs }, parseCount)})
	Withdraw = declare(Key{Name: "withdraw", Value: "A,B@V", kind: cityNames, list: true, scope: forFolder,
		Usage: "keep these cities, or these versions of them, from players",
		set:   addWithdrawal})

	DryRun = declare(Key{Name: "dry-run", kind: boolean,
		Usage: "say what would be done, and write nothing (also -ABlanc)",
		set:   toggle(func(s *Settings) *bool { return &s.DryRun })})
	Redo = declare(Key{Name: "redo", kind: boolean,
		Usage: "replace the packs that are out of date, and keep the old ones in _ancien",
		set:   toggle(func(s *Settings) *bool { return &s.Redo })})
	Recook = declare(Key{Name: "recook", kind: boolean,
		Usage: "cook the chosen cities again",
		set:   toggle(func(s *Settings) *bool { return &s.Recook })})
	SameLinks = declare(Key{Name: "same-links", kind: boolean,
		Usage: "a new pack was uploaded in place of the old one, under the same link",
		set:   toggle(func(s *Settings) *bool { return &s.SameLinks })})
	JSON = declare(Key{Name: "json", kind: boolean, scope: oneRun,
		Usage: "print one JSON object in place of the lines",
		set:   toggle(func(s *Settings) *bool { return &s.JSON })})
	Verbose = declare(Key{Name: "verbose", kind: boolean, scope: oneRun,
		Usage: "print every line, as when the output goes to a file",
		set:   toggle(func(s *Settings) *bool { return &s.Verbose })})

	Collection = declare(Key{Name: "collection", Value: "NAME", scope: forAll,
		Usage: `the collection that the maps come from (default: "NEW Maps" for zips)`,
		set:   text(func(s *Settings) *string { return &s.Options.Collection }, nil)})
	CollectionURL = declare(Key{Name: "collection-url", Value: "URL", scope: forAll,
		Usage: "the collection's address, such as the Mega folder's",
		set:   text(func(s *Settings) *string { return &s.Options.CollectionURL }, nil)})
	Sources = declare(Key{Name: "sources", Value: "FILE", kind: path, scope: forAll,
		Usage: "a list of each zip and the day that it was added to the collection",
		set:   text(func(s *Settings) *string { return &s.Options.Sources }, nil)})
	Date = declare(Key{Name: "date", scope: forAll,
		Usage: "the day that a zip was added, if sources has no row for it",
		set:   text(func(s *Settings) *string { return &s.Options.Date }, checkDate)})
	Template = declare(Key{Name: "odbl-template", Value: "FILE", kind: path, scope: forAll,
		Usage: "your own wording for ODbL.txt",
		set:   text(func(s *Settings) *string { return &s.Options.Template }, nil)})
	Places = declare(Key{Name: "places", Value: "FILE", kind: path, required: true, scope: oneRun,
		Usage: "a GeoNames dump, which gives each city its country and a rough longitude",
		set:   text(func(s *Settings) *string { return &s.Places }, nil)})
	OSM = declare(Key{Name: "osm", Value: "FILE|DIR", kind: path, list: true, required: true, scope: oneRun,
		Usage: "OpenStreetMap data, which gives a map its exact origin",
		set:   appendTo(func(s *Settings) *[]string { return &s.OSM })})

	Version = declare(Key{Name: "version", Value: "V", scope: forChosen,
		Usage: "the version of the packs (default: " + DefaultVersion + ")",
		set:   text(func(s *Settings) *string { return &s.Options.Version }, checkPackVersion)})
	New = declare(Key{Name: "new", kind: boolean, scope: forChosen,
		Usage: "cook from nothing a city that has no earlier pack",
		set:   toggle(func(s *Settings) *bool { return &s.Options.New })})
	GameVersion = declare(Key{Name: "game-version", Value: "V", scope: forChosen,
		Usage: "the game version of a city that has no earlier pack (default: the newest among the earlier packs)",
		set:   text(func(s *Settings) *string { return &s.Options.GameVersion }, checkVersion)})
	ForGame = declare(Key{Name: "for-game", Value: "V", scope: forChosen,
		Usage: "cook the packs for this game version (default: that of each earlier pack)",
		set:   text(func(s *Settings) *string { return &s.Options.ForGame }, checkVersion)})
	EngineVersion = declare(Key{Name: "engine-version", Value: "V", scope: forChosen,
		Usage: "the Unreal that the packs must be for (default: " + defaultEngineVersion + ")",
		set:   text(func(s *Settings) *string { return &s.Options.EngineVersion }, checkVersion)})
	Bytes = declare(Key{Name: "bytes", Value: "MIN:MAX", scope: forChosen,
		Usage: "a pack's size before its new files (default: the earlier pack's, within 2%)",
		set:   parsed(func(s *Settings) *[2]int64 { return &s.Options.Bytes }, parseRange)})
	ClassicLine = declare(Key{Name: "classic-line", Value: "TEXT", scope: forChosen,
		Usage: "your own line of CREDITS.txt on the classic 3D map",
		set:   text(func(s *Settings) *string { return &s.Options.ClassicLine }, nil)})
	InheritedText = declare(Key{Name: "inherited-text", Value: "FILE", kind: path, scope: forChosen,
		Usage: "your own paragraph of CREDITS.txt on the original map",
		set:   text(func(s *Settings) *string { return &s.Options.InheritedText }, nil)})
	LicenceText = declare(Key{Name: "licence-text", Value: "FILE", kind: path, scope: forChosen,
		Usage: "your own LICENCE.txt",
		set:   text(func(s *Settings) *string { return &s.Options.LicenceText }, nil)})
	AllowPlaceholder = declare(Key{Name: "allow-placeholder", kind: boolean, scope: forChosen,
		Usage: "pack a map even if it looks like a placeholder",
		set:   toggle(func(s *Settings) *bool { return &s.Options.AllowPlaceholder })})

	Engine = declare(Key{Name: "engine", Value: "PROGRAM", kind: engineWord, scope: oneRun,
		Usage: "the program that runs Unreal for the steps classique and cuire",
		set:   text(func(s *Settings) *string { return &s.Engine }, nil)})
	EngineArg = declare(Key{Name: "engine-arg", Value: "ARGUMENT", kind: engineWord, list: true, scope: oneRun,
		Usage: "an argument of that program",
		set:   appendTo(func(s *Settings) *[]string { return &s.EngineArgs })})
	EngineTimeout = declare(Key{Name: "engine-timeout", Value: "TIME", scope: oneRun,
		Usage: "the longest that one engine step may take (default: 2h)",
		set:   parsed(func(s *Settings) *time.Duration { return &s.EngineTimeout }, parseDuration)})

	To = declare(Key{Name: "to", Value: "URL", required: true, scope: forFolder,
		Usage: "the public Forgejo repository that holds the campaign",
		set:   text(func(s *Settings) *string { return &s.To }, checkAddress)})
	Links = declare(Key{Name: "links", Value: "FILE", kind: path, list: true, scope: oneRun,
		Usage: "a text with the links of the packs that you uploaded yourself",
		set:   appendTo(func(s *Settings) *[]string { return &s.Links })})
	BaseURL = declare(Key{Name: "base-url", Value: "URL", scope: oneRun,
		Usage: "a host that serves the packs under their file names",
		set:   text(func(s *Settings) *string { return &s.BaseURL }, checkAddress)})
	Licences = declare(Key{Name: "licences", Value: "DIR", kind: path, scope: oneRun,
		Usage: "the game's folder of licence texts, which players are shown",
		set:   text(func(s *Settings) *string { return &s.Licences }, nil)})
	GameMax = declare(Key{Name: "game-max", Value: "V", scope: forAll,
		Usage: "the last game version that gets the packs (default: the end of each one's year)",
		set:   text(func(s *Settings) *string { return &s.Options.GameMax }, checkVersion)})
	Program = declare(Key{Name: "program", Value: "FILE", kind: path, required: true, scope: oneRun,
		Usage: "the citymaps.exe to give players (default: the one beside reprise)",
		set:   text(func(s *Settings) *string { return &s.Program }, nil)})
)

// Named returns the key with that name, or nil.
func Named(name string) *Key {
	i := slices.IndexFunc(Keys, func(k *Key) bool { return k.Name == name })
	if i < 0 {
		return nil
	}
	return Keys[i]
}

// IsFlagOnly reports whether the key can only be a flag, like --redo.
func (k *Key) IsFlagOnly() bool { return k.scope == flagOnly }

// IsSaved reports whether the key's flag is written into the file.
func (k *Key) IsSaved() bool { return k.scope >= forFolder }

// IsPerCity reports whether a city's table may hold the key. These keys shape packs and entries,
// so they are also the ones that the repository shares.
func (k *Key) IsPerCity() bool { return k.scope >= forAll }

// rival returns the key that does k's job in another way, or nil.
func (k *Key) rival() *Key { return map[*Key]*Key{Only: Lot, Lot: Only}[k] }
