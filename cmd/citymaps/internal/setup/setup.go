// Package setup remembers what the player has told the window: where the game and the index are.
package setup

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
)

const format = 1

// A Setup is the stored file.
type Setup struct {
	Format      int    `json:"format"`
	Game        string `json:"game"`
	Index       string `json:"index,omitempty"` // read as well as those that are found
	GameVersion string `json:"game_version,omitempty"`
	// Confirmed tells that the player chose Game although it had none of a game's marks.
	Confirmed bool `json:"confirmed,omitempty"`
	// InsteadOf is the game near the program that the player turned down for Game.
	InsteadOf string `json:"instead_of,omitempty"`
	// NoLiveIndex keeps citymaps from asking a bundle's host for the newest list. It holds for every game.
	NoLiveIndex bool `json:"no_live_index,omitempty"`
}

// Path returns the user's file, or "" if the system gives them no folder for settings.
func Path() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "LifePlay-Revival", "citymaps.json")
}

// Save stores s at path. An empty path stores nothing.
func Save(path string, s Setup) error {
	if path == "" {
		return nil
	}
	s.Format = format
	s.InsteadOf, _, _ = installer.FindGame("")
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return jsonfile.Write(path, s)
}

// UsesLiveIndex reports whether the live index may be asked for. A file that can't be read may
// hold a refusal, and so counts as one.
func UsesLiveIndex(path string) bool {
	s, err := jsonfile.Read[Setup](path, format)
	return path == "" || errors.Is(err, fs.ErrNotExist) || err == nil && !s.NoLiveIndex
}

// Recall completes opts from the file at path, and returns the Setup if it was used. It is not used
// if opts names a game, or if the program now lies in another game, which is then the one that is meant.
func Recall(path string, opts *installer.Options) (Setup, error) {
	if path == "" || opts.Game != "" {
		return Setup{}, nil
	}
	s, err := jsonfile.Read[Setup](path, format)
	if errors.Is(err, fs.ErrNotExist) {
		return Setup{}, nil
	} else if err != nil {
		return Setup{}, err
	}
	if nearby, marked, _ := installer.FindGame(""); marked && nearby != s.Game {
		if _, _, err := installer.FindGame(s.Game); err != nil || nearby != s.InsteadOf {
			return Setup{}, nil //nolint:nilerr // a game that is gone gives way to the one nearby
		}
	}
	opts.Game, opts.ExtraIndex, opts.GameVersion = s.Game, s.Index, cmp.Or(opts.GameVersion, s.GameVersion)
	return s, nil
}
