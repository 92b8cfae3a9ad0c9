package produce

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A task is a chosen city.
type task struct {
	*state.City
	place    int   // in name order
	known    bool  // an input gives it
	refusal  error // why it is left untouched
	expected error // why it will fail, as far as is known before it is converted
	deferred bool  // the limit leaves it for another night
	recook   bool
	worked   bool // the night changes its files
	ended    bool
	elapsed  time.Duration
}

// rebuilds reports whether the city needs a new recipe.
func (t *task) rebuilds() bool { return t.Target.Recipe == nil || len(t.Target.RecipeChanges) > 0 }

// engineSteps returns how many steps the city's pack takes in the engine, those with a checkpoint included.
func (t *task) engineSteps() int {
	e := t.Target
	base, _ := pack.ParseName(filepath.Base(e.Choice.Base))
	switch {
	case e.Choice.Skip != "", e.Done && !t.recook:
		return 0
	case t.recook && len(t.Cooked()) > 1:
		return t.Cooked()[len(t.Cooked())-1].Recipe.EngineSteps()
	case !t.rebuilds():
		return e.Recipe.EngineSteps()
	case !e.Choice.NeedsEngine:
		return 0
	case pack.CompareVersions(base.Version, pack.ClassicVersion) >= 0:
		return 1
	}
	return 2
}

// newTasks returns the chosen cities in the lot's order, else by name. Under a limit, those that failed before come last.
func (n *Night) newTasks(view *state.View) []*task {
	cities := map[string]*state.City{}
	for _, c := range view.Cities {
		cities[winname.Fold(c.Name)] = c
	}
	var tasks []*task
	for place, planned := range n.chosen.Cities {
		t := &task{City: cities[winname.Fold(planned.Name)], place: place, refusal: planned.Err}
		if t.known = t.City != nil && t.Planned.Name != ""; !t.known {
			t.City = &state.City{Name: planned.Name, Planned: planned, Target: &state.Edition{}}
		}
		tasks = append(tasks, t)
	}
	rank := map[string]int{}
	for i, name := range slices.Backward(n.opts.Only) {
		rank[names.Key(name)] = i
	}
	for _, t := range tasks {
		// Else a city that always fails would take the place of another every night.
		if n.opts.Limit > 0 && t.State == state.Failed && t.refusal == nil {
			rank[names.Key(t.Name)] += len(tasks)
		}
	}
	slices.SortStableFunc(tasks, func(a, b *task) int { return rank[names.Key(a.Name)] - rank[names.Key(b.Name)] })
	return tasks
}

// predict sets what is known of a city's fate before any work.
func (n *Night) predict(t *task) {
	if t.refusal != nil {
		return
	}
	e := t.Target
	cooked := t.Cooked()
	t.recook = n.opts.Recook && len(cooked) > 0 && e.Choice.Skip == ""
	onlyThePack := t.Conversion.Err == nil && len(e.RecipeChanges) == 0
	if !n.opts.Redo && (!t.recook || !onlyThePack) {
		t.refusal = t.Refusal()
	}
	switch {
	case t.refusal != nil:
		t.expected = t.refusal
	case e.Choice.Skip != "":
	case e.Err != nil:
		t.expected = e.Err
	case t.rebuilds() && e.ChoiceErr != nil:
		t.expected = e.ChoiceErr
	case t.recook && len(cooked) > 1 && cooked[len(cooked)-1].ChoiceErr != nil:
		t.expected = cooked[len(cooked)-1].ChoiceErr
	case t.engineSteps() > 0 && (e.Pack.Path == "" || t.recook): // a pack that is made again may keep its cook
		t.expected = n.packer.CheckEngine()
	}
	t.recook = t.recook && t.expected == nil
}

// preflight checks all that can be checked in seconds, applies the limit, and says at once what will fail.
func (n *Night) preflight() {
	var workBytes, packBytes, largest int64
	taken, toPack, toCook, willFail, done, remaining := 0, 0, 0, 0, 0, 0
	for _, t := range n.tasks {
		n.predict(t)
		switch {
		case t.known && !t.NeedsWork() && !t.recook && t.expected == nil:
			if done++; n.opts.Recook && t.Target.Done {
				n.opts.Say(fmt.Sprintf("note: %s: its pack was not cooked here, so it is not cooked again; --for-game cooks any", t.Name))
			}
		case t.known && n.opts.Limit > 0 && taken == n.opts.Limit:
			t.deferred = true
			remaining++
		case t.refusal != nil && t.expected == nil:
			willFail++ // reported as the conversion starts, which is at once too
		case t.expected != nil:
			willFail++
			// It is still converted, unless the night is bounded.
			if t.worked = t.refusal == nil && n.opts.Limit == 0; !t.worked && t.refusal == nil {
				t.refusal = t.expected
				n.store.Ended(t.Name, state.Packing, t.expected)
			}
			n.opts.Say(fmt.Sprintf("%s will fail: %v", t.Name, t.expected))
		default:
			taken++
			t.worked = true
			if t.Conversion.Err != nil {
				workBytes += t.Planned.MapBytes * 6 / 10
			}
			if t.Target.Choice.Skip != "" {
				continue
			}
			n.sayNotes(t)
			toPack++
			size := t.packBytes()
			packBytes, largest = packBytes+size, max(largest, size)
			if t.engineSteps() > 0 {
				toCook++
				workBytes += size
			}
		}
	}
	n.opts.Say(fmt.Sprintf("cities: %d; to pack: %d, of which through the engine: %d; will fail: %d; already done: %d; left for later: %d",
		len(n.tasks), toPack, toCook, willFail, done, remaining))
	n.checkOutputs()
	// A pack is posed into a scratch game before it gets its name.
	n.checkSpace(workBytes, packBytes+2*largest)
}

func (n *Night) sayNotes(t *task) {
	e := t.Target
	if !t.rebuilds() && t.Conversion.Err == nil && e.Recipe.Edited() {
		n.opts.Say("note: " + e.Recipe.Path() + " exists, and is run as it stands")
	} else if t.rebuilds() && e.Choice.Note != "" {
		n.opts.Say("note: " + t.Name + ": " + e.Choice.Note)
	}
}

func (n *Night) checkOutputs() {
	night, _ := state.ReadNight(n.opts.Dir) // Prepare has read it
	if path := tablePathFor(n.opts.Dir, 1); safefile.Exists(path) && !ownsTable(night, path) {
		n.opts.Say("note: " + path + " is not as reprise wrote it, and is left as it is; the table will take the next free name")
	}
	if err := report.Check(n.opts.Dir); err != nil {
		n.opts.Say("the report will fail: " + err.Error())
	}
}

// packBytes estimates a pack from its base, or else from the legacy zip, and its map.
func (t *task) packBytes() int64 {
	size := t.ZipBytes
	if info, err := os.Stat(t.Target.Choice.Base); err == nil {
		size = info.Size()
	}
	return size + t.Planned.MapBytes/8
}

// checkSpace only warns: the sizes are estimates, and a full disk fails a city cleanly.
func (n *Night) checkSpace(workBytes, packBytes int64) {
	dir, work := n.folder.Dir, n.folder.Work
	needs := map[string]int64{work: workBytes, dir: packBytes}
	if filepath.VolumeName(safefile.NearestExisting(work)) == filepath.VolumeName(safefile.NearestExisting(dir)) {
		needs = map[string]int64{dir: workBytes + packBytes}
	}
	for dir, bytes := range needs {
		if err := safefile.NeedSpace(dir, bytes); err != nil {
			n.opts.Say(fmt.Sprintf("some cities will likely fail for want of disk space: %v", err))
		}
	}
}

// checkProvenance reads the list of dates and the template, and returns what is doubtful in them.
func checkProvenance(ctx context.Context, s state.Settings, plan, chosen *convert.Plan) (warnings []string, err error) {
	if _, err := convert.Compare(ctx, &convert.Plan{}, s.ConvertOptions("")); err != nil {
		return nil, err
	}
	if path := s.Provenance.SourcesFile; path != "" {
		if warnings, err = lists.SourceWarnings(path, sourceNames(plan), sourceNames(chosen)); err != nil {
			return nil, err
		}
	}
	if path := s.Provenance.TemplateFile; path != "" {
		for _, omitted := range odbl.Omissions(sampleNotice(path)) {
			warnings = append(warnings, fmt.Sprintf("warning: %s gives a notice without %s", path, omitted))
		}
	}
	return warnings, nil
}

func sourceNames(plan *convert.Plan) (files []string) {
	for _, city := range plan.Cities {
		if city.Input != "" {
			files = append(files, cmp.Or(city.InnerZip, filepath.Base(city.Input)))
		}
	}
	return files
}

// sampleNotice renders a template that convert has just read without an error.
func sampleNotice(path string) []byte {
	wording, _ := os.ReadFile(path)
	template, _ := odbl.ParseTemplate(path, wording)
	notice, _ := template.Render(odbl.Notice{Source: odbl.Source{Collection: odbl.InheritedCollection}})
	return notice
}
