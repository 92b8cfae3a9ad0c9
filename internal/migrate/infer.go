package migrate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/odbl"
)

// inferOptions returns the options that a city's conversion and its recipes up to a version were made with.
// The value of licence-text or inherited-text is the text itself, and not a path. A default value is left empty.
func (c *city) inferOptions(upTo string) map[*settings.Key]string {
	inferred := map[*settings.Key]string{}
	if old := c.conversion; old != nil {
		inferred[settings.CollectionURL] = old.Options.CollectionURL
		if old.Options.Collection != odbl.InheritedCollection || strings.EqualFold(filepath.Ext(old.Source.File), ".uasset") {
			inferred[settings.Collection] = old.Options.Collection
		}
	}
	var last *version
	for _, v := range c.versions {
		if pack.CompareVersions(v.number, upTo) <= 0 {
			last = v
		}
	}
	if last == nil {
		return inferred
	}
	words := last.wording()
	inferred[settings.LicenceText] = unlessDefault(words.licence, odbl.PackLicence)
	inferred[settings.ClassicLine] = unlessDefault(words.classic, odbl.ClassicLine)
	inferred[settings.EngineVersion] = unlessDefault(last.unreal(), majorAndMinor(pack.EngineVersion))
	if !sameWords(words.paragraph, odbl.InheritedMap) {
		inferred[settings.InheritedText] = words.paragraph
	}
	if last.recipe == nil {
		return inferred
	}
	root, game := last.root(), last.recipe.Pack().GameVersion
	firstGame := cmp.Or(root.base.GameVersion, root.recipe.Pack().GameVersion)
	if base, _ := root.recipe.Base(); base == "" {
		inferred[settings.New] = "true"
		// The key is needed only until the city has a pack, whose name gives the game.
		if len(root.Packs) == 0 {
			inferred[settings.GameVersion] = firstGame
		}
	}
	inferred[settings.ForGame] = unlessDefault(game, firstGame)
	inferred[settings.AllowPlaceholder] = switchValue(last.steps.AllowPlaceholder)
	if last.number == upTo {
		inferred[settings.Bytes] = rangeValue(last.build(last.recipe.Digest()).Bytes)
	}
	return inferred
}

// textsOfMissingFiles returns the wording of each remembered file that is gone, by its path, if a recipe was built from it.
func textsOfMissingFiles(cities []*city) map[string]string {
	texts := map[string]string{}
	for _, c := range cities {
		number := cmp.Or(c.options.text(settings.Version), settings.DefaultVersion)
		i := slices.IndexFunc(c.versions, func(v *version) bool { return v.number == number })
		if i < 0 {
			continue
		}
		words := c.versions[i].wording()
		for k, text := range map[*settings.Key]string{settings.InheritedText: words.paragraph, settings.LicenceText: words.licence} {
			if path := c.options.text(k); path != "" && !safefile.Exists(path) {
				texts[path] = cmp.Or(texts[path], text)
			}
		}
	}
	return texts
}
