package campaign

import (
	"context"
	"slices"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/recipe"
)

// A Result is what became of a city in a run.
type Result string

// The results. Each chosen city has exactly one, so their counts add up.
const (
	ResultMade      Result = "made"
	ResultDone      Result = "already done"
	ResultSkipped   Result = "skipped" // it gets no pack, which is no failure
	ResultFailed    Result = "failed"
	ResultRemaining Result = "remaining" // it is left for another night
)

// An Outcome is what a run did for one city.
type Outcome struct {
	City   string
	Result Result
	Err    error  // why it failed
	Why    string // why it was skipped, or what it waits for
	// Conversion is the city's, if it has one that is current, and Dir is the city's folder.
	Conversion *convert.Conversion
	Dir        string
	Converted  bool // by this run
	// IsOutOfDate is set for a city that is skipped because its published version is not the one that is wanted.
	IsOutOfDate bool
	RecipePath  string
	Recipe      *recipe.Recipe // if the run built or read it
	Pack        recipe.Pack
}

// A Night is what Produce did.
type Night struct {
	Outcomes []Outcome // in name order
	// Changes are those that the night made to the folder's catalog, where there is no repository.
	Changes  []publish.Change
	Problems []Problem // the failures that are no city's
	Pending  Pending   // what is left for publish
}

// Count returns how many cities had a result.
func (n Night) Count(result Result) int {
	return len(slices.DeleteFunc(slices.Clone(n.Outcomes), func(o Outcome) bool { return o.Result != result }))
}

func (c *City) outcome(result Result, err error) Outcome {
	o := Outcome{City: c.Name, Dir: c.Dir, Result: result, Err: err}
	if err != nil {
		o.Result = ResultFailed
	} else if c.Record.Convert != nil {
		o.Conversion = &c.Record.Convert.Conversion
	}
	return o
}

func skipReason(p CityPlan) string {
	switch {
	case p.State == OutOfDate:
		return hint.New(p.Why, p.Next).Error()
	case p.State == Withdrawn && p.NextVersion == "":
		return "it is withdrawn"
	}
	return p.Why
}

// unknownCities returns a failure for each name that the run was given and that is no city's.
func (f *Folder) unknownCities() []Outcome {
	var outcomes []Outcome
	for _, unknown := range f.inputs.unknown {
		outcomes = append(outcomes, Outcome{City: unknown.Subject, Result: ResultFailed, Err: unknown.Err()})
	}
	return outcomes
}

func byName(outcomes []Outcome) []Outcome {
	slices.SortFunc(outcomes, func(a, b Outcome) int { return names.Compare(a.City, b.City) })
	return outcomes
}

func (n *night) outcome(c *City) Outcome {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.outcomes[c]
}

func (n *night) update(c *City, change func(*Outcome)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	o := n.outcomes[c]
	change(&o)
	n.outcomes[c] = o
}

func (n *night) fail(ctx context.Context, c *City, step string, err error) {
	n.recordFailure(ctx, c, step, err)
	n.end(c, ResultFailed, err)
}

// end gives a city its result, and tells of it.
func (n *night) end(c *City, result Result, err error) {
	n.update(c, func(o *Outcome) {
		o.City, o.Dir, o.Result, o.Err = c.Name, c.Dir, result, err
		o.RecipePath = recipe.PathFor(c.Dir, c.Wanted.Version)
		if c.Plan.Conversion.Current {
			o.Conversion = &c.Record.Convert.Conversion
		}
		if result == ResultSkipped {
			o.Why, o.IsOutOfDate = skipReason(c.Plan), c.Plan.State == OutOfDate
		}
		if m := c.Plan.Current; result == ResultDone && m.File != nil {
			o.Pack = recipe.Pack{Checked: m.File.Checked, Path: m.File.Path, Posed: m.Posed}
		}
	})
	n.tell(n.outcome(c))
}
