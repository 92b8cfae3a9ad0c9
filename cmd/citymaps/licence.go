package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/cli"
)

func (a *app) licenceCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "licence CITY",
		Aliases: []string{"license"},
		Short:   "Print the licences of a city's map, and its own terms",
		Example: "  citymaps licence Tokyo",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			in, err := a.open(cmd.Context(), listToShow)
			if err != nil {
				return err
			}
			c, err := in.City(names[0])
			if err != nil {
				return err
			}
			if len(c.Licences) == 0 {
				say("The list of cities names no licence for " + cli.Line(c.Title) + ".")
			}
			for _, terms := range in.Terms(cmd.Context(), c) {
				say("== " + cli.Line(terms.Title) + "\n\n" + strings.TrimSpace(terms.Text) + "\n")
				if !terms.Found {
					err = cli.ErrReported
				}
			}
			return err
		},
	}
}
