package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// withSettings returns flags with the settings that --config names, or else those of the current folder, if any.
func withSettings(cmd *cobra.Command, flags options.Values) (options.Call, error) {
	path := flags.Text(options.Config)
	if path == "" && !safefile.Exists(settings.FileName) {
		return options.Call{Flags: flags}, nil
	}
	path = cmp.Or(path, settings.FileName)
	values, err := settings.Read(path)
	if err == nil {
		cmd.PrintErrln(cli.Line("settings: " + path))
	}
	return options.Call{Flags: flags, Settings: expandWildcards(values)}, err
}

// folderOf returns the folder of produce that a command is about: its argument, else the settings' output, else the current one.
func folderOf(call options.Call, args []string) string {
	return cmp.Or(append(args, call.Settings.Text(options.Output), ".")...)
}

func oneFolderAtMost(_ *cobra.Command, args []string) error {
	if len(args) > 1 {
		return hint.Wrap(errors.New("give one DIR at most"), "quote a path that has spaces")
	}
	return nil
}
