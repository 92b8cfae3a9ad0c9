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
	"github.com/lifeplay-revival/reprise/internal/safefile"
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

// UsesLiveIndex reports whether the live index may be asked for, which it may unless the file at path says no.
func UsesLiveIndex(path string) bool {
	s, _ := Read(path, installer.Options{})
	return !s.NoLiveIndex
}

// Read returns the Setup at path. It is the zero Setup if there is none, or if opts names a game.
func Read(path string, opts installer.Options) (Setup, error) {
	if path == "" || opts.Game != "" {
		return Setup{}, nil
	}
	s, err := jsonfile.Read[Setup](path, format)
	if errors.Is(err, fs.ErrNotExist) {
		return Setup{}, nil
	} else if err != nil {
		return Setup{}, err
	}
	return s, nil
}

// Apply returns opts, completed from s.
func (s Setup) Apply(opts installer.Options) installer.Options {
	opts.Game, opts.ExtraIndex, opts.GameVersion = cmp.Or(opts.Game, s.Game), cmp.Or(opts.ExtraIndex, s.Index), cmp.Or(opts.GameVersion, s.GameVersion)
	return opts
}

// Exists reports whether the chosen game is still there.
func (s Setup) Exists() bool {
	_, _, err := installer.FindGame(s.Game)
	return err == nil
}

// OtherGame returns the game near the program if it is not the chosen one, unless the player has turned it down for that.
func (s Setup) OtherGame() string {
	nearby, marked, _ := installer.FindGame("")
	if s.Game == "" || !marked || nearby == s.Game || nearby == s.InsteadOf && s.Exists() {
		return ""
	}
	return nearby
}

// LacksIndex reports whether no index is named and none lies beside the program, as when that is started from inside its zip.
func LacksIndex(opts installer.Options) bool {
	program, err := os.Executable()
	return opts.Index == "" && opts.ExtraIndex == "" && err == nil && !safefile.Exists(filepath.Join(filepath.Dir(program), installer.IndexName))
}
