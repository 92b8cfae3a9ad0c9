package migrate

import (
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/odbl"
)

// sharedSettings returns the keys that a repository's packs were made with, and the texts that they name.
func sharedSettings(c *catalog.Catalog) (keys map[string]string, texts map[string][]byte) {
	keys, texts = map[string]string{}, map[string][]byte{}
	textValue := func(k *settings.Key, text, builtIn string) string {
		if text == "" || sameWords(text, builtIn) {
			return ""
		}
		data := []byte(text + "\n")
		texts[settings.TextPath(safefile.HashBytes(data))] = data
		return settings.TextValue(k.Name+".txt", data)
	}
	share := func(k *settings.Key, top string, byCity map[string]string) {
		if top != "" {
			keys[k.Name] = top
		}
		for city, value := range byCity {
			if value != top {
				keys["city."+city+"."+k.Name] = value
			}
		}
	}
	versions, games, licences, paragraphs := map[string]string{}, map[string]string{}, map[string]string{}, map[string]string{}
	var earlierGames, ownGames []string
	for _, entries := range c.ByCity() {
		switch e := *entries[0]; {
		case e.Check() != nil || e.GameMin == "":
		case pack.CompareVersions(e.Version, pack.DataVersion) < 0:
			earlierGames = append(earlierGames, e.GameMin)
		default:
			ownGames = append(ownGames, e.GameMin)
			versions[e.City] = unlessDefault(e.Version, settings.DefaultVersion)
			games[e.City] = e.GameMin
			paragraphs[e.City] = textValue(settings.InheritedText, paragraphOf(c, e), odbl.InheritedMap)
			if terms, known := c.TermsOf(e); known {
				licences[e.City] = textValue(settings.LicenceText, settings.NormalizeText(terms), odbl.PackLicence)
			}
		}
	}
	limits := gameMaxByCity(c)
	for k, byCity := range map[*settings.Key]map[string]string{
		settings.Version: versions, settings.LicenceText: licences, settings.InheritedText: paragraphs, settings.GameMax: limits,
	} {
		share(k, commonValue(byCity), byCity)
	}
	// An entry doesn't say whether it was cooked for another game than its earlier pack. The earlier packs
	// that are still published show which game needs no key. Without any, every city keeps the game that it has.
	if len(earlierGames) > 0 {
		oldest := slices.MinFunc(earlierGames, pack.CompareVersions)
		for city, game := range games {
			games[city] = unlessDefault(game, oldest)
		}
		share(settings.ForGame, commonValue(games), games)
	} else if len(ownGames) > 0 {
		share(settings.ForGame, slices.MinFunc(ownGames, pack.CompareVersions), games)
	}
	return keys, texts
}

// paragraphOf returns the title of an entry's licence for the inherited map, which is the paragraph of its credits.
func paragraphOf(c *catalog.Catalog, e catalog.Entry) string {
	for _, key := range e.Licences {
		if l, defined := c.Licence(key); defined && strings.HasPrefix(key, odbl.IndexLicences(true)[1].Key) {
			return l.Title
		}
	}
	return ""
}
