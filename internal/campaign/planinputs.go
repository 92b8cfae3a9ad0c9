package campaign

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// conversionInputs returns those inputs of the wanted conversion that can be read now.
func (p *planner) conversionInputs() record.Inputs {
	switch {
	case p.wanted.SettingsLost:
		return record.Inputs{}
	case p.hasSource():
		return record.ConversionInputs(p.wanted.City, p.files.Source, p.wanted.Template)
	}
	return record.Inputs{record.CollectionURL: p.wanted.CollectionURL, record.Template: record.TextHash(string(p.wanted.Template))}
}

// readableInputs returns those inputs of the wanted pack that can be read now.
func (p *planner) readableInputs() record.Inputs {
	w, in := p.wanted, p.conversionInputs()
	if w.SettingsLost {
		return in
	}
	if source, known := in[record.Source]; known {
		in[record.CookedFrom] = source
	}
	in[record.EngineVersion] = majorAndMinor(w.EngineVersion)
	if p.isRecipeEdited() {
		// The recipe holds the wording, the base and the game.
		in[record.Recipe] = cmp.Or(p.files.Recipe.Digest, "unreadable")
		return in
	}
	in[record.Recipe], in[record.ClassicLine] = "", w.ClassicLine
	in[record.LicenceText], in[record.InheritedText] = record.TextHash(w.LicenceText), record.TextHash(w.InheritedText)
	if earlier := p.earlierPack(); earlier != nil && earlier.SHA256 != "" {
		in[record.EarlierPack] = earlier.SHA256
	}
	if game := p.wantedGame(); game != "" {
		in[record.Game] = game
	}
	return in
}

// wantedInputs returns what the wanted pack is made from. The conversion on record stands in for a zip that is gone.
func (p *planner) wantedInputs() record.Inputs {
	in := record.Inputs{}
	if !p.hasSource() && p.record.Convert != nil {
		maps.Copy(in, p.record.Convert.Inputs)
	}
	maps.Copy(in, p.readableInputs())
	return in
}

// changesSince returns the sorted names of the wanted inputs that a pack doesn't have.
func (p *planner) changesSince(m Made) []string {
	wanted := p.wantedInputs()
	if !m.IsLocal {
		// An edited recipe stays in the folder that ran it.
		delete(wanted, record.Recipe)
	}
	changed := wanted.Differences(m.Inputs)
	if p.hasSource() && !p.wanted.SettingsLost {
		return changed
	}
	// An input that had changed at the last night, and that can't be read now, still counts as changed.
	readable := p.readableInputs()
	for _, name := range p.record.Changed {
		if _, isReadable := readable[name]; !isReadable {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

// isRecipeEdited compares the recipe with the one that reprise wrote. A recipe that is not on record
// counts as unedited, since reprise may have built it from older settings.
func (p *planner) isRecipeEdited() bool {
	built, isKnown := p.record.Recipes[p.wanted.Version]
	return isKnown && p.files.Recipe.Path != "" && p.files.Recipe.Digest != built
}

// source returns the hash of the map that the pack is for, or "" if it has not been read yet.
func (p *planner) source() string {
	if !p.hasSource() && p.record.Convert != nil {
		return p.record.Convert.Source.SHA256
	}
	return p.files.Source.SHA256
}

// unknownSource takes the place of a first source that can't be known any more. No zip is equal to it.
const unknownSource = "unknown"

// firstSource returns the hash of the zip that the city had first, or "" if it has had none.
func (p *planner) firstSource() string {
	// The catalog goes back further than the folder.
	for _, m := range slices.Backward(p.made) {
		if m.Entry != nil {
			return cmp.Or(m.Inputs[record.FirstSource], m.Inputs[record.CookedFrom], p.record.FirstSource)
		}
	}
	if p.record.FirstSource != "" || len(p.record.Packs) > 0 {
		return p.record.FirstSource
	}
	// The record is lost. Only a pack that was never cooked again is sure to name the first zip.
	first := ""
	for _, f := range p.files.Own {
		if f.Err == nil && !f.IsCooked {
			return f.Source.SHA256
		}
		first = unknownSource
	}
	return first
}

// earlierPack returns the newest of the earlier packs that is older than the wanted version, or nil.
// One that reprise made doesn't count, so that a pack never depends on a chain of our own versions.
func (p *planner) earlierPack() *PackFile {
	i := slices.IndexFunc(p.files.Earlier, func(f PackFile) bool {
		return !p.hasWantedOrLaterVersion(f) && p.newest(func(m Made) bool { return m.SHA256 == f.SHA256 && len(m.Inputs) > 0 }) == nil
	})
	if i < 0 {
		return nil
	}
	return &p.files.Earlier[i]
}

// wantedGame returns the game version that the pack must be for, or "" if the city may still take any.
func (p *planner) wantedGame() string {
	if earlier := p.earlierPack(); earlier != nil {
		return cmp.Or(p.wanted.ForGame, earlier.Name.GameVersion)
	}
	packs := p.allPacks()
	if len(packs) == 0 {
		return cmp.Or(p.wanted.ForGame, p.wanted.GameVersion)
	}
	// The oldest pack is for the game that the city started with.
	oldest := packs[len(packs)-1]
	if oldest.Inputs[record.EarlierPack] != "" {
		return cmp.Or(p.wanted.ForGame, oldest.Name.GameVersion)
	}
	return cmp.Or(p.wanted.ForGame, p.wanted.GameVersion, oldest.Name.GameVersion)
}

// inputsToRecord returns the inputs to record with the pack that a start gives.
func (p *planner) inputsToRecord(s Start) record.Inputs {
	in := p.wantedInputs()
	in[record.CookedFrom], in[record.FirstSource] = p.source(), cmp.Or(p.plan.firstSource, p.source())
	in[record.Game] = s.Name.GameVersion

	inherited := record.Inputs{record.EarlierPack: s.Base.SHA256, record.CookID: "", record.CookVersion: ""}
	hasClassicLine := p.addsClassicMap()
	if s.From != nil {
		inherited = s.From.Inputs.Only(record.EarlierPack, record.CookID, record.CookVersion)
		hasClassicLine = s.Base.ClassicLine != ""
	}
	maps.Copy(in, inherited)
	if len(s.EngineSteps) > 0 {
		in[record.CookID], in[record.CookVersion] = p.cookOf(s).ID(), cmp.Or(s.cookVersion, s.Name.Version)
	}
	if !hasClassicLine {
		delete(in, record.ClassicLine)
	}
	return in
}

// addsClassicMap reports whether the classic 3D map is ours to add, because no earlier pack has one.
func (p *planner) addsClassicMap() bool {
	earlier := p.earlierPack()
	return earlier == nil || pack.CompareVersions(earlier.Name.Version, pack.ClassicVersion) < 0
}

// majorAndMinor cuts a version of Unreal to the part that matters: 5.8.1 runs what 5.8 cooked.
func majorAndMinor(version string) string {
	parts := strings.Split(version, ".")
	return strings.Join(parts[:min(len(parts), 2)], ".")
}

// inputWords holds how messages call the inputs that aren't keys of the settings.
var inputWords = map[string]string{
	record.CityName: "its name", record.SourceName: "its zip's name", record.Source: "its zip", record.Date: "its zip's date",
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
