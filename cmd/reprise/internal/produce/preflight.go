package produce

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
	"github.com/lifeplay-revival/reprise/recipe"
)

// A task is what is known of a city before it is converted.
type task struct {
	place  int
	choice recipe.Choice
	recipe *recipe.Recipe // one that exists already
	err    error          // why it can get no recipe
	packed bool           // its pack exists already
}

func (t *task) needsEngine() bool {
	if t.recipe != nil {
		return t.recipe.NeedsEngine() && !t.packed
	}
	return t.choice.NeedsEngine && !t.packed
}

// preflight checks all that can be checked in seconds, and says at once what will fail.
func (n *Night) preflight(ctx context.Context) {
	converted := map[string]convert.City{}
	earlier, _ := convert.Load(n.opts.Work) // the first night has no work folder
	for _, c := range earlier {
		converted[winname.Fold(c.Name)] = c
	}
	engineErr := n.packer.CheckEngine()
	n.tasks = map[string]*task{}
	var workBytes, packBytes, largest int64
	toPack, toCook, doomed := 0, 0, 0
	for place, city := range n.plan.Cities {
		t := &task{place: place}
		n.tasks[city.Name] = t
		if city.Err != nil {
			doomed++ // reported as the conversion starts, which is at once too
			continue
		}
		conversion, isConverted := converted[winname.Fold(city.Name)]
		n.choose(ctx, t, city.Name, conversion.Dir)
		if !isConverted {
			workBytes += city.MapBytes * 6 / 10
		}
		switch {
		case t.err != nil:
			doomed++
			n.opts.Say(fmt.Sprintf("%s will fail: %v", city.Name, t.err))
		case t.choice.Skip != "" || t.packed:
		case t.needsEngine() && engineErr != nil:
			doomed++
			n.opts.Say(fmt.Sprintf("%s will fail: %v", city.Name, engineErr))
		default:
			if t.recipe != nil {
				n.opts.Say("note: " + t.recipe.Path() + " exists, and is run as it stands; move it away to build it again")
			}
			toPack++
			size := t.packBytes(city)
			packBytes, largest = packBytes+size, max(largest, size)
			if t.needsEngine() {
				toCook++
				workBytes += size
			}
		}
	}
	n.opts.Say(fmt.Sprintf("cities: %d; to pack: %d, of which through the engine: %d; will fail: %d", len(n.plan.Cities), toPack, toCook, doomed))
	if path := tablePathFor(n.opts.Dir, 1); safefile.Exists(path) && !n.ownsTable(path) {
		n.opts.Say("note: " + path + " is not as reprise wrote it, and is left as it is; the table will take the next free name")
	}
	if err := report.Check(n.opts.Dir); err != nil {
		n.opts.Say("the report will fail: " + err.Error())
	}
	// A pack is posed into a scratch game before it gets its name.
	n.checkSpace(workBytes, packBytes+2*largest)
}

func (n *Night) choose(ctx context.Context, t *task, city, cityDir string) {
	t.choice, t.err = n.builder.Choose(ctx, city)
	name := t.choice.Pack
	if path := recipe.PathFor(cityDir, n.opts.Build.Version); cityDir != "" && safefile.Exists(path) {
		if t.recipe, t.err = recipe.Load(path); t.err != nil {
			return
		}
		name = t.recipe.Pack()
	} else if t.choice.Note != "" {
		n.opts.Say("note: " + city + ": " + t.choice.Note)
	}
	if t.packed = safefile.IsFile(filepath.Join(n.opts.Pack.Dir, name.String())); t.packed {
		t.choice.Skip = ""
	} else if t.choice.Released != "" {
		t.choice.Skip, t.err = "it has a pack of this version, "+t.choice.Released, nil
	}
}

// packBytes estimates a pack from its base, or else from the legacy zip, and its map.
func (t *task) packBytes(city convert.Planned) int64 {
	like := t.choice.Base
	if like == "" {
		like = city.Input
	}
	size := city.MapBytes / 8
	if info, err := os.Stat(like); err == nil {
		size += info.Size()
	}
	return size
}

// checkSpace only warns: the sizes are estimates, and a full disk fails a city cleanly.
func (n *Night) checkSpace(workBytes, packBytes int64) {
	needs := map[string]int64{n.opts.Work: workBytes, n.opts.Dir: packBytes}
	if filepath.VolumeName(safefile.NearestExisting(n.opts.Work)) == filepath.VolumeName(safefile.NearestExisting(n.opts.Dir)) {
		needs = map[string]int64{n.opts.Dir: workBytes + packBytes}
	}
	for dir, bytes := range needs {
		if err := safefile.NeedSpace(dir, bytes); err != nil {
			n.opts.Say(fmt.Sprintf("some cities will likely fail for want of disk space: %v", err))
		}
	}
}
