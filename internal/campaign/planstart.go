package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/recipe"
)

// A Start is what a recipe starts from, and what it has the engine do.
type Start struct {
	Name pack.Name // of the new pack
	// Base has no path if the pack starts from nothing, or if it must first be downloaded.
	Base        recipe.Base
	EngineSteps []string
	// From is set if the base is a pack that reprise made, and not an earlier pack.
	From *Made

	cookVersion string // the version for which the engine steps first ran, if their checkpoint is used again
}

var (
	bothSteps = []string{recipe.Classique, recipe.Cuire}
	cuireOnly = []string{recipe.Cuire}
)

// chooseStart finds the way to the wanted cooked files that asks least of the engine.
func (p *planner) chooseStart() (Start, *Obstacle) {
	earlier, donors := p.earlierPack(), p.donors()
	if earlier != nil && earlier.Err != nil {
		return Start{}, &Obstacle{Broken, earlier.Err}
	}
	name, obstacle := p.packName(earlier)
	if obstacle != nil {
		return Start{}, obstacle
	}
	starts := p.cookingStarts(name, earlier, donors)
	if p.isRecook() {
		starts = slices.DeleteFunc(starts, func(s Start) bool { return len(s.EngineSteps) < len(bothSteps) })
		return p.preferCheckpoint(starts)
	}
	forThisGame := record.Inputs{record.Game: name.GameVersion, record.EngineVersion: majorAndMinor(p.wanted.EngineVersion)}
	donors = slices.DeleteFunc(donors, func(m Made) bool { return len(forThisGame.Differences(m.Inputs)) > 0 })
	canKeepEarlier := p.hasThisMap(earlier) && earlier.Name.GameVersion == name.GameVersion && p.isForWantedUnreal(*earlier)
	if canKeepEarlier && (len(donors) == 0 || keepsEarlierCook(donors[0])) {
		return Start{Name: name, Base: recipe.Base{Path: earlier.Path, SHA256: earlier.SHA256}}, nil
	}
	if len(donors) == 0 {
		return p.preferCheckpoint(starts)
	}
	return p.reuseCook(name, donors, append(starts, p.startsFromOwnPacks(name)...))
}

// reuseCook takes the cooked files of the first donor: from a pack on this disk, from a checkpoint, or from the host.
// If they are nowhere and were never published, it repeats the cook that made them.
func (p *planner) reuseCook(name pack.Name, donors []Made, starts []Start) (Start, *Obstacle) {
	first := donors[0]
	donors = slices.DeleteFunc(donors, func(m Made) bool { return !hasSameCook(m, first) })
	isUneditedFile := func(m Made) bool { return m.File != nil && m.Inputs[record.Recipe] == "" }
	sameCook := slices.IndexFunc(starts, func(s Start) bool { return p.cookOf(s).ID() == first.Inputs[record.CookID] })
	unedited := slices.IndexFunc(donors, isUneditedFile)
	reachable := slices.IndexFunc(donors, isReachable)
	published := slices.IndexFunc(donors, func(m Made) bool { return m.Entry != nil })
	switch {
	case isUneditedFile(first) && !p.isWantedVersion(first): // A pack of the wanted version is about to be replaced.
		return p.startFrom(name, first, nil), nil
	case sameCook >= 0 && first.IsLocal && p.hasCheckpoint(starts[sameCook]):
		// This is a better base than a pack with someone's edits, or than one that the new pack will replace.
		start := starts[sameCook]
		start.cookVersion = first.Inputs[record.CookVersion]
		return start, nil
	case unedited >= 0:
		return p.startFrom(name, donors[unedited], nil), nil
	case reachable >= 0:
		return p.startFrom(name, donors[reachable], nil), nil
	case published >= 0:
		gone := donors[published]
		return Start{}, &Obstacle{Broken, hint.Wrapf(fmt.Errorf("its cooked files are in %s, which is not in the folder's packs and which reprise can't download", gone.Zip),
			"get it from %s and put it there, or %s", cmp.Or(gone.Entry.BrowserLink(), "a colleague"), recipe.CookAgain(p.wanted.City))}
	case sameCook >= 0:
		return starts[sameCook], nil
	}
	return p.preferCheckpoint(starts)
}

// cookingStarts lists the ways to cook the city, from the shortest: cuire alone on a pack that has this map, and then both steps.
func (p *planner) cookingStarts(name pack.Name, earlier *PackFile, donors []Made) []Start {
	var starts []Start
	if i := slices.IndexFunc(donors, isReachable); i >= 0 {
		isNoBetterThanEarlier := p.hasThisMap(earlier) && keepsEarlierCook(donors[i])
		if !isNoBetterThanEarlier {
			starts = append(starts, p.startFrom(name, donors[i], cuireOnly))
		}
	}
	if earlier != nil {
		base := recipe.Base{Path: earlier.Path, SHA256: earlier.SHA256}
		if p.hasThisMap(earlier) {
			starts = append(starts, Start{Name: name, Base: base, EngineSteps: cuireOnly})
		}
		return append(starts, Start{Name: name, Base: base, EngineSteps: bothSteps})
	}
	// The earlier pack is not at hand, but a pack that was made from it has all its files.
	// With new = true, a city that began from nothing starts from nothing again.
	standIn := p.newest(func(m Made) bool { return isReachable(m) && m.fault() == "" })
	if standIn != nil && (!p.wanted.New || standIn.Inputs[record.EarlierPack] != "") {
		return append(starts, p.startFrom(name, *standIn, bothSteps))
	}
	if p.wanted.New {
		starts = append(starts, Start{Name: name, EngineSteps: bothSteps})
	}
	return starts
}

// startsFromOwnPacks lists the cooks that start from one of the folder's packs. Earlier releases cooked each version from the one before.
func (p *planner) startsFromOwnPacks(name pack.Name) []Start {
	var starts []Start
	for _, m := range p.made {
		for _, steps := range [][]string{cuireOnly, bothSteps} {
			if start := p.startFrom(name, m, steps); m.File != nil && m.fault() == "" && p.hasCheckpoint(start) {
				starts = append(starts, start)
			}
		}
	}
	return starts
}

// preferCheckpoint returns the first start whose cook has a checkpoint, or else the first of all.
func (p *planner) preferCheckpoint(starts []Start) (Start, *Obstacle) {
	if len(starts) == 0 {
		return Start{}, noEarlierPack
	}
	return starts[max(slices.IndexFunc(starts, p.hasCheckpoint), 0)], nil
}

var noEarlierPack = &Obstacle{Waiting, hint.New("it has no earlier pack", "add one to the folder that packs names, or set new = true to cook it from nothing")}

func (p *planner) packName(earlier *PackFile) (pack.Name, *Obstacle) {
	name := pack.Name{Version: p.wanted.Version, GameVersion: cmp.Or(p.wantedGame(), p.files.NewestGame)}
	var err error
	switch packs := p.allPacks(); {
	case earlier != nil:
		name.ID = earlier.Name.ID
	case len(packs) > 0:
		name.ID = packs[0].Name.ID
	case p.wanted.New:
		name.ID, err = pack.NewID(p.wanted.City)
	default:
		return name, noEarlierPack
	}
	if err == nil && name.GameVersion == "" {
		err = hint.Wrap(errors.New("no earlier pack tells which game version its pack is for"), "set game-version")
	}
	if err != nil {
		return name, &Obstacle{Broken, err}
	}
	return name, nil
}

// hasThisMap reports whether an earlier pack has the classic 3D map, cooked from the wanted source.
func (p *planner) hasThisMap(earlier *PackFile) bool {
	switch {
	case earlier == nil || pack.CompareVersions(earlier.Name.Version, pack.ClassicVersion) < 0:
		return false
	case p.source() == "":
		return true // The plan is made again once the zip has been read.
	case len(earlier.SourceHashes) > 0:
		return !earlier.StatesOtherSource(p.source())
	}
	return cmp.Or(p.plan.firstSource, p.source()) == p.source()
}

func (p *planner) isForWantedUnreal(f PackFile) bool {
	return f.EngineVersion == "" || majorAndMinor(f.EngineVersion) == majorAndMinor(p.wanted.EngineVersion)
}

func (p *planner) cookOf(s Start) recipe.Cook {
	return recipe.Cook{Steps: s.EngineSteps, Source: p.source(), Base: s.Base.SHA256, Game: s.Name.GameVersion, Unreal: majorAndMinor(p.wanted.EngineVersion)}
}

func (p *planner) hasCheckpoint(s Start) bool {
	return slices.Contains(p.files.Checkpoints, p.cookOf(s).Checkpoint())
}
