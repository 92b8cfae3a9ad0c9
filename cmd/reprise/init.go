package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func initCommand() *cobra.Command {
	var c console
	path := settings.FileName
	cmd := &cobra.Command{
		Use:   "init [INPUT...]",
		Short: "Write " + settings.FileName + ", which says what to make",
		Long: "Write " + settings.FileName + ` from the inputs and the flags, and from the maps, packs and lists that lie beside it.
It never overwrites one. Each key of the settings is a flag: see 'reprise help settings'.`,
		Example: "  reprise init\n  reprise init \"NEW Maps\" -o night --packs old-packs --sources sources.md",
	}
	flags := keyFlags(cmd, settings.Output, settings.Packs, settings.Sources, settings.CollectionURL, settings.Licences, settings.Places, settings.To, settings.DryRun)
	for _, k := range settings.Keys {
		if cmd.Flag(k.Name) == nil && !k.IsFlagOnly() && k != settings.Inputs && k != settings.Date {
			flags.Define(cmd.Flags(), k)
			cmd.Flag(k.Name).Hidden = true
		}
	}
	cmd.Flags().Var(nonEmpty("FILE", &path), "config", "the file to write")
	cmd.RunE = func(_ *cobra.Command, inputs []string) error {
		setArguments(flags, settings.Inputs, inputs)
		c.dryRun = flags.Text(settings.DryRun) == "true"
		delete(flags, settings.DryRun)
		if safefile.Exists(path) {
			return hint.Wrap(fmt.Errorf("%s exists, and is left as it is", path), "edit it, or name another file with --config")
		}
		file := settings.Init(path, flags)
		if !c.dryRun {
			if err := file.Save(); err != nil {
				return err
			}
		}
		c.result(strings.Split(strings.TrimSuffix(file.Text(), "\n"), "\n"))
		return c.finish(c.wrote()+path+"; read it, and then try 'reprise produce --limit 5 --dry-run'", nil)
	}
	return cmd
}
