package produce

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
)

// pack takes a converted city to its pack, and records how that went.
func (n *Night) pack(ctx context.Context, t *task) City {
	city := City{Conversion: t.Conversion, Skip: t.Target.Choice.Skip}
	if city.Skip != "" {
		return city
	}
	start := time.Now()
	city.Err = n.makePack(ctx, t, &city)
	if n.opts.DryRun || city.Err != nil && ctx.Err() != nil {
		return city
	}
	n.store.Ended(t.Name, state.Packing, city.Err)
	if city.Err == nil && !city.Pack.Existed {
		n.store.Hashes.RecordSound(city.Pack.Path, city.Pack.SHA256)
	}
	if !city.Pack.Existed && !state.IsOutOfDate(city.Err) {
		n.store.Worked(t.Name, t.elapsed+time.Since(start))
	}
	if t.engineSteps() > 0 {
		_ = n.store.Save() // so that a kill hours later keeps this outcome; the last save reports a fault
	}
	return city
}

func (n *Night) makePack(ctx context.Context, t *task, city *City) (err error) {
	e := t.Target
	if err := t.Refusal(); err != nil && !n.opts.Redo && !t.recook {
		return err
	}
	if city.Recipe = e.Recipe; e.Err != nil {
		return e.Err
	}
	if t.rebuilds() {
		if e.ChoiceErr != nil {
			return e.ChoiceErr
		}
		if city.Recipe, city.Pack.Posed, err = saveRecipe(ctx, e.Builder, t.Conversion, e.Choice, e.Recipe, n.archive, n.opts.DryRun); err != nil {
			return err
		}
	}
	if n.opts.DryRun && (t.rebuilds() || t.recook || !t.Conversion.Resumed) {
		return n.previewPack(t)
	}
	if city.Pack, err = n.packer.Pack(ctx, city.Recipe); state.IsOutOfDate(err) {
		// A pack without a recipe could not be compared before.
		n.store.Judge(ctx, t.City)
		return cmp.Or(t.Refusal(), err)
	}
	if err != nil {
		return err
	}
	return n.setSupersededAside(t, city.Pack.Path)
}

// previewPack ends a dry run whose recipe or data is not on the disk. Building has run every
// step in memory, so only the engine is left to check.
func (n *Night) previewPack(t *task) error {
	if old := t.Target.Pack.Path; old != "" && n.opts.Redo && !t.recook && !t.Target.Done {
		return n.setPackAside(old)
	}
	if t.engineSteps() > 0 && t.Target.Pack.Path == "" {
		return n.packer.CheckEngine()
	}
	return nil
}

// setSupersededAside moves away the packs of this version under a name that the recipe no longer gives.
func (n *Night) setSupersededAside(t *task, made string) error {
	if !n.opts.Redo {
		return nil
	}
	for _, path := range slices.Compact(append([]string{t.Target.Pack.Path}, t.Target.Superseded...)) {
		if path != "" && path != made {
			if err := n.setPackAside(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (n *Night) setPackAside(path string) error {
	remark := ""
	if n.published[filepath.Base(path)] {
		remark = "which is already published"
	}
	return n.archive.Move(path, remark)
}

// setCookAside moves away a city's checkpoints and then the packs that hold their files, after which a plain run cooks it again.
func (n *Night) setCookAside(ctx context.Context, t *task) error {
	cooked := t.Cooked()
	for _, path := range cooked[len(cooked)-1].Recipe.EngineOutputs() {
		if err := n.archive.Move(path, ""); err != nil {
			return err
		}
	}
	for _, e := range cooked {
		if e.Pack.Path != "" {
			if err := n.setPackAside(e.Pack.Path); err != nil {
				return err
			}
		}
	}
	n.store.Judge(ctx, t.City)
	// A reissue has lost its base, and must now do the cooking itself.
	if e := t.Target; len(cooked) > 1 && t.rebuilds() && e.ChoiceErr == nil && t.Conversion.Err == nil {
		if _, _, err := saveRecipe(ctx, e.Builder, t.Conversion, e.Choice, e.Recipe, n.archive, n.opts.DryRun); err != nil {
			return err
		}
		n.store.Judge(ctx, t.City)
	}
	return nil
}
