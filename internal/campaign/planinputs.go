package campaign

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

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

// isRecipeEdited is false without a record, since the recipe may then be one that older settings gave.
func (p *planner) isRecipeEdited() bool {
	f := p.files.Recipe
	return f.Path != "" && p.record.Convert != nil && len(p.record.Recipes) > 0 && f.Digest != p.record.Recipes[p.wanted.Version]
}

// source returns the hash of the map that the pack is for, or "" if it has not been read yet.
func (p *planner) source() string {
	if !p.hasSource() && p.record.Convert != nil {
		return p.record.Convert.Source.SHA256
	}
	return p.files.Source.SHA256
}

// earlierPack returns the newest of the earlier packs that is older than the wanted version, or nil.
// One that reprise made doesn't count, so that a pack never depends on a chain of our own versions.
func (p *planner) earlierPack() *PackFile {
	i := slices.IndexFunc(p.files.Earlier, func(f PackFile) bool {
		return !p.isNotEarlier(f) && p.newest(func(m Made) bool { return m.SHA256 == f.SHA256 && len(m.Inputs) > 0 }) == nil
	})
	if i < 0 {
		return nil
	}
	return &p.files.Earlier[i]
}

// wantedGame returns the game version that the settings and the earlier pack ask for, or "" if they leave it open.
func (p *planner) wantedGame() string {
	if earlier := p.earlierPack(); earlier != nil {
		return cmp.Or(p.wanted.ForGame, earlier.Name.GameVersion)
	}
	return cmp.Or(p.wanted.ForGame, p.wanted.GameVersion)
}

// inputsOf returns the inputs to record with the pack that a start gives.
func (p *planner) inputsOf(s Start, edited bool) record.Inputs {
	in := p.packInputs()
	if c := p.record.Convert; !p.hasSource() {
		maps.Copy(in, c.Inputs)
	}
	in[record.CookedFrom], in[record.FirstSource] = p.source(), cmp.Or(firstSource(p.record, p.made), p.source())
	in[record.Game], in[record.CookID], in[record.CookVersion] = s.Name.GameVersion, "", ""
	hasClassicLine := s.Base.ClassicLine != ""
	switch earlier := p.earlierPack(); {
	case s.From != nil:
		delete(in, record.CookID)
		delete(in, record.CookVersion)
		maps.Copy(in, s.From.Inputs.Only(record.EarlierPack, record.CookID, record.CookVersion))
	case edited:
		in[record.EarlierPack] = s.Base.SHA256
	default:
		in[record.EarlierPack] = s.Base.SHA256
		hasClassicLine = earlier == nil || pack.CompareVersions(earlier.Name.Version, pack.ClassicVersion) < 0
	}
	if !hasClassicLine {
		delete(in, record.ClassicLine)
	}
	if len(s.EngineSteps) > 0 {
		in[record.CookID], in[record.CookVersion] = p.cookOf(s).ID(), s.Name.Version
	}
	return in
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
