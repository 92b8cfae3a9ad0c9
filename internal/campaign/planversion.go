package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/recipe"
)

func (p *planner) decidePack() {
	current := p.currentPack()
	isLater := current != nil && !p.isWantedVersion(*current)
	switch {
	case !isLater && p.wanted.Withdrawn.HasVersion(p.wanted.City, p.wanted.Version):
		p.set(Withdrawn, strings.TrimSuffix(fmt.Sprintf("version %s is withdrawn; %s", p.wanted.Version, p.whatPlayersGet()), "; "))
		p.adviseNextVersion("")
	case current == nil:
		p.decideMissingPack()
	case isLater || p.isInRepository(*current):
		p.decideFinal(current)
	default:
		p.decideReplaceable(current)
	}
}

func (p *planner) isInRepository(m Made) bool { return p.published.Final && m.Entry != nil }

// decideFinal is the plan of a city whose pack can't be replaced, because players have it.
func (p *planner) decideFinal(current *Made) {
	p.plan.Current, p.plan.Changed = current, p.changesSince(*current)
	switch oldZipErr := p.checkZipIsCurrent(); {
	case p.wanted.Recook: // An unfinished --recook is dropped, since the version was published meanwhile.
		p.refuseFinal("a published version can't be cooked again", " --recook")
	case current.fault() != "":
		p.refuseFinal("its published pack fails its check: "+current.fault(), " --recook")
	case len(p.plan.Changed) == 0:
		p.keep(*current)
	case oldZipErr != nil:
		p.plan.State = OutOfDate
		p.plan.Why, p.plan.Next = hint.Split(oldZipErr)
	default:
		p.set(OutOfDate, fmt.Sprintf("%s since version %s was published", describeChanges(p.plan.Changed), current.Name.Version))
		p.adviseNextVersion("")
	}
}

// decideReplaceable is the plan of a city that has a pack of the wanted version, which is not in the repository.
func (p *planner) decideReplaceable(current *Made) {
	p.plan.Current, p.plan.Changed = current, p.changesSince(*current)
	switch placeholderErr := p.checkPlaceholder(); {
	case p.isRecook():
		p.set(OutOfDate, "it is to be cooked again")
		p.planPack()
	case current.fault() != "":
		p.block(Broken, hint.New("its pack fails its check: "+current.fault(), recipe.CookAgain(p.wanted.City)))
	case len(p.plan.Changed) > 0:
		p.needRedo(describeChanges(p.plan.Changed))
		p.planPack()
	case placeholderErr != nil && !current.IsOffered():
		p.block(Placeholder, placeholderErr)
	default:
		p.keep(*current)
	}
}

// currentPack returns the pack that stands for the wanted version, or nil. A later version that players have takes its place.
func (p *planner) currentPack() *Made {
	ofWantedVersion := func(matches func(Made) bool) *Made {
		return p.newest(func(m Made) bool { return p.isWantedVersion(m) && matches(m) })
	}
	return cmp.Or(
		p.newest(func(m Made) bool { return p.isLaterVersion(m) && m.IsOffered() && !p.wanted.Withdrawn.Has(*m.Entry) }),
		ofWantedVersion(p.isInRepository),
		ofWantedVersion(func(m Made) bool { return m.File != nil }),
		ofWantedVersion(func(m Made) bool { return m.Entry != nil && len(m.Entry.LiveLinks()) > 0 }))
}

func (p *planner) isLaterVersion(m Made) bool {
	return !p.wanted.SettingsLost && pack.CompareVersions(m.Name.Version, p.wanted.Version) > 0
}

func (p *planner) isWantedVersion(m Made) bool {
	return p.wanted.SettingsLost || isSameVersion(m.Name.Version, p.wanted.Version)
}

// isSameVersion is also true for two spellings of one version, such as 1.0.3 and 1.0.3.0.
func isSameVersion(a, b string) bool { return pack.CompareVersions(a, b) == 0 }

// keep is the plan of a city whose pack is the one that is wanted.
func (p *planner) keep(current Made) {
	p.convertIfNeeded()
	p.plan.Warnings = slices.Clone(current.Warnings)
	if !p.hasSource() && current.IsLocal {
		p.warn("its zip was not found, so reprise can't tell whether the zip has changed")
	}
	if p.hasEngineChanged() {
		p.warn("the engine's script has changed since the city was cooked; --recook cooks it again")
	}
	switch isDead := current.Entry != nil && len(current.Entry.LiveLinks()) == 0; {
	case current.IsOffered():
		p.set(StatePublished, "")
	case isDead && current.File == nil:
		p.refuseFinal("every link to its pack is dead, and "+current.Zip+" is not in the folder's packs", "")
		p.plan.Next = "put the pack back and publish, or " + p.plan.Next
	case isDead:
		p.set(Packed, "every link to its pack is dead")
	default:
		p.set(Packed, "")
	}
}

func (p *planner) warn(text string) { p.plan.Warnings = append(p.plan.Warnings, text) }

func (p *planner) hasEngineChanged() bool {
	cook, now := p.record.Cook, p.wanted.EngineDigest
	return cook != nil && cook.Engine != "" && now != "" && now != cook.Engine
}

// decideMissingPack is the plan of a city that has no pack of the wanted version.
func (p *planner) decideMissingPack() {
	if i := slices.IndexFunc(p.files.Earlier, p.hasWantedOrLaterVersion); i >= 0 {
		p.keepForeign(p.files.Earlier[i])
		return
	}
	p.decideConversion()
	wasMade := p.newest(func(m Made) bool { return p.isWantedVersion(m) && m.IsLocal }) != nil
	switch {
	case wasMade && slices.ContainsFunc(p.files.Own, func(f PackFile) bool { return isSameVersion(f.Name.Version, p.wanted.Version) }):
		p.needRedo("its pack is not the file that was made")
	case p.plan.Current != nil && !p.wanted.SettingsLost:
		p.set(OutOfDate, fmt.Sprintf("version %s is wanted, and it has %s", p.wanted.Version, p.plan.Current.Name.Version))
	case p.plan.State == OutOfDate:
		p.set(NotStarted, p.plan.Why)
	}
	if p.hasSource() || p.plan.Conversion.Current {
		p.planPack()
	} else if p.plan.State == OutOfDate {
		p.plan.Next = "put its zip among the inputs"
	}
}

func (p *planner) hasWantedOrLaterVersion(f PackFile) bool {
	return pack.CompareVersions(f.Name.Version, p.wanted.Version) >= 0
}

// keepForeign is the plan of a city whose pack was made by other means, and lies among the earlier packs.
func (p *planner) keepForeign(f PackFile) {
	// A city that has a zip is a legacy map, whatever its pack says of itself.
	if f.Err == nil && !f.HasData && p.hasSource() {
		p.block(Broken, hint.New(f.Path+" has no ODbL data, so it can't be published",
			"set a later version for the city, or take its zip out of the inputs if that pack is not made from it"))
		return
	}
	if f.Err != nil {
		p.block(Broken, hint.Wrap(errors.New(causeOf(f.Err)), "correct that pack, or take it out of the earlier packs so that reprise makes one"))
		return
	}
	foreign := unrecorded(f)
	foreign.Inputs, foreign.Warnings = nil, f.Warnings
	p.plan.Current = &foreign
	p.set(Packed, "its pack is "+f.Path)
	if p.source() != "" && f.StatesOtherSource(p.source()) {
		p.warn(f.Path + " was made from another zip; to make a pack of this one, set a later version")
	}
	p.convertIfNeeded()
}

// whatPlayersGet says which version the catalog still offers, despite or beside a withdrawal.
func (p *planner) whatPlayersGet() string {
	for _, e := range p.published.Entries {
		switch newestGame := p.published.Entries[0].GameMin; {
		case !e.IsOffered():
		case p.wanted.Withdrawn.Has(e.Entry):
			return fmt.Sprintf("players are still offered %s until the withdrawal is published", e.Version)
		case e.Fits(newestGame) != nil:
			return fmt.Sprintf("players of LifePlay %s get no version, and those of older builds get %s", newestGame, e.Version)
		default:
			return "players get " + e.Version
		}
	}
	return ""
}

func (p *planner) refuseFinal(cause, flags string) {
	p.adviseNextVersion(flags)
	p.block(Broken, hint.New(cause, p.plan.Next))
}

func (p *planner) adviseNextVersion(flags string) {
	latest := p.wanted.Version
	if m := p.newest(func(m Made) bool { return m.Entry != nil }); m != nil && pack.CompareVersions(m.Name.Version, latest) > 0 {
		latest = m.Name.Version
	}
	next := nextVersion(latest)
	for p.wanted.Withdrawn.HasVersion(p.wanted.City, next) {
		next = nextVersion(next)
	}
	p.plan.NextVersion = next
	p.plan.Next = fmt.Sprintf("make the next version with reprise produce --only %s --version %s%s", quoteWord(p.wanted.City), next, flags)
}

// nextVersion adds one to the last number of a version.
func nextVersion(version string) string {
	dot := strings.LastIndex(version, ".") + 1
	n, _ := strconv.Atoi(strings.TrimRightFunc(version[dot:], func(r rune) bool { return r < '0' || r > '9' }))
	return version[:dot] + strconv.Itoa(n+1)
}
