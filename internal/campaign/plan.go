package campaign

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A State is how far a city has come.
type State string

// The states of a city.
const (
	NotStarted     State = "not started"
	Converted      State = "converted"
	OutOfDate      State = "out of date" // its pack is not the one that is wanted now
	Failed         State = "failed"
	Packed         State = "packed"    // its pack is the one that is wanted, and players can't get it yet
	StatePublished State = "published" // players can download that pack
	Withdrawn      State = "withdrawn"
	InGame         State = "base" // it comes with the game, and gets no pack
)

// States are all the states, in the order in which they are counted.
var States = []State{NotStarted, Converted, OutOfDate, Failed, Packed, StatePublished, Withdrawn, InGame}

// A CityPlan says where a city stands, and what a night would do for it.
type CityPlan struct {
	State    State
	Why      string // the reason for the state, or ""
	Next     string // what to do about it, if that is particular to this city
	Warnings []string

	// Current is the pack that the state is about: that of the wanted version, or else the newest. It may be nil.
	Current *Made
	// Changed names the inputs that differ from those of the wanted version's pack.
	Changed []string
	// NextVersion is set if the wanted version can't be made, because it is published or withdrawn. It is the first free one.
	NextVersion string

	Conversion ConversionPlan
	// Convert and Pack are the night's steps. Pack is nil if no pack is to be made.
	Convert bool
	Pack    *PackPlan
	// NeedsRedo is set if the steps would replace a pack or an edited recipe, which takes --redo.
	NeedsRedo bool
	// Obstacle says why the steps can't be done. It is nil if they can.
	Obstacle *Obstacle

	// redoReason says why NeedsRedo is set. It is kept apart because a failure overwrites the field Why.
	redoReason string
	// firstSource is what is known of the zip that the city had first. A conversion records it.
	firstSource string
	// wantedDigest stands for all that is wanted. A failure is recorded with it.
	wantedDigest string
}

// A ConversionPlan compares a city's conversion with the one that is wanted.
type ConversionPlan struct {
	Inputs  record.Inputs
	Current bool
	// Why is set if there is a conversion on record, and says how it differs.
	Why string
}

// An Obstacle is what keeps a city's steps from being done, as far as is known beforehand.
type Obstacle struct {
	Kind ObstacleKind
	Err  error
}

// An ObstacleKind tells how urgent an obstacle is.
type ObstacleKind int

// Broken and Placeholder make a city failed, unless it is out of date. Waiting leaves its state as it is.
const (
	Broken      ObstacleKind = iota // something is wrong, and must be corrected
	Waiting                         // the city needs an earlier pack or an engine, which may come later
	Placeholder                     // its map is not a real one
)

// HasWork reports whether a night has anything to do for the city, or to refuse.
func (p CityPlan) HasWork() bool { return p.Convert || p.Pack != nil || p.Obstacle != nil }

func (p CityPlan) isBlockedBy(kind ObstacleKind) bool {
	return p.Obstacle != nil && p.Obstacle.Kind == kind
}

// A planner holds the arguments of Plan, and the plan so far.
type planner struct {
	wanted    Wanted
	record    record.City
	published Published
	files     Files
	made      []Made
	plan      CityPlan
}

// Plan compares what is wanted for a city with what was made, and says what is left to do.
// It is a pure function: it reads no file and changes nothing.
func Plan(wanted Wanted, r record.City, published Published, files Files) CityPlan {
	p := planner{wanted: wanted, record: r, published: published, files: files, made: madePacks(r, published, files)}
	p.plan.Conversion = p.planConversion()
	p.plan.Current = p.newest(func(m Made) bool { return m.File != nil || m.IsOffered() })
	p.plan.firstSource = p.firstSource()
	p.plan.wantedDigest = safefile.HashBytes(fmt.Appendf(nil, "%v %v", p.wantedInputs(), wanted.Spec))[:16]
	p.decide()
	p.showFailure()
	return p.plan
}

func (p *planner) decide() {
	w := p.wanted
	switch {
	case w.Withdrawn.HasCity(w.City):
		p.set(Withdrawn, p.whatPlayersGet())
	case p.files.SourceErr != nil:
		p.block(Broken, p.files.SourceErr)
	case w.Err != nil:
		p.block(Broken, w.Err)
	case comesWithTheGame(w.City):
		p.set(InGame, "it comes with the game")
		p.convertIfNeeded()
	case w.ConvertOnly:
		p.decideConversion()
	default:
		p.decidePack()
	}
}

// gameTemplate is the map that the game makes empty cities from.
const gameTemplate = "000Dummy"

func comesWithTheGame(city string) bool {
	isCity := func(name string) bool { return pack.CityKey(name) == pack.CityKey(city) }
	return isCity(gameTemplate) || slices.ContainsFunc(pack.BaseCities, isCity)
}

func (p *planner) set(state State, why string) { p.plan.State, p.plan.Why = state, why }

// needRedo makes the city out of date in a way that takes --redo to fix. --recook replaces a pack too, so it is enough.
func (p *planner) needRedo(why string) {
	p.set(OutOfDate, why)
	p.plan.NeedsRedo, p.plan.redoReason = !p.isRecook(), why
}

// isRecook reports whether this run has --recook, or an earlier one had it and didn't finish the city.
func (p *planner) isRecook() bool { return p.wanted.Recook || p.record.Recook }

// block records an obstacle. A city that only waits keeps its state.
func (p *planner) block(kind ObstacleKind, err error) {
	p.plan.Obstacle = &Obstacle{kind, err}
	cause, next := hint.Split(err)
	p.plan.Next = next
	switch {
	case p.plan.State == OutOfDate:
		p.plan.Why += "; " + cause
	case kind == Waiting:
		p.plan.Why = cause
	default:
		p.set(Failed, cause)
	}
}

func (p *planner) hasSource() bool { return p.files.Source.File != "" }

func (p *planner) planConversion() ConversionPlan {
	c := ConversionPlan{Inputs: p.conversionInputs()}
	if p.record.Convert == nil {
		return c
	}
	switch changed := c.Inputs.Differences(p.record.Convert.Inputs); {
	case len(changed) > 0:
		c.Why = describeChanges(changed)
	case p.files.ConversionIntact:
		c.Current = true
	case p.files.HasConversion:
		c.Why = "its GeoJSON or its ODbL.txt is not the file that was written"
	}
	return c
}

func (p *planner) convertIfNeeded() { p.plan.Convert = p.hasSource() && !p.plan.Conversion.Current }

func (p *planner) decideConversion() {
	p.convertIfNeeded()
	switch c := p.plan.Conversion; {
	case c.Current:
		p.set(Converted, "")
	case c.Why != "":
		p.set(OutOfDate, c.Why)
	default:
		p.set(NotStarted, "")
	}
	if !p.hasSource() && !p.plan.Conversion.Current {
		p.plan.Why = errNoZip.Error()
	}
}

var errNoZip = errors.New("none of the inputs has its zip")

func (p *planner) newest(matches func(Made) bool) *Made {
	i := slices.IndexFunc(p.made, matches)
	if i < 0 {
		return nil
	}
	return &p.made[i]
}

// showFailure makes a city failed if its last try did, and the same is still wanted.
func (p *planner) showFailure() {
	f := p.record.Failure
	switch {
	case f == nil || !p.plan.HasWork():
	case p.plan.State == Failed: // The plan has found a cause of its own.
	case f.Wanted != "" && f.Wanted != p.plan.wantedDigest:
	case f.Step == stepWaiting && p.plan.Obstacle == nil: // What it waited for has come.
	default:
		p.plan.State, p.plan.Why, p.plan.Next = Failed, f.Cause, f.Next
	}
}
