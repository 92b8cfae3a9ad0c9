package campaign

import (
	"maps"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

// donors returns the packs of ours that can give their cooked files: they are sound, and come from the
// wanted source and the same earlier pack. The newest is first, except that versions after the wanted one come last.
func (p *planner) donors() []Made {
	wanted := p.wantedInputs().Only(record.EarlierPack)
	var donors, later []Made
	for _, m := range p.allPacks() {
		switch {
		case m.fault() != "" || m.Inputs[record.CookedFrom] != p.source() || len(wanted.Differences(m.Inputs)) > 0:
		case m.isUnrecorded() && !p.canTrust(*m.File):
		case p.isLaterVersion(m):
			later = append(later, m)
		default:
			donors = append(donors, m)
		}
	}
	return append(donors, later...)
}

// allPacks adds to the packs that were made those whose version neither the record nor the catalog knows. The newest is first.
func (p *planner) allPacks() []Made {
	packs := slices.Clone(p.made)
	for _, f := range p.files.Own {
		if f.Err == nil && p.newest(func(m Made) bool { return isSameVersion(m.Name.Version, f.Name.Version) }) == nil {
			m := unrecorded(f)
			m.Paragraph = firstIn(f.Credits, p.wanted.InheritedText)
			if f.IsCooked && p.wanted.New && p.earlierPack() == nil {
				m.Inputs[record.EarlierPack] = "" // It started from nothing, as a new one would.
			}
			packs = append(packs, m)
		}
	}
	slices.SortStableFunc(packs, newestFirst)
	return packs
}

// canTrust reports whether a pack without a record may be a base. Its wording must be known, so that it can be replaced.
// If it only has an earlier pack's cooked files, today's earlier pack is the better base, since the two may differ.
func (p *planner) canTrust(f PackFile) bool {
	earlier := p.earlierPack()
	needsClassicLine := f.IsCooked && p.addsClassicMap() && (earlier != nil || p.wanted.New)
	switch {
	case !f.IsCooked && earlier != nil:
		return false
	case needsClassicLine && firstIn(f.Credits, p.wanted.ClassicLine, odbl.ClassicLine) == "":
		return false
	}
	return firstIn(f.Credits, p.wanted.InheritedText, odbl.InheritedMap) != ""
}

// firstIn returns the first of some texts that a pack's credits have, or "".
func firstIn(credits string, texts ...string) string {
	for _, text := range texts {
		if recipe.HasParagraph(credits, text) {
			return text
		}
	}
	return ""
}

// keepsEarlierCook reports whether a pack is known to have the cooked files of its earlier pack.
func keepsEarlierCook(m Made) bool {
	cook, known := m.Inputs[record.CookID]
	return known && cook == ""
}

// hasSameCook reports whether two packs are known to have the same cooked files.
func hasSameCook(a, b Made) bool {
	cook := a.Inputs.Only(record.CookID, record.CookVersion)
	return a.SHA256 == b.SHA256 || len(cook) > 0 && maps.Equal(cook, b.Inputs.Only(record.CookID, record.CookVersion))
}

// isReachable reports whether a pack is on this disk, or can be downloaded.
func isReachable(m Made) bool { return m.File != nil || m.Entry != nil && len(m.Entry.URLs()) > 0 }

func (p *planner) startFrom(name pack.Name, m Made, steps []string) Start {
	base := recipe.Base{SHA256: m.SHA256, Paragraph: m.Paragraph, ClassicLine: m.Inputs[record.ClassicLine]}
	if m.File != nil {
		base.Path = m.File.Path
	}
	// Only reprise's own recipes record their classic line. For any other pack, the credits may show it.
	recipeDigest, isKnown := m.Inputs[record.Recipe]
	isOurRecipe := isKnown && recipeDigest == ""
	if !isOurRecipe && base.ClassicLine == "" && m.File != nil && p.addsClassicMap() {
		base.ClassicLine = firstIn(m.File.Credits, p.wanted.ClassicLine, odbl.ClassicLine)
	}
	return Start{Name: name, Base: base, EngineSteps: steps, From: &m}
}
