// Citymaps downloads and installs LifePlay's city maps, from a window or from the command line.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

func main() {
	// Cobra would answer a double click with "this is a command line tool".
	cobra.MousetrapHelpText = ""
	os.Exit(cli.Main(newRoot(newTerminal(os.Stdin))))
}

// An app holds what the commands share.
type app struct {
	flags    installer.Options
	terminal terminal
	out      printer

	// Only some commands have these flags.
	accepted  bool   // --accept-licence
	downgrade bool   // --allow-downgrade
	file      string // --file
}

func newRoot(t terminal) *cobra.Command {
	a := &app{terminal: t}
	root := &cobra.Command{
		Use:   "citymaps",
		Short: "Download and install LifePlay's city maps",
		Long: `Download and install LifePlay's city maps. Without a command, citymaps opens its window in your browser.

Nothing is ever deleted: a replaced or uninstalled map goes to Saved/Downloads/_ancien.
The exit code is 0 on success, 1 on a failure and 2 for a wrong call.`,
		Example: `  citymaps
  citymaps install Tokyo --game "D:\Games\LifePlay"`,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.serveWindow(cmd, true) },
		PersistentPreRunE: func(*cobra.Command, []string) error { return a.checkVersionFlags() },
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.flags.Game, "game", "", "the game's `folder`, one inside it, or LifePlay.exe (default: found from this program or the current folder, or as set in the window)")
	flags.StringVar(&a.flags.Index, "index", "", "the only list of cities to read: a catalog.json or an LPCityMaps.json, as a `file` or an https address (default: those in the game and beside this program)")
	flags.StringVar(&a.flags.Saved, "saved", "", "the game's Saved `folder`"+` (default: %LOCALAPPDATA%\LifePlay-Revival\Saved if it exists, else LifePlay\Saved)`)
	flags.StringVar(&a.flags.GameVersion, "game-version", "", "the game's `version`, such as 2026.10.2.2a, if citymaps can't tell it; kept until the game is updated")
	flags.StringVar(&a.flags.EngineVersion, "engine-version", "", "the `version` of Unreal that the game runs on (default: read from the game, else "+pack.EngineVersion+")")
	root.AddCommand(a.listCommand(), a.licenceCommand(), a.downloadCommand(), a.installCommand(), a.updateCommand(),
		a.verifyCommand(), a.repairCommand(), a.uninstallCommand(), a.rollbackCommand(), a.savesCommand(), a.uiCommand())
	return root
}
