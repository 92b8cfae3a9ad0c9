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

// shownOptions returns the options that a city's conversion and its recipes up to a version were made with.
// It gives a wording itself, and not its path. It leaves out the defaults.
func (c *city) shownOptions(upTo string) map[*settings.Key]string {
	shown := map[*settings.Key]string{}
	if old := c.conversion; old != nil {
		shown[settings.CollectionURL] = old.Options.CollectionURL
		if old.Options.Collection != odbl.InheritedCollection || strings.EqualFold(filepath.Ext(old.Source.File), ".uasset") {
			shown[settings.Collection] = old.Options.Collection
		}
	}
	var last *version
	for _, v := range c.versions {
		if pack.CompareVersions(v.number, upTo) <= 0 {
			last = v
		}
	}
	if last == nil {
		return shown
	}
	words := last.wording()
	shown[settings.LicenceText] = unlessDefault(words.licence, odbl.PackLicence)
	shown[settings.ClassicLine] = unlessDefault(words.classic, odbl.ClassicLine)
	shown[settings.EngineVersion] = unlessDefault(last.unreal(), majorAndMinor(pack.EngineVersion))
	if !sameWords(words.paragraph, odbl.InheritedMap) {
		shown[settings.InheritedText] = words.paragraph
	}
	if last.recipe == nil {
		return shown
	}
	root, game := last.root(), last.recipe.Pack().GameVersion
	firstGame := cmp.Or(root.base.GameVersion, root.recipe.Pack().GameVersion)
	if base, _ := root.recipe.Base(); base == "" {
		shown[settings.New] = "true"
		// Once the city has a pack, that tells its game.
		if len(root.Packs) == 0 {
			shown[settings.GameVersion] = firstGame
		}
	}
	shown[settings.ForGame] = unlessDefault(game, firstGame)
	shown[settings.AllowPlaceholder] = switchValue(last.steps.AllowPlaceholder)
	if last.number == upTo {
		shown[settings.Bytes] = rangeValue(last.build(last.recipe.Digest()).Bytes)
	}
	return shown
}

func unlessDefault(value, byDefault string) string {
	if value == byDefault {
		return ""
	}
	return value
}

// lostTexts returns the wording of each remembered file that is gone, by its path, if a recipe was built from it.
func lostTexts(cities []*city) map[string]string {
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
