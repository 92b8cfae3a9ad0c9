package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/report/picture"
	"github.com/lifeplay-revival/reprise/internal/safefile"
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

// A night is one call of Produce.
type night struct {
	*Folder
	mu       sync.Mutex
	outcomes map[*City]Outcome
	health   engineHealth
}

// Produce runs the plans of the chosen cities. A city's failure is in its Outcome, and leaves the others alone.
func (f *Folder) Produce(ctx context.Context) (Night, error) {
	if len(f.Settings.Inputs) == 0 {
		return Night{}, cli.WrongCall(hint.Wrap(errors.New("no input is given"), "name the folder of city zips, or set inputs in the settings"))
	}
	n := &night{Folder: f, outcomes: map[*City]Outcome{}}
	cities := n.order()
	if err := n.start(ctx, cities); err != nil {
		return Night{}, err
	}
	defer keepAwake()()
	toPack := n.convertAll(ctx, cities)
	locateErr := n.locateChosen(ctx)
	var drawing sync.WaitGroup
	maps := n.newMaps()
	drawing.Go(func() { n.draw(ctx, maps) })
	n.packAll(ctx, toPack)
	n.tell(Progress{Doing: "drawing the maps", Total: 1})
	drawing.Wait()
	return n.finish(ctx, cities, cmp.Or(locateErr, n.health.down()))
}

// order returns the chosen cities in the order in which they are taken: that of the lot, or else by name. Those that
// are out of date come first with --redo. Those that failed come last, so that they don't take the place of others.
func (n *night) order() []*City {
	rank := func(c *City) int {
		switch {
		case c.Plan.State == Failed:
			return 2
		case c.Plan.NeedsRedo:
			return 0
		}
		return 1
	}
	cities := n.chosen()
	slices.SortStableFunc(cities, func(a, b *City) int { return rank(a) - rank(b) })
	return cities
}

// refusal says why the night can't do a city's steps, or returns nil.
func (n *night) refusal(c *City) error {
	if c.Plan.NeedsRedo && !n.Settings.Redo && c.Plan.State != Failed && c.Plan.Obstacle == nil {
		return hint.Wrapf(errors.New("it is out of date: "+c.Plan.Why), "undo the change, or run %s --only %s --redo", n.command("produce"), quoteWord(c.Name))
	}
	if c.Plan.Obstacle != nil {
		return c.Plan.Obstacle.Err
	}
	if c.Plan.NeedsRedo && !n.Settings.Redo {
		return hint.New(c.Plan.Why, strings.TrimPrefix(c.Plan.Next+"; add --redo, since its pack is out of date", "; "))
	}
	if !c.Plan.HasWork() && c.Plan.State == NotStarted {
		return hint.Wrap(errNoZip, "put it among the inputs")
	}
	return nil
}

// waits reports whether a city is left for another night because it lacks an earlier pack or an engine.
// A limit asks for the next cities that can be made, whereas a city that is named must be made.
func (n *night) waits(c *City) bool {
	return c.Plan.Obstacle != nil && c.Plan.Obstacle.Kind == Waiting && n.Settings.Limit > 0 && !n.inputs.areNamed
}

// start says what the night will do, and writes what a kill must not lose.
func (n *night) start(ctx context.Context, cities []*City) error {
	forecast := Started{Cities: len(cities) + len(n.inputs.unknown), WillFail: slices.Clone(n.inputs.unknown)}
	var toPack []*City
	for _, c := range cities {
		switch err := n.refusal(c); {
		case n.waits(c):
			forecast.Remaining++
		case err != nil:
			forecast.WillFail = append(forecast.WillFail, NewProblem(c.Name, err))
		case c.Plan.Pack == nil:
			forecast.Done++
		case len(toPack) == n.Settings.Limit && n.Settings.Limit > 0:
			forecast.Remaining++
		default:
			toPack = append(toPack, c)
		}
	}
	forecast.ToPack = len(toPack)
	forecast.ToCook = len(slices.DeleteFunc(slices.Clone(toPack), func(c *City) bool { return !c.Plan.Pack.NeedsEngine }))
	if _, err := n.licenceTexts(n.Catalog); err != nil {
		return err
	}
	if _, err := n.newLocator(""); err != nil {
		return err
	}
	// The links are needed only at the end, but a fault in their list must not cost a night.
	for _, file := range publish.LinkFiles(n.Dir, n.Settings.Links) {
		if _, err := lists.ReadLinks(file); err != nil {
			return err
		}
	}
	n.Notes = append(n.Notes, n.warnings(toPack)...)
	for _, note := range n.Notes {
		n.tell(note)
	}
	n.tell(forecast)
	return cmp.Or(ctx.Err(), n.recordStart(cities, len(toPack) > 0))
}

func (n *night) recordStart(cities []*City, hasWork bool) error {
	for _, c := range cities {
		// All of them at once, so that a plain run goes on after a limit or a kill.
		if c.Wanted.Recook && c.Plan.Pack != nil && n.refusal(c) == nil {
			if err := n.startRecook(c); err != nil {
				return err
			}
		}
	}
	if !n.writes {
		return nil
	}
	for _, c := range n.Cities {
		if c.Record.Convert != nil && c.recordErr == nil && !slices.Equal(c.Plan.Changed, c.Record.Changed) {
			c.Record.Changed = c.Plan.Changed
			if err := n.save(c); err != nil {
				return err
			}
		}
	}
	if err := os.MkdirAll(n.PacksDir(), 0o777); err != nil {
		return safefile.Explain(err)
	}
	for _, dir := range []string{n.Dir, n.PacksDir()} {
		safefile.Sweep(dir)
	}
	picture.Sweep(n.Dir)
	n.LastRun.Unfinished = n.LastRun.Unfinished || hasWork
	return n.saveLastRun()
}

// convertAll converts the cities that the night takes, and returns those that are to be packed. Only a
// conversion shows that a map is damaged or is a placeholder, so such a city gives its place to the next.
func (n *night) convertAll(ctx context.Context, cities []*City) (toPack []*City) {
	left := cities
	for len(left) > 0 && ctx.Err() == nil {
		var batch []*City
		places := cmp.Or(n.Settings.Limit, len(cities)) - len(toPack)
		left = slices.DeleteFunc(slices.Clone(left), func(c *City) bool {
			takesPlace := c.Plan.Pack != nil && n.refusal(c) == nil
			if takesPlace && places == 0 {
				return false
			} else if takesPlace {
				places--
			}
			batch = append(batch, c)
			return true
		})
		if len(batch) == 0 {
			break
		}
		n.convertBatch(ctx, batch)
		for _, c := range batch {
			if n.settle(ctx, c) {
				toPack = append(toPack, c)
			}
		}
	}
	return toPack
}

// shouldConvert is true even for a city that will wait for its pack, unless a limit asks for a short night.
func (n *night) shouldConvert(c *City) bool {
	if c.Plan.NeedsRedo && !n.Settings.Redo {
		return false
	}
	return c.Plan.Convert && (c.Plan.Obstacle == nil || c.Plan.Obstacle.Kind == Waiting && !n.waits(c))
}

func (n *night) convertBatch(ctx context.Context, batch []*City) {
	batch = slices.DeleteFunc(slices.Clone(batch), func(c *City) bool { return !n.shouldConvert(c) })
	n.convertCities(ctx, batch, func(c *City, err error) {
		n.update(c, func(o *Outcome) { o.Converted = err == nil })
		if err != nil {
			n.fail(ctx, c, stepConvert, err)
		}
	})
}

// convertCities converts cities several at a time, and gives each to ended. A city that ctx stops is left out.
func (f *Folder) convertCities(ctx context.Context, cities []*City, ended func(*City, error)) {
	var done atomic.Int64
	var total int64
	for _, c := range cities {
		total += c.Found.MapBytes
	}
	doing := "converting " + cli.Count(len(cities), "city", "cities")
	opts := parallel.Options[*City, *City]{Jobs: f.Settings.Jobs, Size: func(c *City) int64 { return c.Found.MapBytes }}
	_, _ = parallel.Map(ctx, cities, opts, func(ctx context.Context, c *City) (*City, error) {
		c.started = time.Now()
		err := f.convert(ctx, c, func(mapBytes int) {
			f.tell(Progress{Doing: doing, Done: done.Add(int64(mapBytes)), Total: total, InBytes: true})
		})
		if err == nil || ctx.Err() == nil {
			ended(c, err)
		}
		return c, nil
	})
}

// settle ends a city that gets no pack tonight. It reports whether the city is to be packed.
func (n *night) settle(ctx context.Context, c *City) bool {
	err := n.refusal(c)
	switch {
	case n.outcome(c).Result != "" || ctx.Err() != nil:
	case n.waits(c):
		n.update(c, func(o *Outcome) { o.Why = causeOf(err) })
	case err != nil && c.Plan.Obstacle != nil && c.Plan.Obstacle.Kind == Waiting && c.Record.Convert != nil:
		n.fail(ctx, c, stepWaiting, err)
	case err != nil:
		// The plan finds this again each time, so there is nothing to record.
		n.end(c, ResultFailed, err)
	case c.Plan.Pack != nil:
		return true
	case c.Plan.State == Packed || c.Plan.State == StatePublished:
		n.end(c, ResultDone, nil)
	default:
		n.end(c, ResultSkipped, nil)
	}
	return false
}

// packAll packs the cities in order. Those that need the engine go one at a time, and don't hold up the others.
func (n *night) packAll(ctx context.Context, cities []*City) {
	progress := newPackProgress(cities, n.tell)
	var queues sync.WaitGroup
	for needsEngine, jobs := range map[bool]int{true: 1, false: n.Settings.Jobs} {
		queue := slices.DeleteFunc(slices.Clone(cities), func(c *City) bool { return progress.needsEngine[c] != needsEngine })
		queues.Go(func() {
			_, _ = parallel.Map(ctx, queue, parallel.Options[*City, *City]{Jobs: jobs}, func(ctx context.Context, c *City) (*City, error) {
				isLate := !n.Settings.Until.IsZero() && !time.Now().Before(n.Settings.Until)
				if !isLate && (!needsEngine || n.health.down() == nil) {
					n.packCity(ctx, c, progress)
				}
				progress.ended(c)
				return c, nil
			})
		})
	}
	queues.Wait()
}

func (n *night) packCity(ctx context.Context, c *City, progress *packProgress) {
	c.started = time.Now()
	out := n.outcome(c)
	err := n.pack(ctx, c, &out, func(step string, took time.Duration) {
		n.tell(EngineStep{c.Name, step, took})
		progress.step(c, step, took)
	})
	n.update(c, func(o *Outcome) { *o = out })
	if progress.needsEngine[c] {
		n.health.ended(c.Name, err)
	}
	if err == nil {
		n.end(c, ResultMade, nil)
	} else if ctx.Err() == nil {
		n.fail(ctx, c, stepPack, err)
	}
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

func skipReason(p CityPlan) string {
	switch {
	case p.State == OutOfDate:
		return hint.New(p.Why, p.Next).Error()
	case p.State == Withdrawn && p.NextVersion == "":
		return "it is withdrawn"
	}
	return p.Why
}

// newMaps returns the conversions that this night has written.
func (n *night) newMaps() []publish.Map {
	var maps []publish.Map
	for _, c := range n.Cities {
		if n.outcomes[c].Converted && n.writes {
			maps = append(maps, publish.Map{Dir: c.Dir, Conversion: c.Record.Convert.Conversion})
		}
	}
	return maps
}

// draw makes the pictures of some maps, while the packs are being made.
func (n *night) draw(ctx context.Context, maps []publish.Map) {
	_, _ = parallel.Map(ctx, maps, parallel.Options[publish.Map, picture.Set]{Jobs: n.Settings.Jobs}, func(ctx context.Context, m publish.Map) (picture.Set, error) {
		set, _ := picture.Prepare(ctx, n.Dir, m.Dir, m.Conversion) // The report tries again, and says why it can't.
		return set, nil
	})
}

// finish brings the catalog up to date, and writes what the morning needs.
func (n *night) finish(ctx context.Context, cities []*City, nightErr error) (Night, error) {
	var result Night
	for _, c := range cities {
		o := n.outcomes[c]
		o.City, o.Result = c.Name, cmp.Or(o.Result, ResultRemaining)
		result.Outcomes = append(result.Outcomes, o)
	}
	for _, unknown := range n.inputs.unknown {
		result.Outcomes = append(result.Outcomes, Outcome{City: unknown.Subject, Result: ResultFailed, Err: unknown.Err()})
		n.tell(result.Outcomes[len(result.Outcomes)-1])
	}
	slices.SortFunc(result.Outcomes, func(a, b Outcome) int { return names.Compare(a.City, b.City) })
	if nightErr != nil && ctx.Err() == nil {
		result.Problems = append(result.Problems, NewProblem("the night", nightErr))
	}
	if ctx.Err() == nil {
		if err := n.updateCatalog(ctx, &result); err != nil && ctx.Err() == nil {
			result.Problems = append(result.Problems, NewProblem("the catalog", err))
		}
	}
	n.LastRun.Unfinished, n.LastRun.Problems = ctx.Err() != nil, result.Problems
	if ctx.Err() != nil {
		return result, errors.Join(ctx.Err(), n.saveLastRun())
	}
	return result, n.saveLastRun()
}

// updateCatalog gives the folder's catalog the new links and withdrawals, and lists the packs that lack a link.
func (n *night) updateCatalog(ctx context.Context, result *Night) error {
	n.tell(Progress{Doing: "updating the catalog", Total: 1})
	pending, err := n.Pending(ctx)
	if err != nil {
		return err
	}
	files, err := n.licenceTexts(pending.catalog)
	if err == nil && n.Hosted == nil && len(pending.catalog.Entries) > 0 {
		var data *publish.Data
		data, _, err = n.data(ctx, pending.catalog)
		if err == nil {
			files = data.New
		}
	}
	if err != nil {
		return err
	}
	if err := n.saveCatalog(pending.catalog, files); err != nil {
		return err
	}
	if n.Hosted == nil {
		result.Changes, pending.Changes = pending.Changes, nil
		n.republish()
	}
	result.Pending = pending
	if n.writes {
		_, err = publish.WriteUploadList(n.Dir, pending.Uploads)
	}
	return err
}

// warnings says, before the night starts, what would be costly to find out in the morning.
func (n *night) warnings(toPack []*City) []Note {
	var notes []Note
	warn := func(lacks func(*City) bool, what, key string) {
		if count := len(slices.DeleteFunc(slices.Clone(toPack), func(c *City) bool { return !lacks(c) })); count > 0 {
			notes = append(notes, Note{Warning: true, Text: fmt.Sprintf("the credits of %s will have no %s; set %s now, since adding it later means a new version",
				cli.Count(count, "pack", "packs"), what, key)})
		}
	}
	warn(func(c *City) bool {
		return c.Files.Source.Collection != "" && c.Date == "" && n.Settings.OptionsOf(c.Name).Sources == ""
	}, "date", "sources")
	warn(func(c *City) bool { return c.Files.Source.Collection != "" && c.Wanted.CollectionURL == "" }, "address of the collection", "collection-url")
	// The sizes are estimates and a full disk fails a city cleanly, so this is only a warning.
	if err := safefile.NeedSpace(n.Dir, spaceNeeded(toPack)); err != nil {
		notes = append(notes, Note{Warning: true, Text: "some cities will likely fail: " + err.Error()})
	}
	return notes
}
