// Package state reads a folder of convert or produce, and gives each city its [Plan] and its state.
// produce executes the plans. Its dry run, status, recipe, the table, the report and the index
// read the same ones, so they can't disagree.
package state

import (
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/provenance"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/recipe"
)

// A State is how far a city has come.
type State string

// The states of a city.
const (
	NotStarted State = "not started"
	Converted  State = "converted"
	OutOfDate  State = "out of date"
	Failed     State = "failed"
	Packed     State = "packed"    // its newest pack is what its inputs give
	Published  State = "published" // and players can get that very file
	Withdrawn  State = "withdrawn" // from the index and from every night
	Base       State = "base"      // it comes with the game
)

// States are all the states, in the order in which they are counted.
var States = []State{NotStarted, Converted, OutOfDate, Failed, Packed, Published, Withdrawn, Base}

// A View is a folder as it is now.
type View struct {
	Dir, Work string
	Produced  bool    // by produce, and not only by convert
	Cities    []*City // in name order
	// Problems are the failures of the last run that are no city's, such as the index's.
	Problems []records.Problem
	Notes    []string
	// Remaining are the cities that the last run chose and didn't get to.
	Remaining   []string
	Interrupted bool // the last run was stopped, or is still going
	// Reissues says of each reissue under way, in a sentence, how many cities, to what, and how to call it off.
	Reissues       []string
	UploadList     string // the path of the list of packs to upload, or ""
	Hosted         string // the address of the live index, or ""
	Behind         string // what players don't get yet, or ""
	PublishCommand string // if the folder has a repository
}

// A City is a row of the View.
type City struct {
	Name  string
	State State
	Why   []string // all the reasons for its state
	// Failure is set for a city that is Failed or OutOfDate.
	Failure  records.Failure
	Warnings []string

	Options    options.Values
	Provenance provenance.City
	Plan       Plan

	Planned  convert.Planned // its Name is empty if no input gives the city
	Zip      string          // the name of its source
	ZipBytes int64
	Date     string
	// Conversion has the facts of its record, even if it is out of date. Its Err is nil only if it is current.
	Conversion convert.City
	Location   convert.Location // of the source that was converted

	// Target is the version that produce would work on, and Newest the newest that has a
	// pack in this folder, unless the index has a later one: the same, an earlier one, or nil.
	Target, Newest *Edition
	Editions       []*Edition // all that were made here, oldest first, and then Target
	// PackName is the file name of its newest pack here, in the earlier packs or in the index.
	PackName string
	Entry    installer.Entry // zero if the index lacks it
	InIndex  bool            // the entry has the hash of the pack that PackName names, and players can get it
	Standing index.Standing

	Finished time.Time
	Seconds  int

	command       string // that works on it, less the choice of cities
	source        string // the hash of its source as it is now, or "" until that is converted
	recook        recook
	recookVersion string   // that an earlier --recook has set aside
	engineErr     error    // why its engine can't be started
	external      string   // the path of its newest earlier pack
	folders       []string // of its conversions, under any spelling
	lackedZip     string   // that its list names, and no input has
	unnamed       bool     // only a pack's id tells its name
	unknown       bool     // see Unknown
	inputLost     bool     // the inputs that gave it can't be found
}

// Unknown returns a city that is no row of the view: a name that no input gives, or an input that can't be found.
func Unknown(p convert.Planned) *City {
	c := &City{Name: p.Name, Planned: p, Conversion: convert.City{Name: p.Name, Err: p.Err}, Target: &Edition{}, unknown: true}
	c.Plan = plan(c)
	return c
}

// An Edition is one version of a city's pack, made or not.
type Edition struct {
	Version string
	Builder *recipe.Builder
	Choice  recipe.Choice
	Recipe  *recipe.Recipe // nil if none is saved
	Pack    recipe.Pack    // zero if there is none; else its facts, whether or not it is Done
	Cooked  cooked.Verdict // zero unless its pack is what its recipe makes
	// ChoiceErr says why no recipe can be built, and Err why the saved one can't be read or compared.
	ChoiceErr, Err error
	// RecipeChanges and PackChanges say why either is out of date.
	RecipeChanges, PackChanges []string
	// Superseded are the paths of this version's packs under another name than its recipe's.
	Superseded []string
	Done       bool // the pack is what the inputs give
	Notes      []string

	unusable    error  // why the game can't use its pack
	stale       string // why what it took from its base or its cook no longer follows the inputs
	otherSource bool   // the chosen base says that it was made from another source than the city's
	newSteps    int    // the engine steps of a new recipe
	stepsLeft   int    // those of the saved one that neither a checkpoint nor its pack spares
	lastSHA256  string // of the pack that it had, if that is gone and on record
	wording     string // the options that its recipe is given
}

// Pack returns the city's newest pack in this folder, or the zero Pack.
func (c *City) Pack() recipe.Pack {
	if c.Newest == nil {
		return recipe.Pack{}
	}
	return c.Newest.Pack
}

// Recipe returns the recipe of that pack, else the one that is yet to be run, or nil.
func (c *City) Recipe() *recipe.Recipe {
	if c.Newest != nil {
		return c.Newest.Recipe
	}
	return c.Target.Recipe
}

// Link returns where players get the city's entry of the index, or "".
func (c *City) Link() string {
	if len(c.Entry.URLs) > 0 {
		return c.Entry.URLs[0]
	}
	return c.Entry.Page
}

// ToUpload reports whether the city has a sound pack that the index lacks.
func (c *City) ToUpload() bool {
	return c.Newest != nil && c.Newest.Done && !c.InIndex && c.State != Withdrawn
}

// NeedsWork reports whether produce has anything to make for the city, or to refuse.
func (c *City) NeedsWork() bool { return c.Planned.Name != "" && len(c.Plan.Actions) > 0 }

// Reasons returns Why as one text.
func (c *City) Reasons() string { return strings.Join(c.Why, ", and ") }
