package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// A State is how far a city has come.
type State string

// The states of a city.
const (
	NotStarted     State = "not started"
	Converted      State = "converted"
	OutOfDate      State = "out of date" // its pack is not the one that is wanted now
	Failed         State = "failed"
	Packed         State = "packed"    // its pack is the one that is wanted, and players can't get it yet
	StatePublished State = "published" // players can download that pack
	Withdrawn      State = "withdrawn"
	InGame         State = "base" // it comes with the game, and gets no pack
)

// States are all the states, in the order in which they are counted.
var States = []State{NotStarted, Converted, OutOfDate, Failed, Packed, StatePublished, Withdrawn, InGame}

// A CityPlan says where a city stands, and what a night would do for it.
type CityPlan struct {
	State    State
	Why      string // the reason for the state, or ""
	Next     string // what to do about it, if that is particular to this city
	Warnings []string

	// Current is the pack that the state is about: that of the wanted version, or else the newest. It may be nil.
	Current *Made
	// Changed names the inputs that differ from those of the wanted version's pack.
	Changed []string
	// NextVersion is set if the wanted version can't be made, because it is published or withdrawn. It is the first free one.
	NextVersion string

	Conversion ConversionPlan
	// Convert and Pack are the night's steps. Pack is nil if no pack is to be made.
	Convert bool
	Pack    *PackPlan
	// NeedsRedo is set if the steps would replace a pack or an edited recipe, which takes --redo.
	NeedsRedo bool
	// Obstacle says why the steps can't be done. It is nil if they can.
	Obstacle *Obstacle

	// wantedDigest stands for all that is wanted. A failure is recorded with it.
	wantedDigest string
}

// A ConversionPlan compares a city's conversion with the one that is wanted.
type ConversionPlan struct {
	Inputs  record.Inputs
	Current bool
	// Why is set if there is a conversion on record, and says how it differs.
	Why string
}

// An Obstacle is what keeps a city's steps from being done, as far as is known beforehand.
type Obstacle struct {
	Kind ObstacleKind
	Err  error
}

// An ObstacleKind tells how urgent an obstacle is.
type ObstacleKind int

// The kinds of obstacle.
const (
	Broken      ObstacleKind = iota // something is wrong, and must be corrected
	Waiting                         // the city needs an earlier pack or an engine, which may come later
	Placeholder                     // its map is not a real one
)

// HasWork reports whether a night has anything to do for the city, or to refuse.
func (p CityPlan) HasWork() bool { return p.Convert || p.Pack != nil || p.Obstacle != nil }

// A planner holds the arguments of Plan, and the plan so far.
type planner struct {
	wanted    Wanted
	record    record.City
	published Published
	files     Files
	made      []Made
	plan      CityPlan
}

// Plan compares what is wanted for a city with what was made, and says what is left to do.
// It is a pure function: it reads no file and changes nothing.
func Plan(wanted Wanted, r record.City, published Published, files Files) CityPlan {
	p := planner{wanted: wanted, record: r, published: published, files: files, made: madePacks(r, published, files)}
	p.plan.Conversion = p.planConversion()
	p.plan.Current = p.newest(func(m Made) bool { return m.File != nil || m.IsOffered() })
	p.plan.wantedDigest = safefile.HashBytes(fmt.Appendf(nil, "%v %v", p.packInputs(), wanted.Spec))[:16]
	p.decide()
	p.showFailure()
	return p.plan
}

func (p *planner) decide() {
	w := p.wanted
	switch {
	case w.Withdrawn.HasCity(w.City):
		p.set(Withdrawn, p.whatPlayersGet())
	case p.files.SourceErr != nil:
		p.block(Broken, p.files.SourceErr)
	case w.Err != nil:
		p.block(Broken, w.Err)
	case comesWithTheGame(w.City):
		p.set(InGame, "it comes with the game")
		p.convertIfNeeded()
	case w.ConvertOnly:
		p.decideConversion()
	default:
		p.decidePack()
	}
}

// comesWithTheGame is true for the game's own cities, and for the template that it makes empty maps from.
func comesWithTheGame(city string) bool {
	return slices.ContainsFunc(append([]string{"000Dummy"}, pack.BaseCities...), func(name string) bool { return pack.CityKey(name) == pack.CityKey(city) })
}

func (p *planner) set(state State, why string) { p.plan.State, p.plan.Why = state, why }

// block records an obstacle. A city that only waits keeps its state.
func (p *planner) block(kind ObstacleKind, err error) {
	p.plan.Obstacle = &Obstacle{kind, err}
	cause, next := hint.Split(err)
	p.plan.Next = next
	switch {
	case p.plan.State == OutOfDate:
		p.plan.Why += ", and " + cause
	case kind == Waiting:
		p.plan.Why = cause
	default:
		p.set(Failed, cause)
	}
}

func (p *planner) hasSource() bool { return p.files.Source.File != "" }

func (p *planner) planConversion() ConversionPlan {
	c := ConversionPlan{Inputs: record.Inputs{}}
	switch {
	case p.wanted.Unknown:
	case p.hasSource():
		c.Inputs = record.ConversionInputs(p.wanted.City, p.files.Source, p.wanted.Template)
	default:
		c.Inputs = record.Inputs{record.CollectionURL: p.wanted.CollectionURL, record.Template: record.TextHash(string(p.wanted.Template))}
	}
	if p.record.Convert == nil {
		return c
	}
	switch changed := c.Inputs.Differences(p.record.Convert.Inputs); {
	case len(changed) > 0:
		c.Why = describeChanges(changed)
	case p.files.ConversionIntact:
		c.Current = true
	case p.files.HasConversion:
		c.Why = "its GeoJSON or its ODbL.txt is not the file that was written"
	}
	return c
}

func (p *planner) convertIfNeeded() { p.plan.Convert = p.hasSource() && !p.plan.Conversion.Current }

func (p *planner) decideConversion() {
	p.convertIfNeeded()
	switch c := p.plan.Conversion; {
	case c.Current:
		p.set(Converted, "")
	case c.Why != "":
		p.set(OutOfDate, c.Why)
	default:
		p.set(NotStarted, "")
	}
	if !p.hasSource() && !p.plan.Conversion.Current {
		p.plan.Why = errNoZip.Error()
	}
}

var errNoZip = errors.New("none of the inputs has its zip")

func (p *planner) newest(matches func(Made) bool) *Made {
	i := slices.IndexFunc(p.made, matches)
	if i < 0 {
		return nil
	}
	return &p.made[i]
}

func (p *planner) isWantedVersion(m Made) bool {
	return p.wanted.Unknown || pack.CompareVersions(m.Name.Version, p.wanted.Version) == 0
}

// currentPack returns the pack that stands for the wanted version, or nil. A later version that players have takes its place.
func (p *planner) currentPack() *Made {
	for _, matches := range []func(Made) bool{
		func(m Made) bool {
			return m.IsOffered() && !p.wanted.Unknown && pack.CompareVersions(m.Name.Version, p.wanted.Version) > 0 && !p.wanted.Withdrawn.Has(*m.Entry)
		},
		func(m Made) bool { return p.isWantedVersion(m) && p.published.Final && m.Entry != nil },
		func(m Made) bool { return p.isWantedVersion(m) && m.File != nil },
		func(m Made) bool { return p.isWantedVersion(m) && m.Entry != nil && len(m.Entry.LiveLinks()) > 0 },
	} {
		if m := p.newest(matches); m != nil {
			return m
		}
	}
	return nil
}

func (p *planner) decidePack() {
	current := p.currentPack()
	isLater := current != nil && !p.isWantedVersion(*current)
	if !isLater && p.wanted.Withdrawn.HasVersion(p.wanted.City, p.wanted.Version) {
		p.set(Withdrawn, strings.TrimSuffix(fmt.Sprintf("version %s is withdrawn; %s", p.wanted.Version, p.whatPlayersGet()), "; "))
		p.adviseNextVersion("")
		return
	}
	if current == nil {
		p.decideFirstPack()
		return
	}
	p.plan.Current, p.plan.Changed = current, p.changesSince(*current)
	isFinal := isLater || p.published.Final && current.Entry != nil
	switch {
	case isFinal && p.wanted.Recook:
		p.refuseFinal("a published version can't be cooked again", " --recook")
	case isFinal && current.fault() != "":
		p.refuseFinal("its published pack fails its check: "+current.fault(), " --recook")
	case isFinal && len(p.plan.Changed) > 0:
		p.set(OutOfDate, fmt.Sprintf("%s since version %s was published", describeChanges(p.plan.Changed), current.Name.Version))
		p.adviseNextVersion("")
	case !isFinal && (p.wanted.Recook || p.record.Recook):
		p.set(OutOfDate, "it is to be cooked again")
		p.planPack()
	case current.fault() != "":
		p.block(Broken, hint.New("its pack fails its check: "+current.fault(), recipe.CookAgain(p.wanted.City)))
	case len(p.plan.Changed) > 0:
		p.set(OutOfDate, describeChanges(p.plan.Changed))
		p.plan.NeedsRedo = true
		p.planPack()
	default:
		p.keep(*current)
	}
}

// keep is the plan of a city whose pack is the one that is wanted.
func (p *planner) keep(current Made) {
	p.convertIfNeeded()
	p.plan.Warnings = current.Warnings
	if !p.hasSource() && current.IsLocal {
		p.plan.Warnings = append(slices.Clip(current.Warnings), "its zip was not found, so reprise can't tell whether the zip has changed")
	}
	if cook := p.record.Cook; cook != nil && cook.Engine != "" && cmp.Or(p.wanted.EngineDigest, cook.Engine) != cook.Engine {
		p.plan.Warnings = append(slices.Clip(p.plan.Warnings), "the engine's script has changed since the city was cooked; --recook cooks it again")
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

// decideFirstPack is the plan of a city that has no pack of the wanted version.
func (p *planner) decideFirstPack() {
	if i := slices.IndexFunc(p.files.Earlier, p.isNotEarlier); i >= 0 {
		p.keepForeign(p.files.Earlier[i])
		return
	}
	p.decideConversion()
	wasMade := p.newest(func(m Made) bool { return p.isWantedVersion(m) && m.IsLocal }) != nil
	switch {
	case wasMade && slices.ContainsFunc(p.files.Own, func(f PackFile) bool { return f.Name.Version == p.wanted.Version }):
		p.set(OutOfDate, "its pack is not the file that was made")
		p.plan.NeedsRedo = true
	case p.plan.Current != nil && !p.wanted.Unknown:
		p.set(OutOfDate, fmt.Sprintf("version %s is wanted, and it has %s", p.wanted.Version, p.plan.Current.Name.Version))
	case p.plan.State == OutOfDate:
		p.set(NotStarted, p.plan.Why)
	}
	if p.hasSource() || p.plan.Conversion.Current {
		p.planPack()
	}
}

// isNotEarlier is true for a pack among the earlier ones that has the wanted version, or a later one.
func (p *planner) isNotEarlier(f PackFile) bool {
	return pack.CompareVersions(f.Name.Version, p.wanted.Version) >= 0
}

// keepForeign is the plan of a city whose pack was made by other means, and lies among the earlier packs.
func (p *planner) keepForeign(f PackFile) {
	if f.Err != nil {
		p.block(Broken, hint.Wrap(errors.New(causeOf(f.Err)), "correct that pack, or take it out of the earlier packs so that reprise makes one"))
		return
	}
	foreign := unrecorded(f)
	foreign.Inputs, foreign.Warnings = nil, f.Warnings
	p.plan.Current = &foreign
	p.set(Packed, "its pack is "+f.Path)
	p.convertIfNeeded()
}

// changesSince names the wanted inputs that a pack doesn't have.
func (p *planner) changesSince(m Made) []string {
	wanted := p.packInputs()
	if !m.IsLocal {
		// An edited recipe stays in the folder that ran it.
		delete(wanted, record.Recipe)
	}
	changed := wanted.Differences(m.Inputs)
	for _, name := range p.record.Changed {
		if _, known := wanted[name]; !known && (p.wanted.Unknown || !p.hasSource()) {
			changed = append(changed, name)
		}
	}
	return changed
}

// packInputs returns what the wanted pack is made from, as far as that is known.
func (p *planner) packInputs() record.Inputs {
	w, in := p.wanted, maps.Clone(p.plan.Conversion.Inputs)
	if w.Unknown {
		return in
	}
	if source, known := in[record.Source]; known {
		in[record.CookedFrom] = source
	}
	in[record.EngineVersion], in[record.Recipe] = majorAndMinor(w.EngineVersion), ""
	if p.isRecipeEdited() {
		in[record.Recipe] = p.files.Recipe.Digest
		return in
	}
	in[record.LicenceText], in[record.InheritedText] = record.TextHash(w.LicenceText), record.TextHash(w.InheritedText)
	in[record.ClassicLine] = w.ClassicLine
	if earlier := p.earlierPack(); earlier != nil && earlier.SHA256 != "" {
		in[record.EarlierPack] = earlier.SHA256
	}
	if game := p.wantedGame(); game != "" {
		in[record.Game] = game
	}
	return in
}

// isRecipeEdited is false without a record, since the recipe may then be one that older settings gave.
func (p *planner) isRecipeEdited() bool {
	f := p.files.Recipe
	return f.Path != "" && p.record.Convert != nil && len(p.record.Recipes) > 0 && f.Digest != p.record.Recipes[p.wanted.Version]
}

// whatPlayersGet says which version the catalog still offers, despite or beside a withdrawal.
func (p *planner) whatPlayersGet() string {
	for _, e := range p.published.Entries {
		switch {
		case !e.IsOffered():
		case p.wanted.Withdrawn.Has(e.Entry):
			return fmt.Sprintf("players are still offered %s until the withdrawal is published", e.Version)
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

// showFailure makes a city failed if its last try did, and the same is still wanted.
func (p *planner) showFailure() {
	f := p.record.Failure
	if f == nil || cmp.Or(f.Inputs, p.plan.wantedDigest) != p.plan.wantedDigest || !p.plan.HasWork() || p.plan.State == Failed {
		return
	}
	if f.Step != stepWaiting || p.plan.Obstacle != nil {
		p.plan.State, p.plan.Why, p.plan.Next = Failed, f.Cause, f.Next
	}
}

// nextVersion adds one to the last number of a version.
func nextVersion(version string) string {
	dot := strings.LastIndex(version, ".") + 1
	n, _ := strconv.Atoi(strings.TrimRightFunc(version[dot:], func(r rune) bool { return r < '0' || r > '9' }))
	return version[:dot] + strconv.Itoa(n+1)
}

// majorAndMinor cuts a version of Unreal to the part that matters: 5.8.1 runs what 5.8 cooked.
func majorAndMinor(version string) string {
	parts := strings.Split(version, ".")
	return strings.Join(parts[:min(len(parts), 2)], ".")
}

// inputWords holds how messages call the inputs that aren't keys of the settings.
var inputWords = map[string]string{
	record.CityName: "its name", record.Zip: "its zip's name", record.Source: "its zip", record.Date: "its date",
	record.EarlierPack: "its earlier pack", record.Game: "its game version", record.Recipe: "its recipe", record.CookedFrom: "its zip",
}

// describeChanges returns a sentence such as "its zip and licence-text have changed".
func describeChanges(names []string) string {
	var words []string
	for _, name := range names {
		word, hasWords := inputWords[name]
		if !hasWords {
			word = name
		}
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	if len(words) == 1 {
		return words[0] + " has changed"
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1] + " have changed"
}

func causeOf(err error) string {
	cause, _ := hint.Split(err)
	return cause
}
