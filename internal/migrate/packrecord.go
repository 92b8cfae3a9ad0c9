package migrate

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

// packRecord returns the entry of a pack in its city's record, with the inputs that it was made from.
func (v *version) packRecord(p oldPack, city record.City, wanted settings.Spec) record.Pack {
	made := record.Pack{
		Zip: path.Base(p.Path), SHA256: p.SHA256, Bytes: p.Bytes, Files: p.Files,
		Posed: recipe.Size{Plain: p.PlainBytes, Compressed: p.CompressedBytes},
		// This warning of earlier releases is dropped, since the plan now makes such a pack out of date.
		Warnings: slices.DeleteFunc(slices.Clone(p.Warnings), func(text string) bool { return strings.Contains(text, "its cooked map may be the old one") }),
		Inputs:   v.cookInputs(p),
	}
	in, words := made.Inputs, v.wordingOf(p)
	if v.isFromRecipe(p) {
		maps.Copy(in, v.conversionInputs(city.Convert))
	} else if cited := p.texts.Source; cited.SHA256 != "" {
		maps.Copy(in, record.ConversionInputs("", cited, nil).Only(record.SourceName, record.Source, record.Collection, record.Date))
	}
	name, _ := pack.ParseName(made.Zip)
	// The same paragraph may have other line ends, dashes or empty lines in a recipe than in its file.
	for _, spelling := range []string{odbl.InheritedMap, wanted.InheritedText} {
		if sameWords(words.paragraph, spelling) {
			words.paragraph = spelling
		}
	}
	if words.paragraph != odbl.InheritedMap {
		made.Paragraph = words.paragraph
	}
	for input, value := range map[string]string{
		record.Game: name.GameVersion, record.EngineVersion: majorAndMinor(cmp.Or(p.EngineVersion, v.unreal())), record.FirstSource: city.FirstSource,
		record.LicenceText: record.TextHash(words.licence), record.InheritedText: record.TextHash(words.paragraph), record.ClassicLine: words.classic,
	} {
		if value != "" {
			in[input] = value
		}
	}
	// Only an edited or replaced recipe is an input. Its digest makes the pack out of date under any other recipe.
	in[record.Recipe] = p.Recipe
	if p.Recipe == v.builtDigest() {
		in[record.Recipe] = ""
	}
	return made
}

// conversionInputs returns the inputs of the conversion whose files the recipe poses.
func (v *version) conversionInputs(now *record.Convert) record.Inputs {
	in := record.ConversionInputs(v.recipe.City(), v.recipe.Source(), nil)
	delete(in, record.Template)
	if now == nil || now.Source != v.recipe.Source() {
		return in
	}
	if pinned := v.recipe.Pins()[now.Notice.Path(v.dir)]; pinned != "" && pinned != now.Notice.SHA256 {
		in[record.Template] = unknown
		return in
	}
	maps.Copy(in, now.Inputs.Only(record.Template))
	return in
}

// cookInputs returns the inputs that say where a pack's cooked files come from, as far as that is known.
func (v *version) cookInputs(p oldPack) record.Inputs {
	in := record.Inputs{}
	if !v.isFromRecipe(p) && !v.isCookedAsRecipeAsks(p) {
		if source := cmp.Or(v.build(p.Recipe).MapSource, p.texts.Source.SHA256); source != "" {
			in[record.CookedFrom] = source
		}
		return in
	}
	source := v.recipe.Source().SHA256
	_, base := v.recipe.Base()
	switch {
	case v.parent != nil:
		in = v.parent.cookInputs(*v.parent.pack(base))
	case pack.CompareVersions(v.base.Version, pack.DataVersion) < 0:
		in[record.EarlierPack], in[record.CookID], in[record.CookVersion] = base, "", ""
	}
	switch {
	case v.cooksFromSource():
		in[record.CookedFrom] = source
	case v.baseTexts.StatesOtherSource(source):
		in[record.CookedFrom] = v.baseTexts.SourceHashes[0]
	default:
		in[record.CookedFrom] = cmp.Or(v.build(p.Recipe).MapSource, in[record.CookedFrom], source)
	}
	if len(v.recipe.EngineSteps()) > 0 {
		in[record.CookID], in[record.CookVersion] = v.cook().ID(), v.number
	}
	return in
}

// cookRecord returns the record of the cook that made a pack, or nil if the engine didn't run for it.
func (v *version) cookRecord(p oldPack, in record.Inputs) *record.Cook {
	if in[record.CookVersion] != v.number {
		return nil
	}
	return &record.Cook{
		Inputs:     in.Only(record.Source, record.EarlierPack, record.Game, record.EngineVersion),
		Checkpoint: v.cook().Checkpoint(), Engine: p.Cook.Engine,
	}
}
