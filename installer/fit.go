package installer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// checkFit says why the game won't load a pack that is, or once was, installed. The hash is that of its zip, if known.
func (v *view) checkFit(zipSHA256 string, m pack.Manifest) error {
	if err := m.Fits(v.game.Engine, v.game.Version); err != nil {
		return err
	}
	if e, listed := v.byHash[strings.ToLower(zipSHA256)]; listed {
		return v.checkRange(e.Entry)
	}
	if m.GameVersion == "" {
		return nil
	}
	// An LPCityMaps.json lists only each city's newest pack. An earlier one has the range of
	// the listed packs that were made for the same game, or else the range that packs get by default.
	gameMax, listed := v.gameMaxByMin[m.GameVersion]
	if !listed {
		gameMax = catalog.DefaultGameMax(m.GameVersion)
	}
	return v.checkRange(catalog.Entry{GameMax: gameMax})
}

func (v *view) checkRange(e catalog.Entry) error {
	if err := e.Fits(v.game.Version); err != nil {
		return cause.Tag(cause.OtherGame, fmt.Errorf("it %w", err))
	}
	return nil
}

// checkOptions returns what a pack must fit to be installed, repaired or rolled back in this game.
// The GeoJSON is skipped because it was parsed before it was published, and the game doesn't read it.
func (v *view) checkOptions() pack.CheckOptions {
	return pack.CheckOptions{Unreal: v.game.Engine, GameFormat: v.game.format, GameVersion: v.game.Version, SkipGeoJSON: true}
}

// viewForPosing looks at the game and the lists again. It fails if no pack may be put in the game now.
func (in *Installer) viewForPosing() (*view, error) {
	if err := cmp.Or(in.CheckPackaged(), in.CheckLinks()); err != nil {
		return nil, err
	}
	in.Refresh()
	v := in.view.Load()
	if v.game.Version == "" {
		return nil, ErrUnknownVersion
	}
	return v, nil
}
