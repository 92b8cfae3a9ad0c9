package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// optionFlags gives cmd the flags of some options, and returns where they keep what they are given.
func optionFlags(cmd *cobra.Command, some ...*options.Option) options.Values {
	flags := options.Values{}
	flags.AddFlags(cmd.Flags(), some...)
	return flags
}

// require makes flags a wrong call to leave out.
func require(cmd *cobra.Command, some ...*options.Option) {
	for _, o := range some {
		cobra.CheckErr(cmd.MarkFlagRequired(o.Name))
	}
}

// reword gives an option's flag the help that it needs in one command.
func reword(cmd *cobra.Command, o *options.Option, usage string) { cmd.Flag(o.Name).Usage = usage }

// withInputs returns flags with a command's arguments, if it has any, as its inputs.
func withInputs(flags options.Values, args []string) options.Values {
	if len(args) > 0 {
		flags.Set(options.Inputs, args...)
	}
	return expandWildcards(flags)
}

// expandWildcards does for the inputs and --osm what cmd.exe and reprise.toml don't.
func expandWildcards(v options.Values) options.Values {
	for _, o := range []*options.Option{options.Inputs, options.OSM} {
		if v.Has(o) {
			v.Set(o, cli.ExpandWildcards(v.List(o))...)
		}
	}
	return v
}

// A checked flag is refused as a wrong call, before its command starts.
type checked struct {
	kind, shown string
	set         func(string) error
}

func (c checked) Type() string          { return c.kind }
func (c checked) String() string        { return c.shown }
func (c checked) Set(text string) error { return c.set(text) }

func nonEmpty(kind string, value *string) checked {
	return checked{kind: kind, set: func(text string) error {
		*value = text
		if strings.TrimSpace(text) == "" {
			return errors.New("it is empty")
		}
		return nil
	}}
}

// outputFlag is for a command whose output is not a folder of produce.
func outputFlag(cmd *cobra.Command, value *string, kind, usage string) {
	cmd.Flags().VarP(nonEmpty(kind, value), options.Output.Name, options.Output.Short, usage)
	require(cmd, options.Output)
}

func dryRunFlag(cmd *cobra.Command, dryRun *bool, usage string) {
	cmd.Flags().BoolVar(dryRun, options.DryRun.Name, false, usage+" (also --a-blanc)")
}

// readOnly lets a script pass --dry-run to a command that writes nothing anyway.
func readOnly(cmd *cobra.Command) {
	dryRunFlag(cmd, new(bool), "no effect: this command writes nothing")
}

func jsonFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, options.JSON.Name, false, options.JSON.Usage)
}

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
