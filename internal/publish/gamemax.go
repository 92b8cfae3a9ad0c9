package publish

import (
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// Games holds a city's keys game-max and for-game. Either may be empty.
type Games struct{ Max, CookedFor string }

// SetGameMax gives each entry the last game version that gets it. It reports each pack that is for a
// later game than its city's game-max, and leaves that pack's range alone.
func SetGameMax(c *catalog.Catalog, gamesOf func(city string) Games) (findings []Finding) {
	newestGame := map[string]string{}
	for _, e := range c.Entries {
		newestGame[e.CityKey()] = laterVersion(newestGame[e.CityKey()], e.GameMin)
	}
	for i := range c.Entries {
		e := &c.Entries[i]
		games := gamesOf(e.City)
		isForOlderGame := e.GameMin != "" && pack.CompareVersions(e.GameMin, laterVersion(newestGame[e.CityKey()], games.CookedFor)) < 0
		switch {
		case games.Max == "":
			e.GameMax = defaultGameMax(*e)
		case pack.CompareVersions(e.GameMin, games.Max) > 0:
			if e.IsOffered() {
				err := fmt.Errorf("%s is for LifePlay %s, which is later than game-max %s, so that key is not applied to it", e.Zip, e.GameMin, games.Max)
				findings = append(findings, Finding{Subject: e.City, Err: hint.Wrapf(err, "set game-max to %s or later, or delete it", e.GameMin), Refused: true})
			}
		case isForOlderGame:
			// The city is cooked again because a later game can't load this pack, so the key must not extend its range.
			e.GameMax = earlierVersion(games.Max, laterVersion(e.GameMax, catalog.DefaultGameMax(e.GameMin)))
		default:
			e.GameMax = games.Max
		}
	}
	return findings
}

// defaultGameMax never narrows the range of a pack that was made by other means, since no setting gave it that range.
func defaultGameMax(e catalog.Entry) string {
	switch {
	case len(e.Inputs) > 0:
		return catalog.DefaultGameMax(e.GameMin)
	case e.GameMax == "":
		return ""
	}
	return laterVersion(e.GameMax, catalog.DefaultGameMax(e.GameMin))
}

func laterVersion(a, b string) string { return slices.MaxFunc([]string{a, b}, pack.CompareVersions) }

func earlierVersion(a, b string) string { return slices.MinFunc([]string{a, b}, pack.CompareVersions) }
