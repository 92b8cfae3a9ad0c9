package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// The keys that several commands take together.
var (
	provenanceKeys = []*settings.Key{settings.Collection, settings.CollectionURL, settings.Sources, settings.Template}
	recipeKeys     = []*settings.Key{
		settings.Version, settings.New, settings.GameVersion, settings.ForGame, settings.EngineVersion, settings.Bytes,
		settings.ClassicLine, settings.InheritedText, settings.LicenceText, settings.AllowPlaceholder,
	}
	engineKeys = []*settings.Key{settings.Engine, settings.EngineArg, settings.EngineTimeout}
	linkKeys   = []*settings.Key{settings.Links, settings.BaseURL, settings.SameLinks, settings.Licences, settings.GameMax}
)

// keyFlags gives cmd a flag for each key, and returns where the flags keep what they are given.
func keyFlags(cmd *cobra.Command, keys ...*settings.Key) settings.Flags {
	flags := settings.Flags{}
	cmd.Flags().SortFlags = false
	flags.Define(cmd.Flags(), keys...)
	return flags
}

// folderFlags gives cmd --config and a flag for each key, and returns the options that they fill in.
func folderFlags(cmd *cobra.Command, keys ...*settings.Key) *campaign.Options {
	opts := &campaign.Options{Flags: keyFlags(cmd, keys...)}
	cmd.Flags().Var(nonEmpty("FILE", &opts.Config), "config", "the settings (default: "+settings.FileName+", in the current folder or the output folder)")
	return opts
}

// require makes it a wrong call to leave out some flags.
func require(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}

// reword gives a key's flag the help that it needs in one command.
func reword(cmd *cobra.Command, k *settings.Key, usage string) { cmd.Flag(k.Name).Usage = usage }

// setArguments makes a command's arguments, if it has any, the value of a key.
func setArguments(flags settings.Flags, k *settings.Key, args []string) {
	if len(args) > 0 {
		flags[k] = append(flags[k], args...)
	}
}

// A checkedFlag is refused as a wrong call, before its command starts.
type checkedFlag struct {
	kind, shown string
	set         func(string) error
}

func (c checkedFlag) Type() string          { return c.kind }
func (c checkedFlag) String() string        { return c.shown }
func (c checkedFlag) Set(text string) error { return c.set(text) }

func nonEmpty(kind string, value *string) checkedFlag {
	return checkedFlag{kind: kind, shown: *value, set: func(text string) error {
		*value = text
		if strings.TrimSpace(text) == "" {
			return errors.New("it is empty")
		}
		return nil
	}}
}

// outputFlag is for a command whose output is not a campaign's folder.
func outputFlag(cmd *cobra.Command, value *string, kind, usage string) {
	cmd.Flags().VarP(nonEmpty(kind, value), settings.Output.Name, settings.Output.Short, usage)
	require(cmd, settings.Output.Name)
}

const (
	anInput    = "at least one INPUT: a city zip, a .uasset or a folder"
	inputsHelp = "An INPUT is a city zip, a .uasset or .uexp, or a folder, which is searched with its subfolders."
	folderHelp = "DIR is the folder that produce writes to. By default it is the output of the settings."
)

// needs accepts one argument or more, and says what is missing.
func needs(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("give %s", what)
		}
		return nil
	}
}

func needsOne(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return hint.Wrap(fmt.Errorf("give %s, and only one", what), "quote a path that has spaces")
		}
		return nil
	}
}

func oneFolderAtMost(_ *cobra.Command, args []string) error {
	if len(args) > 1 {
		return hint.New("give one DIR at most", "quote a path that has spaces")
	}
	return nil
}

// folderOf returns the folder that a command was given, or "".
func folderOf(args []string) string { return strings.Join(args, "") }
