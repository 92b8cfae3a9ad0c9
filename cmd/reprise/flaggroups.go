package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A flagGroup is the flags of one subject, by their long names, in the order to show them.
type flagGroup struct {
	title string
	names []string
}

// groupHelp makes cmd's help list its flags by subject, then those of no group, then a closing text.
func groupHelp(cmd *cobra.Command, closing string, groups ...flagGroup) {
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		var grouped, others []string
		for _, g := range groups {
			grouped = append(grouped, g.names...)
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !slices.Contains(grouped, f.Name) {
				others = append(others, f.Name)
			}
		})
		text := fmt.Sprintf("Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
		for _, g := range append(slices.Clone(groups), flagGroup{"Other flags", others}) {
			text += g.usage(cmd.Flags())
		}
		if closing != "" {
			text += "\n" + strings.TrimRight(closing, "\n") + "\n"
		}
		_, err := fmt.Fprint(cmd.OutOrStderr(), text)
		return err
	})
}

// usage passes over a name that is no flag, so that two commands can share their groups.
func (g flagGroup) usage(all *pflag.FlagSet) string {
	flags := pflag.NewFlagSet(g.title, pflag.ContinueOnError)
	flags.SortFlags = false
	for _, name := range g.names {
		if f := all.Lookup(name); f != nil {
			flags.AddFlag(f)
		}
	}
	if !flags.HasAvailableFlags() {
		return ""
	}
	return "\n" + g.title + ":\n" + flags.FlagUsages()
}
