package state

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
)

// A Plan is what produce will do to a city. A conversion or a restored base may show more, so a run plans again after those.
type Plan struct {
	Actions []Action
	Skip    string // why it gets no pack
	Notes   []string
}

// An Action is one step of a plan.
type Action struct {
	Kind    Kind
	Edition *Edition // nil for Convert
	// Changes say why what it replaces is out of date, which takes --redo. It has none if it only makes what is missing.
	Changes     []string
	SetsAside   []string // the files that it replaces
	EngineSteps int      // that it will really run
	Err         error    // why it can't be done
}

// A Kind is what an action does.
type Kind string

// The kinds of action, in the order in which they are done.
const (
	Recook  Kind = "recook" // sets a pack and its checkpoints aside
	Convert Kind = "convert"
	Restore Kind = "restore" // makes a published base again, without the engine
	Build   Kind = "build"   // writes a recipe
	Pack    Kind = "pack"
)

type recook int

const (
	noRecook recook = iota
	recookAsked
	recookBegun // its pack is set aside, and the new one is not made yet
)

// Find returns the action of that kind, or nil.
func (p Plan) Find(kind Kind) *Action {
	if i := slices.IndexFunc(p.Actions, func(a Action) bool { return a.Kind == kind }); i >= 0 {
		return &p.Actions[i]
	}
	return nil
}

// Changes returns all that is out of date.
func (p Plan) Changes() (changes []string) {
	for _, a := range p.Actions {
		changes = append(changes, a.Changes...)
	}
	return changes
}

// Err returns why the plan can't be done to its end, or nil.
func (p Plan) Err() (err error) {
	for _, a := range p.Actions {
		err = cmp.Or(err, a.Err)
	}
	return err
}

// EngineSteps returns how many times the plan runs the engine.
func (p Plan) EngineSteps() int { return cmp.Or(p.Find(Pack), &Action{}).EngineSteps }

// plan works out a city's actions from what was read of it. It reads nothing itself.
func plan(c *City) (p Plan) {
	if c.Standing.Withdrawn != "" {
		return Plan{Skip: "it is withdrawn"}
	}
	if err := c.Conversion.Err; err != nil {
		a := Action{Kind: Convert, Err: c.Provenance.Lost}
		if changed, ok := errors.AsType[*convert.OutOfDateError](err); ok {
			a.Changes, a.SetsAside = changed.Reasons, []string{filepath.Join(changed.Dir, "ODbL")}
		} else if !errors.Is(err, convert.ErrNotConverted) {
			a.Err = err
		}
		// A lost record takes no --redo: the recipe pins the data, and so tells if it comes out different.
		if a.Changes != nil && c.Conversion.GeoJSON.SHA256 == "" && c.Target.Builder != nil {
			p.Notes, a.Changes = []string{a.Changes[0] + ", so it is converted again"}, nil
		}
		p.Actions = append(p.Actions, a)
	}
	e := c.Target
	p.Skip = e.Choice.Skip
	switch {
	case e.Builder == nil || p.Skip != "" || c.Planned.Err != nil:
	case e.Err != nil:
		p.Actions = append(p.Actions, Action{Kind: Pack, Edition: e, Err: e.Err})
	case !e.Done || c.recook != noRecook:
		p.addPack(c, e)
	}
	return p
}

func (p *Plan) addPack(c *City, e *Edition) {
	build := Action{Kind: Build, Edition: e, Changes: c.recipeChanges(e), Err: e.ChoiceErr}
	builds := e.Recipe == nil || len(p.Changes())+len(build.Changes) > 0 || c.recook != noRecook && !e.Recipe.NeedsEngine()
	packing := Action{Kind: Pack, Edition: e, Changes: e.PackChanges, EngineSteps: c.engineSteps(e, builds)}
	if e.Pack.Path != "" {
		packing.SetsAside = slices.Compact(append([]string{e.Pack.Path}, e.Superseded...))
	}
	if c.recook == recookAsked {
		aside := Action{Kind: Recook, Edition: e, SetsAside: packing.SetsAside}
		if e.Recipe != nil {
			aside.SetsAside = append(e.Recipe.EngineOutputs(), aside.SetsAside...)
		}
		p.Actions, packing.Changes, packing.SetsAside = slices.Insert(p.Actions, 0, aside), nil, nil
	}

	// What is published is never cooked twice.
	gone := c.publishedButGone()
	unchanged := gone == e && len(p.Changes())+len(build.Changes) == 0 && (c.Standing.FromOthers || !c.entryIsReplaced(e))
	switch {
	case gone == e && (packing.EngineSteps > 0 || !c.canRemake(e)), unchanged && (c.Standing.Confirmed() || c.Standing.FromOthers):
		if unchanged {
			p.Skip = "its published pack is gone from " + records.PacksFolder + ", and " + cmp.Or(c.Standing.Unreachable, "players still get it")
			return
		}
		p.Actions = append(p.Actions, build)
		p.Actions[0].Err = cmp.Or(p.Actions[0].Err, c.needsPackBack())
		return
	case gone == nil || gone == e || !builds || pack.CompareVersions(versionOf(e.Choice.Base), gone.Version) >= 0:
	case packing.EngineSteps == 0 && build.Err == nil:
	case gone.Recipe != nil && gone.stepsLeft == 0 && gone.RecipeChanges == nil && c.canRemake(gone):
		p.Actions = append(p.Actions, Action{Kind: Restore, Edition: gone})
		build.Err, packing.EngineSteps = nil, 0
	default:
		build.Err, packing.EngineSteps = c.needsPackBack(), 0
	}

	if packing.EngineSteps > 0 {
		packing.Err = c.engineErr
	} else if !builds {
		packing.Err = e.unusable
	}
	if builds && e.Recipe != nil {
		build.SetsAside = []string{e.Recipe.Path()}
	}
	if builds {
		p.Actions = append(p.Actions, build)
		p.Notes = append(p.Notes, c.buildNotes(e, p.Find(Restore) != nil)...)
	}
	p.Actions = append(p.Actions, packing)
}

// recipeChanges adds to those of a saved recipe what makes the city out of date without one.
func (c *City) recipeChanges(e *Edition) []string {
	switch {
	case e.Recipe != nil || e.Pack.Path != "" || c.recook != noRecook:
		return e.RecipeChanges
	case c.isPublished(e) && c.publishedAnotherSource():
		return []string{"its published pack was made from another source than " + c.Zip}
	case e.otherSource && !c.isPublished(e):
		return []string{fmt.Sprintf("its base %s was made from another source than %s", filepath.Base(e.Choice.Base), c.Zip)}
	}
	return nil
}

// engineSteps returns how many steps the target's pack takes in the engine.
func (c *City) engineSteps(e *Edition, builds bool) int {
	switch {
	case c.recook == recookAsked && !builds:
		return e.Recipe.EngineSteps()
	case c.recook == recookAsked:
		return e.newSteps
	case e.Recipe == nil && e.Pack.Path != "":
		return 0 // the pack is first compared with its new recipe
	case !builds:
		return e.stepsLeft
	case e.Recipe != nil && e.stale == "" && e.hasItsBase() && e.Recipe.Pack() == e.Choice.Pack && e.Recipe.EngineSteps() == e.newSteps:
		return e.stepsLeft // dates and wording are no part of a cook
	}
	return e.newSteps
}

func (c *City) buildNotes(e *Edition, restores bool) (notes []string) {
	if e.Choice.Note != "" {
		notes = append(notes, e.Choice.Note)
	}
	for _, earlier := range c.Editions {
		passedOver := earlier != e && pack.CompareVersions(earlier.Version, versionOf(e.Choice.Base)) > 0
		if why := earlier.unfitAsBase(); passedOver && why != "" && !restores {
			notes = append(notes, fmt.Sprintf("its %s pack is not used as a base: %s", earlier.Version, why))
		}
	}
	return notes
}

// publishedVersion returns the version that players get, or "".
func (c *City) publishedVersion() string {
	if c.Entry.Check() != nil {
		return ""
	}
	return c.Entry.Version
}

func (c *City) isPublished(e *Edition) bool {
	return pack.CompareVersions(c.publishedVersion(), e.Version) == 0
}

func (c *City) publishedAnotherSource() bool {
	stated := mount.ParseSource(c.Entry.Source).SHA256
	return stated != "" && c.source != "" && stated != c.source
}

// entryIsReplaced reports whether an edition was made again after it was published, so that players get an older pack.
func (c *City) entryIsReplaced(e *Edition) bool {
	stated, now := mount.ParseSource(c.Entry.Source), c.Conversion.Source
	otherCredits := stated.SHA256 != "" && now.SHA256 != "" && stated.String() != now.String()
	return otherCredits || e.lastSHA256 != "" && e.lastSHA256 != c.Entry.SHA256
}

// publishedButGone returns the edition that players get, if its pack is not here and a cook would only give the same map again.
func (c *City) publishedButGone() *Edition {
	i := slices.IndexFunc(c.Editions, c.isPublished)
	if i < 0 || c.Editions[i].Pack.Path != "" || c.Editions[i].stale != "" || c.recook != noRecook || c.publishedAnotherSource() {
		return nil
	}
	if game := c.Options.Text(options.ForGame); game != "" && game != c.Entry.GameMin && !c.outrunsOptions(c.Target.Version) {
		return nil
	}
	return c.Editions[i]
}

// canRemake reports whether all that an edition was made from is still at hand.
func (c *City) canRemake(e *Edition) bool {
	if e.Recipe == nil {
		return e.ChoiceErr == nil && e.Version == c.Options.Version()
	}
	return e.hasItsBase()
}

// errPackNeeded marks a plan that only a published pack, or --recook, lets go on.
var errPackNeeded = errors.New("its published pack is gone, and is not cooked twice")

func (c *City) needsPackBack() error {
	return hint.Wrapf(errPackNeeded, "get %s back from %s into the folder %s", c.Entry.Zip, c.Link(), records.PacksFolder)
}
