package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
)

// groupHelp makes cmd's help list its flags by their options' subjects, then the others, then a closing text.
func groupHelp(cmd *cobra.Command, closing string) {
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		const others = "Other flags"
		groups := map[string]*pflag.FlagSet{}
		cmd.Flags().SortFlags = false
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			title := cmp.Or(cmp.Or(options.Named(f.Name), &options.Option{}).Group, others)
			if groups[title] == nil {
				groups[title] = pflag.NewFlagSet(title, pflag.ContinueOnError)
				groups[title].SortFlags = false
			}
			groups[title].AddFlag(f)
		})
		text := fmt.Sprintf("Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
		for _, title := range append(slices.Clone(options.Groups), others) {
			if groups[title] != nil {
				text += "\n" + title + ":\n" + groups[title].FlagUsages()
			}
		}
		_, err := fmt.Fprintf(cmd.OutOrStderr(), "%s\n%s\n", text, closing)
		return err
	})
}
