package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

func (a *app) addAcceptFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.accepted, "accept-licence", false, "accept the map's licences without being asked; needed without a terminal")
}

// addFileFlag adds --file to a command that takes the names of cities.
func (a *app) addFileFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.file, "file", "", "use this `zip` instead of downloading")
	cmd.PreRunE = func(_ *cobra.Command, names []string) error {
		if a.file != "" && len(names) != 1 {
			return hint.New("--file is the zip of one city", "name that one city")
		}
		return nil
	}
}

func (a *app) checkFileFlag() error {
	if a.file == "" {
		return nil
	}
	info, err := os.Stat(a.file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return hint.Wrap(fmt.Errorf("file not found: %s", a.file), "check the path after --file")
	case err == nil && info.IsDir():
		return hint.Wrap(fmt.Errorf("%s is a folder", a.file), "give the zip itself")
	}
	return err
}

func (a *app) checkVersionFlags() error {
	if err := installer.CheckGameVersion(a.flags.GameVersion); err != nil && a.flags.GameVersion != "" {
		return fmt.Errorf("--game-version: %w", err)
	}
	if err := pack.CheckVersion(a.flags.EngineVersion); err != nil && a.flags.EngineVersion != "" {
		return fmt.Errorf("--engine-version: %w", err)
	}
	return nil
}
