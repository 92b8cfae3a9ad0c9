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

	checkpoint string // the file name of its finished cook
}

// planPack adds the steps that make the wanted pack.
func (p *planner) planPack() {
	p.convertIfNeeded()
	plan, obstacle := p.chooseRecipe()
	if obstacle != nil {
		p.block(obstacle.Kind, obstacle.Err)
		return
	}
	plan.Inputs, plan.checkpoint = p.inputsToRecord(plan.Start), p.cookOf(plan.Start).Checkpoint()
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
func (p *planner) chooseRecipe() (*PackPlan, *Obstacle) {
	if err := cmp.Or(p.checkHasMap(), p.checkZipIsCurrent(), p.checkEditedRecipe()); err != nil {
		return nil, &Obstacle{Broken, err}
	}
	if err := p.checkPlaceholder(); err != nil {
		return nil, &Obstacle{Placeholder, err}
	}
	if edited := p.files.Recipe; p.isRecipeEdited() {
		switch {
		case p.plan.Conversion.Why != "" || !edited.MatchesConversion:
			p.needRedo(cmp.Or(p.plan.Conversion.Why, "its conversion has changed") + ", so its edited recipe must be replaced")
		case p.isRecook() && len(edited.Start.EngineSteps) == 0: // The edited recipe would cook nothing, so it is set aside for one that does.
		default:
			return &PackPlan{Start: p.withOrigin(edited.Start), Edited: true}, nil
		}
		// The rest of the plan is that of a city whose recipe is not edited.
		p.files.Recipe = RecipeFile{}
	}
	start, obstacle := p.chooseStart()
	return &PackPlan{Start: start}, obstacle
}

// withOrigin completes the start of an edited recipe, whose base may be a pack that reprise made.
func (p *planner) withOrigin(s Start) Start {
	s.From = p.newest(func(m Made) bool { return m.SHA256 == s.Base.SHA256 && isReachable(m) })
	return s
}

func (p *planner) checkEditedRecipe() error {
	f := p.files.Recipe
	switch {
	case !p.isRecipeEdited():
		return nil
	case f.Err == nil && f.Start.Name.Version != p.wanted.Version:
		return hint.Wrap(fmt.Errorf("%s was edited to make version %q, and %s is wanted", f.Path, f.Start.Name.Version, p.wanted.Version),
			"set the version in the settings, and correct or delete the recipe")
	}
	return f.Err
}

func (p *planner) checkHasMap() error {
	if p.hasSource() || p.plan.Conversion.Current {
		return nil
	}
	return hint.Wrap(errNoZip, "put it back among the inputs")
}

func (p *planner) checkPlaceholder() error {
	if !p.plan.Conversion.Current || p.record.Convert.Placeholder == "" || p.wanted.AllowPlaceholder || p.wanted.SettingsLost {
		return nil
	}
	return hint.Wrap(fmt.Errorf("its map is a placeholder (%s)", p.record.Convert.Placeholder),
		"find the real map, withdraw the city, or set allow-placeholder = true for it")
}

// checkZipIsCurrent refuses a zip that a published version has already replaced, such as one in an old copy of the inputs.
func (p *planner) checkZipIsCurrent() error {
	source := p.source()
	latest := p.newest(func(m Made) bool { return m.Entry != nil && !p.wanted.Withdrawn.Has(*m.Entry) })
	if latest == nil || source == "" || p.isRecook() {
		return nil
	}
	corrected := cmp.Or(latest.Inputs[record.Source], source)
	wasPublished := p.newest(func(m Made) bool { return m.Entry != nil && m.Inputs[record.Source] == source }) != nil
	isOlder := wasPublished || source == p.plan.firstSource
	if source == corrected || !isOlder {
		return nil
	}
	return hint.Wrap(fmt.Errorf("its zip is an old one: the published version %s was made from a corrected zip, with SHA-256 %s", latest.Name.Version, corrected),
		"put that zip among the inputs; or, to go back to the old one, make the next version with --recook")
}
