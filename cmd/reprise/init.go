package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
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
	flags := optionFlags(cmd, options.Of(func(o *options.Option) bool { return o.Scope != options.Once && o != options.Inputs })...)
	for _, o := range []*options.Option{options.Redo, options.Recook, options.SameLinks} {
		refuse := checked{set: func(string) error { return errors.New("it is for one run, and can't be a setting") }}
		f := cmd.Flags().VarPF(refuse, o.Name, "", "")
		f.NoOptDefVal, f.Hidden = "true", true
	}
	cmd.RunE = func(_ *cobra.Command, inputs []string) error {
		path = cmp.Or(path, settings.FileName)
		if len(inputs) > 0 {
			flags.Set(options.Inputs, inputs...)
		}
		text, err := settings.Encode(path, flags)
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
