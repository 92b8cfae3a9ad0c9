package produce

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/diskspace"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/table"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// A task is a chosen city.
type task struct {
	*state.City
	place    int // in name order
	fate     fate
	expected error // why it will fail, as far as is known before it is converted
	ended    bool
	elapsed  time.Duration
}

// A fate is what the night does with a city's plan.
type fate int

const (
	idle     fate = iota // it has nothing to do
	taken                // it does it, as far as it can be done
	refused              // it fails it untouched
	deferred             // the limit leaves it for another night
)

// newTasks returns the chosen cities in the lot's order, else by name. Those that failed before
// come last where they could take the place of others: under a limit, and at the engine.
func (n *Night) newTasks(view *state.View) (tasks []*task) {
	for _, c := range n.chosenOf(view) {
		if c.State == state.Withdrawn {
			n.note(c.Name + ": it is withdrawn, and left as it is")
		} else {
			tasks = append(tasks, &task{City: c, place: len(tasks)})
		}
	}
	rank := map[string]int{}
	for i, name := range slices.Backward(n.cities.Order) {
		rank[names.Key(name)] = i
	}
	for _, t := range tasks {
		if t.State == state.Failed && t.Plan.Err() == nil && (n.given.Has(options.Limit) || t.Plan.EngineSteps() > 0) {
			rank[names.Key(t.Name)] += len(tasks)
		}
	}
	slices.SortStableFunc(tasks, func(a, b *task) int { return rank[names.Key(a.Name)] - rank[names.Key(b.Name)] })
	return tasks
}

// failure returns why this run can't do a city's plan to its end, or nil.
func (r *run) failure(c *state.City) error {
	if err := c.Refusal(); err != nil && !r.redo {
		return err
	}
	return c.Obstacle()
}

// schedule gives each task its fate. Only a city that is to get a pack counts for the limit.
func (n *Night) schedule() {
	limit := n.given.Count(options.Limit)
	left := cmp.Or(limit, len(n.tasks))
	for _, t := range n.tasks {
		t.expected = n.failure(t.City)
		switch {
		case !t.NeedsWork():
			t.fate = idle
		case t.expected == nil && t.Plan.Skip != "":
			t.fate = taken
		// A limit asks for the next cities that can be made. One that is named must be.
		case left == 0 && t.Planned.Err == nil, limit > 0 && len(n.cities.Order) == 0 && t.Lacks() != "":
			t.fate, t.expected = deferred, nil
		case t.expected == nil:
			t.fate = taken
			left--
		case limit > 0 || state.IsOutOfDate(t.expected) || t.Plan.Find(state.Recook) != nil || cmp.Or(t.Plan.Find(state.Convert), &state.Action{}).Err != nil:
			t.fate = refused
		default:
			t.fate = taken // it still gets its conversion, and its recipe if it can
		}
	}
}

// preflight says at once what the night will do, and what will fail.
func (n *Night) preflight(view *state.View) {
	n.note(slices.Concat(view.UnusedOptions(), view.Reissues)...)
	var toDo []*state.City
	var toPack, toCook, willFail, done, remaining int
	for _, t := range n.tasks {
		if t.fate == taken {
			toDo = append(toDo, t.City)
		}
		switch {
		case t.fate == deferred:
			remaining++
		case t.expected != nil:
			willFail++
			if t.Planned.Err == nil { // else it is reported as the conversion starts, which is at once too
				n.opts.Say(fmt.Sprintf("%s will fail: %v", t.Name, t.expected))
			}
		case t.Plan.Skip != "" && n.given.On(options.Recook):
			n.note(t.Name + ": it is not cooked: " + t.Plan.Skip)
			fallthrough
		case t.fate == idle:
			done++
		case t.Plan.Skip == "":
			n.sayPlanNotes(t)
			toPack++
			if t.Plan.EngineSteps() > 0 {
				toCook++
			}
		}
	}
	n.opts.Say(fmt.Sprintf("cities: %d; to pack: %d, of which through the engine: %d; will fail: %d; already done: %d; left for later: %d",
		len(n.tasks), toPack, toCook, willFail, done, remaining))
	n.sayWhatToSet()
	n.checkOutputs()
	// Only a warning: the sizes are estimates, and a full disk fails a city cleanly.
	for _, err := range diskspace.Check(n.store.Folder, toDo) {
		n.opts.Say(fmt.Sprintf("some cities will likely fail for want of disk space: %v", err))
	}
}

// sayWhatToSet names, once each, the settings that cities wait for and those that their credits would lack.
func (n *Night) sayWhatToSet() {
	waiting, uncredited := map[string]int{}, map[*options.Option]int{}
	for _, t := range n.tasks {
		if t.fate == deferred && t.Lacks() != "" {
			waiting[t.Lacks()]++
		}
		if t.fate == taken && t.expected == nil && t.Plan.Find(state.Pack) != nil {
			for _, o := range t.Provenance.Lacks() {
				uncredited[o]++
			}
		}
	}
	for _, what := range slices.Sorted(maps.Keys(waiting)) {
		n.note(cli.Count(waiting[what], "city is", "cities are") + " left for want of " + what)
	}
	warn := func(o *options.Option, what string) {
		if packs := uncredited[o]; packs > 0 {
			n.opts.Say(fmt.Sprintf("warning: the credits of %s will have no %s; give --%s now, since adding it later means uploading again", cli.Count(packs, "pack", "packs"), what, o.Name))
		}
	}
	warn(options.Sources, "date")
	warn(options.CollectionURL, "address of the collection")
}

func (n *Night) sayPlanNotes(t *task) {
	if saved := t.Target.Recipe; t.Plan.Find(state.Build) == nil && t.Conversion.Err == nil && saved.Edited() {
		n.note(saved.Path() + " exists, and is run as it stands")
	}
	for _, text := range t.Plan.Notes {
		n.note(t.Name + ": " + text)
	}
}

func (n *Night) checkOutputs() {
	if note := table.Check(n.store.Store); note != "" {
		n.note(note)
	}
	if err := report.Check(n.store.Dir); err != nil {
		n.opts.Say("the report will fail: " + err.Error())
	}
}
