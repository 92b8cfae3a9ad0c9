package index

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// DefaultGameMax is the earliest jeu_max that an entry gets unless told.
const DefaultGameMax = "2026.12.99"

// defaultGameMax returns the end of the game's year, and never less than DefaultGameMax or the game itself.
func defaultGameMax(game string) string {
	year, _, _ := strings.Cut(game, ".")
	return slices.MaxFunc([]string{DefaultGameMax, year + ".12.99", game}, pack.CompareVersions)
}

// setGameMax sets e's jeu_max, and fails if that leaves no game for its pack.
func (u *update) setGameMax(e *installer.Entry) error {
	limit := defaultGameMax(e.GameMin)
	// A later limit that the entry was once given stays, unless another is asked for.
	if u.GameMax != "" || pack.CompareVersions(e.GameMax, limit) < 0 {
		e.GameMax = cmp.Or(u.GameMax, limit)
	}
	u.gameMaxes = append(u.gameMaxes, e.GameMax)
	if pack.CompareVersions(e.GameMin, e.GameMax) <= 0 {
		return nil
	}
	return hint.Wrapf(fmt.Errorf("%s is for LifePlay %s, later than jeu_max %s, so no game could get it", e.Zip, e.GameMin, e.GameMax),
		"give the last build that may get the packs, such as --game-max %s", limit)
}

func (u *update) gameMaxNote() string {
	limits := slices.Compact(slices.SortedFunc(slices.Values(u.gameMaxes), pack.CompareVersions))
	return fmt.Sprintf("jeu_max is %s: later builds of the game will see these packs as unavailable (--game-max sets it)",
		cmp.Or(u.GameMax, strings.Join(limits, " or "), DefaultGameMax))
}
