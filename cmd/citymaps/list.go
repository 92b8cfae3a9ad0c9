package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func (a *app) listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the cities: base, installed, update available, downloadable or unavailable",
		Example: "  citymaps list",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, err := a.open(cmd.Context(), listToShow)
			if err != nil {
				return err
			}
			note("List in use: " + strings.Join(in.Lists(), "\nList in use: "))
			if asJSON {
				return printListAsJSON(in)
			}
			return printList(in)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printList(in *installer.Installer) error {
	cities := in.Cities()
	table := tabwriter.NewWriter(cli.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CITY\tVERSION\tSIZE\tSTATE")
	for _, c := range cities {
		var size string
		if c.Size > 0 {
			size = humanize.Bytes(uint64(c.Size))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", cli.Line(c.Title), cli.Line(cmp.Or(c.InstalledVersion, c.Version)), size, cli.Line(stateText(c)))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, c := range cities {
		warnOfCity(c)
	}
	for _, f := range in.SetAside() {
		say(fmt.Sprintf("Set aside: %s in %s", humanize.Bytes(uint64(f.Size)), f.Path))
	}
	if version := in.Game().Version; version != "" {
		say("Game version: " + version)
	}
	noteUnknownVersion(in)
	return nil
}

func stateText(c installer.City) string {
	text := string(c.State)
	switch c.State {
	case installer.StateUpdateAvailable:
		text += ": " + c.Version
	case installer.StateUnavailable:
		text += ": " + c.ReasonInFull()
	}
	var faults []string
	if c.Damaged {
		faults = append(faults, "is damaged")
	}
	if c.Unfit != "" {
		faults = append(faults, "doesn't fit this game")
	}
	if c.Withdrawn {
		faults = append(faults, "is withdrawn")
	}
	if len(faults) > 0 {
		text += " (your copy " + strings.Join(faults, ", and ") + ")"
	}
	return text
}
