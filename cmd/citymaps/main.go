// Citymaps downloads and installs LifePlay's city maps, from a window or from the command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/setup"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

const jsonFormat = 1

func main() {
	// Cobra would answer a double click with "this is a command line tool".
	cobra.MousetrapHelpText = ""
	os.Exit(cli.Main(newRoot()))
}

// An app holds the flags that every command takes.
type app struct {
	options installer.Options
}

func newRoot() *cobra.Command {
	a := new(app)
	root := &cobra.Command{
		Use:   "citymaps",
		Short: "Download and install LifePlay's city maps",
		Long: `Download and install LifePlay's city maps. Without a command, citymaps opens its window in your browser.

Nothing is ever deleted: a replaced or uninstalled map goes to Saved/Downloads/_ancien.
The exit code is 0 on success, 1 on a failure and 2 for a wrong call.`,
		Example: `  citymaps
  citymaps install Tokyo --game "D:\Games\LifePlay"`,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.serveWindow(cmd, true) },
		PersistentPreRunE: func(*cobra.Command, []string) error { return a.checkVersions() },
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.options.Game, "game", "", "the game's `folder`, one inside it, or LifePlay.exe (default: found from this program or the current folder, or as set in the window)")
	flags.StringVar(&a.options.Index, "index", "", "the index, a `file` or an https URL (default: every "+installer.IndexName+" in the game or beside this program)")
	flags.StringVar(&a.options.Saved, "saved", "", `the game's Saved `+"`folder`"+` (default: %LOCALAPPDATA%\LifePlay-Revival\Saved if it exists, else LifePlay\Saved)`)
	flags.StringVar(&a.options.GameVersion, "game-version", "", "the game's `version`, such as 2026.10.2.2a, to check that maps fit it")
	flags.StringVar(&a.options.EngineVersion, "engine-version", installer.DefaultEngineVersion, "the `version` of Unreal that the game runs on")
	root.AddCommand(a.listCommand(), a.licenceCommand(), a.downloadCommand(), a.installCommand(), a.updateCommand(),
		a.verifyCommand(), a.uninstallCommand(), a.rollbackCommand(), a.savesCommand(), a.uiCommand())
	return root
}

func (a *app) checkVersions() error {
	if err := installer.CheckVersion(a.options.GameVersion); err != nil && a.options.GameVersion != "" {
		return fmt.Errorf("--game-version: %w", err)
	}
	if err := installer.CheckVersion(a.options.EngineVersion); err != nil {
		return fmt.Errorf("--engine-version: %w", err)
	}
	return nil
}

// recallSetup asks nothing, since scripts run these commands: the game that a command is run in is the one meant.
func (a *app) recallSetup() {
	s, err := setup.Read(setup.Path(), a.options)
	switch nearby := s.OtherGame(); {
	case err != nil:
		warn("the saved set-up was not used: " + err.Error())
	case nearby != "":
		warn(fmt.Sprintf("using the game in %s, not the one chosen in the window, %s; name another with --game", nearby, s.Game))
	case s.Game != "":
		a.options = s.Apply(a.options)
		note("Using the set-up that was saved in the window: " + strings.TrimSpace(s.Game+" "+s.GameVersion))
	}
}

// open opens the game and finds the named cities, so that a typo stops a command before it does anything.
func (a *app) open(cmd *cobra.Command, names ...string) (*installer.Installer, []installer.City, error) {
	a.recallSetup()
	in, err := installer.Open(cmd.Context(), a.options)
	if err != nil {
		return nil, nil, withFlagHint(a.explainLoneProgram(err))
	}
	a.readLiveIndex(cmd.Context(), in)
	warn(strings.Join(in.Warnings(), "\n"))
	if paths := in.IndexPaths(); len(paths) > 1 && !a.options.IndexOptional || cmd.Name() == "list" {
		note("Read " + strings.Join(paths, "\nRead "))
	}
	if in.Recovered {
		note("An interrupted change was found. The game has a whole pack again: the one from before, or the new one.")
	}
	cities := make([]installer.City, len(names))
	for i, name := range names {
		cities[i], err = in.City(name)
		if err != nil {
			return nil, nil, err
		}
	}
	return in, cities, nil
}

// readLiveIndex asks no host for a command that only works on installed cities.
func (a *app) readLiveIndex(ctx context.Context, in *installer.Installer) {
	private := privateapi.Of(in)
	private.Reload(ctx, setup.UsesLiveIndex(setup.Path()))
	if !a.options.IndexOptional {
		ctx, cancel := context.WithTimeout(ctx, privateapi.HostWait)
		defer cancel()
		private.AskHosts(ctx)
	}
}

// explainLoneProgram is for a program that was started from inside its zip, and so finds no game either.
func (a *app) explainLoneProgram(err error) error {
	if errors.Is(err, installer.ErrNoGame) && a.options.Game == "" && setup.LacksIndex(a.options) {
		return fmt.Errorf("%w (if it was started from a zip, extract the whole zip into the game's folder)", err)
	}
	return err
}

func withFlagHint(err error) error {
	switch {
	case errors.Is(err, installer.ErrNoGame):
		return hint.Wrap(err, "name the folder that holds LifePlay with --game")
	case errors.Is(err, installer.ErrNoIndex):
		return hint.Wrap(err, "extract the whole zip that this program came in, or name the index with --index")
	}
	return err
}

func (a *app) noteUncheckedVersion() {
	if a.options.GameVersion == "" {
		note("The game's version is unknown, so compatibility was not checked; give it with --game-version.")
	}
}
