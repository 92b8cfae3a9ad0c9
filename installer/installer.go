package installer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/installer/internal/gamelog"
	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// These errors of [Open] tell which of its Options the player must give.
var (
	ErrNoGame  = layout.ErrNoGame
	ErrNoIndex = errors.New("the index " + IndexName + " was not found")
)

// Options tells [Open] where things are. Every field has a default.
type Options struct {
	// Game is the folder that holds LifePlay/, or LifePlay/ itself. By default it is
	// looked for from the program's place, then from the current folder.
	Game string
	// Index is a file or an https URL. By default it is in the game's Content/Data or
	// Config, or else beside the program.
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
}

// An Installer works on one copy of the game. Its methods are safe for concurrent use,
// also from several programs. Its fields tell what Open found, and are only to be read.
type Installer struct {
	GameDir   string // the LifePlay folder
	SavedDir  string
	IndexPath string // a file or a URL; empty if there is no index
	Recovered bool   // Open finished or undid a change that had been interrupted

	gameVersion, engineVersion string

	index *Index
	game  *pose.Game
	store *fetch.Store
	log   gamelog.Log
}

// Open finds the game, settles any change that a crash interrupted, and reads the index.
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
		game:  pose.NewGame(folders.Game, downloads),
		store: fetch.NewStore(downloads, opts.Transport, log),
		log:   log,
	}
	if in.Recovered, err = in.game.Recover(ctx); err != nil {
		return nil, in.explain(err)
	}
	if err := in.loadIndex(ctx, opts.Index); err != nil {
		if !opts.IndexOptional || opts.Index != "" {
			return nil, err
		}
		in.index, in.IndexPath = new(Index), ""
	}
	return in, nil
}

func isURL(source string) bool { return strings.Contains(source, "://") }

func (in *Installer) loadIndex(ctx context.Context, source string) (err error) {
	var data []byte
	if isURL(source) {
		in.IndexPath = source
		data, err = in.store.ReadSmall(ctx, source, maxIndexSize)
	} else {
		if in.IndexPath, err = in.findIndex(source); err != nil {
			return err
		}
		data, err = safefile.ReadSmall(in.IndexPath, maxIndexSize)
	}
	if err == nil {
		in.index, err = ParseIndex(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", in.IndexPath, err)
	}
	return nil
}

func (in *Installer) findIndex(named string) (string, error) {
	dirs := []string{filepath.Join(in.GameDir, "Content", "Data"), filepath.Join(in.GameDir, "Config"), layout.ProgramDir()}
	switch {
	case layout.IsDir(named):
		dirs = []string{named}
	case safefile.Exists(named):
		return filepath.Abs(named)
	case named != "":
		return "", fmt.Errorf("%w: there is no file %s", ErrNoIndex, named)
	}
	for _, dir := range dirs {
		if path, found := layout.Child(dir, IndexName); found {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("%w in %s", ErrNoIndex, strings.Join(dirs, " or "))
}
