package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/settings"
)

func initCommand() *cobra.Command {
	var c console
	var path string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "init [INPUT...]",
		Short: "Write " + settings.FileName + ", so that produce needs no flags",
		Long: "Write " + settings.FileName + ` from the inputs and flags given, which are those of produce, and from
the maps, packs and lists that lie beside it. It never overwrites one.`,
		Example: `  reprise init
  reprise init "NEW Maps" -o night --packs old-packs --engine pwsh --engine-arg -File --engine-arg cook.ps1`,
	}
	cmd.Flags().Var(nonEmpty("FILE", &path), "config", "the file to write (default: "+settings.FileName+")")
	dryRunFlag(cmd, &dryRun, "print the file, and write nothing")
	draft := settings.NewDraft(produceCommand().Flags(), cmd.Flags())
	cmd.RunE = func(_ *cobra.Command, inputs []string) error {
		path = cmp.Or(path, settings.FileName)
		text, err := draft.Encode(path, inputs)
		if err == nil {
			err = settings.Write(path, text, dryRun)
		}
		if err != nil {
			return err
		}
		c.result(strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"))
		return c.finish(wrote(dryRun)+path+"; check it, then try 'reprise produce --dry-run'", nil)
	}
	return cmd
}
