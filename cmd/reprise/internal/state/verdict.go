package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// Refresh returns the view of the last Read with the index and the failures as they are now.
func (s *Store) Refresh(ctx context.Context) *View {
	r, run := s.reader, s.Memory.LastRun
	v := &View{Dir: s.Dir, Work: s.Work, Produced: s.Produced, Problems: slices.Concat(r.problems, run.Problems), Interrupted: run.Unfinished}
	err := r.readIndex()
	if err != nil && !slices.ContainsFunc(v.Problems, func(p records.Problem) bool { return p.Subject == installer.IndexName }) {
		v.Problems = append(v.Problems, records.Problem{Subject: installer.IndexName, Failure: records.NewFailure(err)})
	}
	v.Cities = slices.Collect(maps.Values(r.cities))
	slices.SortFunc(v.Cities, func(a, b *City) int { return names.Compare(a.Name, b.Name) })
	commands := map[string]string{}
	for _, c := range v.Cities {
		key := fmt.Sprint(c.Options)
		if commands[key] == "" {
			commands[key] = s.command(c.Options)
		}
		c.command = commands[key]
		r.findEntry(ctx, c)
		c.Location, _ = convert.ReadLocation(c.Conversion.Dir, c.Conversion.Source.SHA256) // produce reports one that is damaged
		c.Warnings = r.warnings(c)
		r.decide(ctx, c)
		for _, link := range c.Standing.Dead() {
			err := link.Fault(options.PublishCommand(s.Dir), v.EntryPack(ctx, c, s.Hashes) != "")
			v.Problems = append(v.Problems, records.Problem{Subject: c.Name, Failure: records.NewFailure(err)})
		}
	}
	v.Hosted, v.Behind = r.listing.Hosted, r.listing.Behind
	if v.Hosted != "" || s.call.Given().Has(options.To) {
		v.PublishCommand = options.PublishCommand(s.Dir)
	}
	for _, note := range slices.Concat(r.notes, r.listing.Notes, v.UnusedOptions(), v.unreadNotes(), run.Notes) {
		if !slices.Contains(v.Notes, note) {
			v.Notes = append(v.Notes, note)
		}
	}
	for _, name := range run.Remaining {
		if c := r.cities[names.Fold(name)]; c != nil && c.Failure.Cause == "" && c.NeedsWork() && c.Plan.Err() == nil {
			v.Remaining = append(v.Remaining, name)
		}
	}
	v.Reissues = v.reissues(s.call.Settings)
	if len(v.ToUpload()) > 0 {
		v.UploadList = index.UploadList(v.Dir, v.uploads())
	}
	return v
}

func (r *reader) warnings(c *City) []string {
	warnings := slices.Concat(c.Conversion.Cautions(), r.cityNotes[names.Fold(c.Name)], c.Pack().Warnings(), c.Target.Notes, c.Standing.Doubts())
	if c.Conversion.GeoJSON.SHA256 != "" && c.Conversion.Totals == (odbl.Counts{}) {
		warnings = append(warnings, "the map is empty")
	}
	// A reissue has the cooked files of its base, and so its doubts.
	for e := c.Newest; e != nil && e.Recipe != nil && !e.Recipe.NeedsEngine() && c.baseOf(e) != nil; {
		e = c.baseOf(e)
		warnings = append(warnings, slices.DeleteFunc(e.Pack.Warnings(), func(w string) bool { return slices.Contains(warnings, w) })...)
	}
	if c.Target.Choice.Skip != "" && c.publishedAnotherSource() {
		warnings = append(warnings, "its published pack was made from another source; a later --version cooks this one")
	}
	if c.Location.Warning != "" {
		warnings = append(warnings, c.Location.Warning)
	}
	return warnings
}

// decide sets a city's State, Why and Failure. The worst that is true of it wins.
func (r *reader) decide(ctx context.Context, c *City) {
	was := r.Memory.Of(c.Name)
	c.Finished, c.Seconds, c.Failure = was.Finished, was.Seconds, r.standingFailure(ctx, c, was)
	switch {
	case c.Standing.Withdrawn != "":
		c.State, c.Why, c.Failure = Withdrawn, []string{c.Standing.Withdrawn}, records.Failure{}
	case len(c.Plan.Changes()) > 0:
		c.State, c.Why = OutOfDate, c.Plan.Changes()
		if c.Failure.Cause != "" && c.Plan.Err() == nil {
			c.Why = append(c.Why, c.Failure.Cause)
		}
		c.Failure = records.NewFailure(c.outOfDate(c.Why))
	case c.Failure.Cause != "":
		c.State, c.Why = Failed, []string{c.Failure.Cause}
	default:
		c.State, c.Why = r.progress(c)
	}
	switch {
	case c.Entry.Zip == "" || c.InIndex && c.State == Published:
	case c.Entry.Check() != nil:
		c.Why = append(c.Why, "its entry in the index is faulty: "+c.Entry.Check().Error())
	case c.Standing.Unreachable != "" && c.Entry.Zip == c.PackName:
		if !strings.Contains(c.Reasons(), c.Standing.Unreachable) {
			c.Why = append(c.Why, c.Standing.Unreachable)
		}
	case c.Entry.Zip == c.PackName && !c.InIndex:
		c.Why = append(c.Why, "the index has another file of that name")
	default:
		c.Why = append(c.Why, "the index has "+c.Entry.Zip)
	}
}

// standingFailure returns what the disk shows to be wrong, else the last failure of a stage that has no result, nor new inputs, since.
func (r *reader) standingFailure(ctx context.Context, c *City, was records.City) records.Failure {
	err := c.Conversion.Err
	if IsOutOfDate(err) || errors.Is(err, convert.ErrNotConverted) {
		err = nil
	}
	if err = cmp.Or(err, c.Target.Err); err != nil {
		return records.NewFailure(err)
	}
	if c.Newest != nil && c.Newest.unusable != nil && c.recook == noRecook {
		return records.NewFailure(c.withRecookAdvice(c.Newest.unusable))
	}
	inSight := c.Planned.Name != "" || c.inputLost
	undone := map[records.Stage]bool{
		records.Converting: inSight && c.Plan.Find(Convert) != nil,
		records.Packing:    inSight && r.Produced && len(c.Plan.Actions) > 0 && c.Plan.Skip == "",
		records.Indexing:   r.Produced && !c.InIndex && c.PackName != "",
	}
	switch {
	case !undone[was.Stage]:
	case was.Stage != records.Indexing && c.Planned.Name != "" && c.Plan.Err() != nil:
		return records.NewFailure(c.Obstacle())
	case was.FailedWith == "" || c.inputLost || was.FailedWith == r.inputsHash(ctx, c, was.Stage):
		return was.Failure
	}
	return records.Failure{}
}

// inputsHash stands for all that a stage of a city works from.
func (s *Store) inputsHash(ctx context.Context, c *City, stage records.Stage) string {
	var inputs []byte
	switch e := c.Target; stage {
	case records.Converting:
		if info, err := os.Stat(c.Planned.Input); err == nil {
			inputs = fmt.Append(nil, info.Size(), info.ModTime().UnixNano())
		}
	case records.Packing:
		base, _ := s.Hashes.Hash(ctx, e.Choice.Base) // a new pack has none
		inputs = fmt.Append(nil, c.source, base, e.wording)
		if e.Recipe != nil && e.Recipe.Edited() {
			text, _ := e.Recipe.JSON() // it was read from JSON
			inputs = append(inputs, text...)
		}
	case records.Indexing:
		earlier, _ := s.Hashes.Hash(ctx, c.external) // most cities have none
		inputs = fmt.Append(nil, c.Pack().SHA256, earlier, c.Options.Text(options.GameMax), c.Options.Text(options.EngineVersion))
	}
	return safefile.HashBytes(fmt.Append(inputs, stage != records.Indexing && c.Plan.Err() != nil))
}

// progress returns the state of a city of which nothing is wrong.
func (r *reader) progress(c *City) (state State, why []string) {
	if c.lackedZip != "" {
		why = append(why, "no input gives it, although --sources lists "+c.lackedZip)
	} else if c.Planned.Name == "" {
		why = append(why, "no input gives it")
	} else if err := c.Obstacle(); err != nil {
		why = append(why, err.Error())
	}
	if c.NeedsWork() && c.Plan.Find(Pack) != nil && len(c.Editions) > 1 && c.Target.Pack.Path == "" && !c.isPublished(c.Target) {
		why = append(why, fmt.Sprintf("its %s pack is not made yet", c.Target.Version))
	}
	madeHere := slices.ContainsFunc(c.Editions, func(e *Edition) bool { return c.isPublished(e) && e.Choice.Skip == "" && !c.entryIsReplaced(e) })
	switch {
	case slices.ContainsFunc(pack.BaseCities, func(base string) bool { return pack.CityKey(base) == pack.CityKey(c.Name) }):
		return Base, []string{"it comes with the game"}
	case c.Newest != nil && c.Newest.Done && c.InIndex:
		return Published, why
	case c.Newest != nil && c.Newest.Done && c.Entry.SHA256 == c.Pack().SHA256 && c.Standing.Unreachable != "":
		return Packed, why
	case c.Newest != nil && c.Newest.Done:
		return Packed, append(why, "it has no link in the index yet")
	case c.Newest != nil && c.Conversion.Err != nil:
		why = append(why, "its pack can't be confirmed without its conversion")
	case c.Newest != nil && c.Newest.Recipe == nil:
		why = append(why, "its pack can't be confirmed without its recipe")
	case c.Newest != nil:
		why = append(why, fmt.Sprintf("its %s pack is out of date (%s)", c.Newest.Version, strings.Join(slices.Concat(c.Newest.RecipeChanges, c.Newest.PackChanges), ", and ")))
	case c.recook != noRecook:
		why = append(why, "it is to be cooked again")
	case c.InIndex && madeHere && c.Planned.Name != "":
		return Published, append(why, "its pack is gone from "+records.PacksFolder+", and players still get it")
	case c.InIndex && (c.Plan.Skip != "" || c.Planned.Name == "" && (madeHere || c.Conversion.Err != nil)):
		return Published, append(why, "its pack was made elsewhere")
	case c.Plan.Skip != "":
		why = append(why, "not packed: "+c.Plan.Skip)
	case c.Target.Recipe != nil && c.Conversion.Err == nil:
		why = append(why, "its pack "+c.Target.Recipe.Pack().String()+" is missing")
	}
	if c.Conversion.Err != nil {
		return NotStarted, why
	}
	return Converted, why
}
