package campaign

import (
	"cmp"
	"fmt"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A PackPlan says how a city's pack is to be made.
type PackPlan struct {
	Start
	// Edited is set if the city's recipe was edited, and is run as it stands.
	Edited bool
	// NeedsEngine is set if the engine must run: there are engine steps, and no checkpoint of them.
	NeedsEngine bool
	// Inputs are what the pack will be made from.
	Inputs record.Inputs
}

// planPack adds the steps that make the wanted pack.
func (p *planner) planPack() {
	p.convertIfNeeded()
	if err := p.checkSource(); err != nil {
		p.block(Broken, err)
		return
	}
	if c := p.record.Convert; p.plan.Conversion.Current && c.Placeholder != "" && !p.wanted.AllowPlaceholder {
		p.block(Placeholder, hint.Wrap(fmt.Errorf("its map is a placeholder (%s)", c.Placeholder),
			"find the real map, withdraw the city, or set allow-placeholder = true for it"))
		return
	}
	plan, ok := p.chooseRecipe()
	if !ok {
		return
	}
	plan.Inputs = p.inputsOf(plan.Start, plan.Edited)
	plan.NeedsEngine = len(plan.EngineSteps) > 0 && (p.wanted.Recook || !p.hasCheckpoint(plan.Start))
	p.plan.Pack = plan
	switch {
	case plan.NeedsEngine && !p.hasSource():
		p.block(Broken, hint.Wrap(errNoZip, "put it back, since the engine needs it"))
	case plan.NeedsEngine && p.wanted.EngineErr != nil:
		p.block(Waiting, fmt.Errorf("it must be cooked, and %w", p.wanted.EngineErr))
	}
}

// chooseRecipe returns the edited recipe if it can still be run, and otherwise the start of a new one.
func (p *planner) chooseRecipe() (plan *PackPlan, ok bool) {
	if f := p.files.Recipe; p.isRecipeEdited() {
		switch {
		case f.Err != nil:
			p.block(Broken, f.Err)
			return nil, false
		case p.plan.Conversion.Why == "" && f.MatchesConversion && (!p.wanted.Recook || len(f.Start.EngineSteps) > 0):
			return &PackPlan{Start: f.Start, Edited: true}, true
		case !p.wanted.Recook:
			p.set(OutOfDate, cmp.Or(p.plan.Conversion.Why, "its conversion has changed")+", so its edited recipe must be replaced")
			p.plan.NeedsRedo = true
		}
		// The rest of the plan is that of a city whose recipe is not edited.
		p.files.Recipe = RecipeFile{}
	}
	start, obstacle := p.chooseStart()
	if obstacle != nil {
		p.block(obstacle.Kind, obstacle.Err)
		return nil, false
	}
	return &PackPlan{Start: start}, true
}

// checkSource refuses a zip that a published version has already replaced, as an old copy of the inputs has.
func (p *planner) checkSource() error {
	if !p.hasSource() && !p.plan.Conversion.Current {
		return hint.Wrap(errNoZip, "put it back among the inputs")
	}
	newest := p.newest(func(m Made) bool { return m.Entry != nil && !p.wanted.Withdrawn.Has(*m.Entry) })
	if newest == nil || p.wanted.Recook || p.record.Recook || p.source() == "" || cmp.Or(newest.Inputs[record.Source], p.source()) == p.source() {
		return nil
	}
	wasReplaced := p.source() == firstSource(p.record, p.made) ||
		p.newest(func(m Made) bool { return m.Entry != nil && m.Inputs[record.Source] == p.source() }) != nil
	if !wasReplaced {
		return nil
	}
	return hint.Wrap(fmt.Errorf("its zip is an old one: the published version %s was made from a corrected zip, with SHA-256 %s", newest.Name.Version, newest.Inputs[record.Source]),
		"put that zip among the inputs; or, to go back to the old one, add --recook")
}

// unrecordedPacks returns the folder's packs of the versions that neither the record nor the catalog knows.
func (p *planner) unrecordedPacks() []Made {
	var packs []Made
	for _, f := range p.files.Own {
		if f.Err == nil && p.newest(func(m Made) bool { return m.Name.Version == f.Name.Version }) == nil {
			packs = append(packs, unrecorded(f))
		}
	}
	return packs
}
