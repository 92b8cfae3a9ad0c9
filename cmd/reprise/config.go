package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

func configFlag(cmd *cobra.Command) {
	cmd.Flags().Var(newPathValue(), "config", "the settings (default: "+settings.FileName+" in the current folder)")
}

// A pathValue is a flag that may not be empty, and that can be read back.
type pathValue struct {
	checked
	path *string
}

func newPathValue() pathValue {
	path := new(string)
	return pathValue{nonEmpty("FILE", path), path}
}

func (v pathValue) String() string { return *v.path }

func readSettings(cmd *cobra.Command) (settings.File, error) {
	path := cmd.Flag("config").Value.String()
	if path == "" && !safefile.Exists(settings.FileName) {
		return settings.File{}, nil
	}
	path = cmp.Or(path, settings.FileName)
	keys := produceCommand()
	programFlag(keys, new(string))
	file, err := settings.Read(path, keys.Flags())
	if err == nil {
		cmd.PrintErrln(cli.Line("settings: " + path))
	}
	return file, err
}

// loadSettings sets, from the settings file, the flags of cmd that weren't given, and returns args or
// else the file's inputs. Call it from PreRunE, which cobra runs before it checks the required flags.
func loadSettings(cmd *cobra.Command, args []string) (inputs []string, err error) {
	file, err := readSettings(cmd)
	if err != nil {
		return nil, err
	}
	if len(args) == 0 {
		args = file.Inputs()
	}
	return args, file.Apply(cmd.Flags())
}

// loadSettingsDir is loadSettings for a command whose one argument is the folder that produce writes to.
// It returns that argument, else the file's output, else the current folder.
func loadSettingsDir(cmd *cobra.Command, args []string) (dir string, err error) {
	if len(args) > 1 {
		return "", hint.Wrap(errors.New("give one DIR at most"), "quote a path that has spaces")
	}
	file, err := readSettings(cmd)
	if err != nil {
		return "", err
	}
	// The command's own --output, if it has one, is not that of produce.
	return cmp.Or(append(args, file.Value("output"), ".")...), file.Apply(cmd.Flags(), "output")
}
