package installer

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/installer/internal/gamelog"
	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/installer/internal/pose"
)

// These errors of [Open] tell which of its Options the player must give.
var (
	ErrNoGame  = layout.ErrNoGame
	ErrNoIndex = errors.New("the index " + IndexName + " was not found")
)

// Options tells [Open] where things are. Every field has a default.
type Options struct {
	// Game is LifePlay/, the folder that holds it, a folder inside the game, or LifePlay.exe.
	// By default it is looked for from the program's place, then from the current folder.
	Game string
	// Index is a file or an https URL, and the only index that is read. By default all are read that lie
	// beside the program, in the game's folder, or in its Content/Data or Config, and each city gets its newest entry.
	Index string
	// IndexOptional lets Open go on without a default index, for work on installed cities.
	IndexOptional bool
	// Saved is by default %LOCALAPPDATA%\LifePlay-Revival\Saved where that exists, else LifePlay/Saved.
	Saved string
	// GameVersion is the game's. Without it, no pack is refused for the game's version.
	GameVersion string
	// EngineVersion is the game's, by default DefaultEngineVersion.
	EngineVersion string
	// Transport makes the https requests, by default with the system's roots and proxy.
	Transport http.RoundTripper
	// ExtraIndex is a file or an https URL to read as well as the default indexes.
	ExtraIndex string
}

// An Installer works on one copy of the game. Its methods are safe for concurrent use,
// also from several programs. Its fields tell what Open found, and are only to be read.
type Installer struct {
	GameDir   string // the LifePlay folder
	SavedDir  string
	IndexPath string // the first of IndexPaths; empty if there is no index
	Recovered bool   // Open finished or undid a change that had been interrupted

	gameVersion, engineVersion string
	unmarked                   string // the warning for a folder without a game's marks

	sources *sources
	game    *pose.Game
	store   *fetch.Store
	log     gamelog.Log
}

// Open finds the game, settles any change that a crash interrupted, and reads the indexes.
func Open(ctx context.Context, opts Options) (*Installer, error) {
	engine := cmp.Or(opts.EngineVersion, DefaultEngineVersion)
	if err := cmp.Or(CheckVersion(cmp.Or(opts.GameVersion, "0")), CheckVersion(engine)); err != nil {
		return nil, err
	}
	folders, err := layout.Find(opts.Game, opts.Saved)
	if err != nil {
		return nil, err
	}
	downloads := filepath.Join(folders.Saved, "Downloads")
	log := gamelog.Log(filepath.Join(folders.Saved, "Logs", "CityMaps.log"))
	in := &Installer{
		GameDir: folders.Game, SavedDir: folders.Saved,
		gameVersion: opts.GameVersion, engineVersion: engine,
		game:     pose.NewGame(folders.Game, downloads),
		store:    fetch.NewStore(downloads, opts.Transport, log),
		log:      log,
		sources:  &sources{opts: opts},
		unmarked: unmarkedWarning(folders),
	}
	in.Recovered, err = in.game.Recover(ctx)
	if err != nil {
		return nil, in.explain(err)
	}
	in.sources.reading, err = in.readIndexes(ctx)
	if err != nil {
		return nil, err
	}
	if paths := in.IndexPaths(); len(paths) > 0 {
		in.IndexPath = paths[0]
	}
	return in, nil
}

// FindGame returns the LifePlay folder that [Open] would use for Options.Game, and whether it has the marks of a game.
func FindGame(game string) (dir string, marked bool, err error) {
	folders, err := layout.Find(game, "")
	return folders.Game, err == nil && !folders.Unmarked, err
}

func unmarkedWarning(f layout.Folders) string {
	if !f.Unmarked {
		return ""
	}
	return f.Game + " doesn't look like the game: it has no Binaries or Content/Paks folder, and no LifePlay.exe beside it"
}
