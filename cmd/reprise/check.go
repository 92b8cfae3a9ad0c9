package main

import (
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/packfacts"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/recipe"
)

func checkCommand() *cobra.Command {
	var c console
	flags := options.Values{}
	cmd := &cobra.Command{
		Use:     "check PACK.zip...",
		Short:   "Verify packs, pose each into a scratch game, and read its cooked files and its GeoJSON",
		Example: `  reprise check packs\*.zip`,
		Args:    needs("at least one pack's zip"),
		RunE: func(cmd *cobra.Command, args []string) error {
			paths := cli.ExpandWildcards(args)
			var unread []string
			for _, path := range paths {
				checked, err := recipe.Check(cmd.Context(), path, recipe.CheckOptions{EngineVersion: flags.Text(options.EngineVersion)})
				if cmd.Context().Err() != nil {
					return cmd.Context().Err()
				}
				c.end(filepath.Base(path), checkedBlock(path, checked, err), err)
				if slices.ContainsFunc(checked.Warnings(), packfacts.IsUnread) {
					unread = append(unread, filepath.Base(path))
				}
			}
			for _, note := range packfacts.UnreadNotes(unread) {
				c.note(note)
			}
			return c.finish(cli.Count(len(paths)-len(c.failed), "pack is", "packs are")+" sound", nil)
		},
	}
	flags.AddFlags(cmd.Flags(), options.EngineVersion)
	readOnly(cmd)
	return cmd
}

func checkedBlock(path string, checked recipe.Checked, err error) (lines block) {
	if err != nil {
		return block{"PACK " + path}
	}
	lines.addPack(checked.Pack)
	switch {
	case slices.Contains(checked.Warnings(), mount.UncountedWarning):
		lines.add("OK it installs")
	case checked.Totals == nil:
		lines.add("OK it installs; it need not ship a GeoJSON")
	default:
		lines.add("TOTAUX "+checked.Totals.String(), "OK it installs, and its GeoJSON matches its TOTAUX")
	}
	return lines
}
