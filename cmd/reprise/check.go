package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/recipe"
)

func checkCommand() *cobra.Command {
	var c console
	cmd := &cobra.Command{
		Use:     "check PACK.zip...",
		Short:   "Say whether packs are sound, and install each into a scratch game",
		Example: `  reprise check old-packs\*.zip`,
		Args:    needs("at least one pack's zip"),
	}
	flags := keyFlags(cmd, settings.EngineVersion)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths := cli.ExpandWildcards(args)
		for _, path := range paths {
			// A download that was renamed is checked by its content alone.
			name, _ := pack.ParseName(filepath.Base(path))
			checked, err := installer.TryPack(cmd.Context(), path, os.TempDir(), pack.CheckOptions{Name: name, Unreal: flags.Text(settings.EngineVersion)})
			if cmd.Context().Err() != nil {
				return cmd.Context().Err()
			}
			c.end(filepath.Base(path), checkedBlock(path, checked, err), err)
		}
		return c.finish(cli.Count(len(paths)-len(c.failed), "pack is", "packs are")+" sound", nil)
	}
	return cmd
}

func checkedBlock(path string, checked pack.Checked, err error) (lines block) {
	if err != nil {
		return block{"PACK " + path}
	}
	lines.addPack(recipe.Pack{Checked: checked, Path: path})
	switch {
	case checked.Totals != nil:
		lines.add("TOTAUX "+checked.Totals.String(), "OK it installs, and its GeoJSON matches its TOTAUX")
	case checked.Legacy && !checked.HasData:
		lines.add("OK it installs; it has no ODbL data, so reprise will not upload it")
	default:
		lines.add("OK it installs")
	}
	return lines
}
