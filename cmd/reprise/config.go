package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// withSettings returns flags with the settings that --config names, or else those of the current folder, if any.
func withSettings(cmd *cobra.Command, flags options.Values) (options.Call, error) {
	path := flags.Text(options.Config)
	if path == "" && !safefile.Exists(settings.FileName) {
		// Notepad adds this extension, and Explorer hides it.
		if saved := settings.FileName + ".txt"; safefile.Exists(saved) {
			cmd.PrintErrf("note: %s is not read; rename it %s\n", saved, settings.FileName)
		}
		return options.Call{Flags: flags}, nil
	}
	path = cmp.Or(path, settings.FileName)
	values, err := settings.Read(path)
	if err == nil {
		cmd.PrintErrln(cli.Line("settings: " + path))
	}
	return options.Call{Flags: flags, Settings: expandWildcards(values)}, err
}

const defaultFolderHelp = "DIR is by default the output of reprise.toml, else the current folder."

// folderOf returns the folder of produce that a command is about: its argument, else the settings' output, else the current one.
func folderOf(call options.Call, args []string) string {
	return cmp.Or(append(args, call.Settings.Text(options.Output), ".")...)
}

// mapsOf returns the options of locate or export. Without an argument, they go by the settings, and by their work folder.
func mapsOf(cmd *cobra.Command, flags options.Values, args []string, work *string) (given options.Values, err error) {
	call := options.Call{Flags: withInputs(flags, args)}
	if len(args) == 0 {
		if call, err = withSettings(cmd, flags); err != nil {
			return nil, err
		}
	}
	if call.Settings.Has(options.Output) && *work == "" {
		*work = records.ProducedBy(call.Settings).Work
	}
	given = call.Given()
	return given, needs(anInput)(cmd, given.List(options.Inputs))
}

// findMaps plans the cities that given names, and takes no pack or output for one.
func findMaps(ctx context.Context, given options.Values) (*convert.Plan, error) {
	plan, err := convert.FindPlan(ctx, given.List(options.Inputs), convert.FindOptions{Skip: slices.Concat(given.List(options.Output), given.List(options.Packs))})
	if err == nil {
		plan.Only(given.List(options.Only))
	}
	return plan, err
}

func oneFolderAtMost(_ *cobra.Command, args []string) error {
	if len(args) > 1 {
		return hint.Wrap(errors.New("give one DIR at most"), "quote a path that has spaces")
	}
	return nil
}
