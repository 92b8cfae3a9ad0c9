package produce

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
)

// pack executes the rest of a converted city's plan, and records how that went.
func (n *Night) pack(ctx context.Context, t *task) City {
	city := City{Conversion: t.Conversion, Skip: t.Plan.Skip}
	if t.Target.Done && !t.NeedsWork() {
		city.Recipe, city.Pack = t.Target.Recipe, t.Target.Pack
	}
	start, worked, cooks := time.Now(), t.NeedsWork(), t.Plan.EngineSteps() > 0
	if err := t.Refusal(); err != nil && !n.redo {
		city.Recipe, city.Err = t.Target.Recipe, err
		return city
	}
	city.Err = n.execute(ctx, t, &city)
	if n.dryRun || city.Err != nil && ctx.Err() != nil {
		return city
	}
	if city.Err != nil {
		n.store.Replan(ctx, t.City)
	}
	if state.IsOutOfDate(city.Err) {
		city.Err = cmp.Or(t.Refusal(), city.Err) // a pack without a recipe could not be compared before
	}
	n.store.Ended(ctx, t.City, records.Packing, city.Err)
	if worked && !city.Pack.Existed && !state.IsOutOfDate(city.Err) {
		n.store.Worked(t.Name, t.elapsed+time.Since(start))
	}
	if cooks {
		n.engine.Ended(city.Err)
		_ = n.save(ctx) // so that a kill hours later keeps this outcome; the last save reports a fault
	}
	return city
}

func (n *Night) execute(ctx context.Context, t *task, city *City) (err error) {
	// A dry run has written nothing that the packer could read, but building runs every step in memory.
	onDisk := !n.dryRun || t.Conversion.Resumed
	for _, a := range t.Plan.Actions {
		if a.Kind != state.Build {
			city.Recipe = cmp.Or(city.Recipe, a.Edition.Recipe)
		}
		switch {
		case a.Err != nil:
			return t.Obstacle()
		case a.Kind == state.Recook:
			onDisk, city.Recipe = !n.dryRun, nil // it was done as the night started
		case a.Kind == state.Restore && n.dryRun:
			n.note(fmt.Sprintf("%s: its base, the %s pack, would first be made again from its checkpoint", t.Name, a.Edition.Version))
			return nil
		case a.Kind == state.Restore:
			if err := n.makePack(ctx, a, city); err != nil {
				return err
			}
			n.store.Replan(ctx, t.City)
			city.Recipe = nil
			return n.execute(ctx, t, city)
		case a.Kind == state.Build:
			onDisk = !n.dryRun
			city.Recipe, city.Pack.Posed, err = n.saveRecipe(ctx, t.Conversion, a.Edition)
		case onDisk:
			err = n.makePack(ctx, a, city)
		default:
			err = n.setOthersAside(a, "")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *Night) makePack(ctx context.Context, a state.Action, city *City) (err error) {
	city.Pack, err = n.packer.Pack(ctx, city.Recipe)
	if err != nil {
		return err
	}
	if !city.Pack.Existed && !n.dryRun {
		n.store.Hashes.RecordSound(city.Pack.Path, city.Pack.SHA256)
	}
	return n.setOthersAside(a, city.Pack.Path)
}

// setOthersAside moves away what an action replaces, but for the pack that the packer has replaced itself.
func (n *Night) setOthersAside(a state.Action, made string) error {
	for _, path := range a.SetsAside {
		if path == made || !n.redo {
			continue
		}
		if err := n.setAside(path); err != nil {
			return err
		}
	}
	return nil
}

func (n *Night) setAside(path string) error {
	remark := ""
	if n.published[filepath.Base(path)] {
		remark = "which is already published"
	}
	return n.archive.Move(path, remark)
}
