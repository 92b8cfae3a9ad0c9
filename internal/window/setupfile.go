package window

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
)

const setupFormat = 1

// A Setup is the content of citymaps.json: what the player has told the Set-up form. The commands use it too.
type Setup struct {
	Format int    `json:"format"`
	Game   string `json:"game"`
	Index  string `json:"index,omitempty"` // a list to read as well as those that are found
	// GameVersion was written by earlier releases. [Setup.Open] moves it into the game.
	GameVersion string `json:"game_version,omitempty"`
	// Confirmed is true if the player chose Game although it has none of a game's marks.
	Confirmed bool `json:"confirmed,omitempty"`
	// InsteadOf is the game near the program that the player turned down for Game.
	InsteadOf string `json:"instead_of,omitempty"`
	// NoLiveIndex keeps citymaps from asking a bundle's host for the latest list. It holds for every game.
	NoLiveIndex bool `json:"no_live_index,omitempty"`

	path string
}

// SetupPath returns the path of the user's citymaps.json, or "" if the system gives them no folder for settings.
func SetupPath() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "LifePlay-Revival", "citymaps.json")
}

// ReadSetup returns the Setup at path, or an empty one if there is none. A file that can't be read
// may have turned the live list off, so it counts as having done so, and there is a warning.
func ReadSetup(path string) (Setup, []installer.Warning) {
	s, err := jsonfile.Read[Setup](path, setupFormat)
	switch {
	case path == "" || errors.Is(err, fs.ErrNotExist):
		return Setup{path: path}, nil
	case err != nil:
		return Setup{path: path, NoLiveIndex: true}, []installer.Warning{{
			Text:   "Your set-up can't be read, so citymaps doesn't look for new cities. To turn that on again, use Set-up in the window.",
			Detail: err.Error(),
		}}
	}
	s.path = path
	return s, nil
}

func (s Setup) save() error {
	if s.path == "" {
		return nil
	}
	s.Format = setupFormat
	if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
		return err
	}
	return jsonfile.Write(s.path, s)
}

// Apply returns the flags with the set-up's game and list, unless they name a game themselves.
func (s Setup) Apply(flags installer.Options) installer.Options {
	if flags.Game == "" {
		flags.Game, flags.ExtraIndex = s.Game, s.Index
	}
	return flags
}

func (s Setup) gameExists() bool {
	dir, _ := installer.FindGame(s.Game)
	return dir != ""
}

// OtherGame returns the game near the program if it is not the chosen one, and the player hasn't turned it down.
func (s Setup) OtherGame() string {
	nearby, err := installer.FindGame("")
	if err != nil || s.Game == "" || nearby == s.Game || nearby == s.InsteadOf && s.gameExists() {
		return ""
	}
	return nearby
}

// Open is installer.Open, and also moves the game version of an earlier release's set-up into its game.
func (s Setup) Open(ctx context.Context, opts installer.Options) (*installer.Installer, error) {
	in, err := installer.Open(ctx, opts)
	if err != nil || s.GameVersion == "" || s.Game == "" {
		return in, err
	}
	if chosen, _ := installer.FindGame(s.Game); chosen != in.GameDir {
		return in, nil
	}
	// If either step fails, the player is only asked for the version.
	if game := in.Game(); game.Version == "" && game.Previous == "" && !s.isOlderThanBuild(in.GameDir) {
		_ = in.SetGameVersion(s.GameVersion)
	}
	s.GameVersion = ""
	_ = s.save()
	return in, nil
}

// isOlderThanBuild reports whether the game's files were made after the set-up was saved.
func (s Setup) isOlderThanBuild(gameDir string) bool {
	saved, err := os.Stat(s.path)
	return err != nil || slices.ContainsFunc(catalog.BuildFiles(gameDir), func(path string) bool {
		built, err := os.Stat(path)
		return err != nil || built.ModTime().After(saved.ModTime())
	})
}
