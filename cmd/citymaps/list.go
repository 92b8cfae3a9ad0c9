package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/status"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

type listing struct {
	Format               int                `json:"format"`
	Game                 string             `json:"game"`
	Saved                string             `json:"saved"`
	Index                string             `json:"index"`
	Indexes              []string           `json:"indexes"`
	CompatibilityChecked bool               `json:"compatibility_checked"`
	Cities               []listedCity       `json:"cities"`
	SetAside             []installer.Folder `json:"set_aside"`
}

type listedCity struct {
	installer.City
	Status listedStatus `json:"status"`
}

// A listedStatus is the part of the window's status that a terminal can use.
type listedStatus struct {
	State    status.State `json:"state"`
	Messages []string     `json:"messages,omitempty"`
	Actions  []string     `json:"actions,omitempty"`

	warnings []string
}

func (a *app) listed(in *installer.Installer) []listedCity {
	cities, game := []listedCity{}, status.GameOf(in, a.options.GameVersion)
	for _, c := range in.Cities() {
		s := status.Of(status.City{City: c, Game: game})
		listed := listedStatus{State: s.State, warnings: s.Warnings()}
		for _, n := range s.Notes {
			listed.Messages = append(listed.Messages, n.Text)
		}
		for _, action := range s.Actions {
			if action.Route != "" {
				listed.Actions = append(listed.Actions, action.ID)
			}
		}
		cities = append(cities, listedCity{c, listed})
	}
	return cities
}

func (a *app) listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the cities: base, installed, update available, downloadable or unavailable",
		Example: "  citymaps list --game-version 2026.10.2.2a",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, _, err := a.open(cmd)
			if err != nil {
				return err
			}
			l := listing{jsonFormat, in.GameDir, in.SavedDir, in.IndexPaths()[0], in.IndexPaths(), a.options.GameVersion != "", a.listed(in), in.SetAside()}
			if asJSON {
				return printJSON(l)
			}
			defer a.noteUncheckedVersion()
			return l.print()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (l listing) print() error {
	table := tabwriter.NewWriter(cli.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CITY\tVERSION\tSIZE\tSTATE")
	for _, c := range l.Cities {
		version, size, state := cmp.Or(c.InstalledVersion, c.Version), "", string(c.State)
		if c.State == installer.StateUpdateAvailable {
			state += ": " + c.Version
		}
		if c.State == installer.StateUnavailable {
			state += ": " + c.Reason
		}
		if c.Status.State != status.State(c.State) {
			state += " (" + string(c.Status.State) + ")"
		}
		if c.Size > 0 {
			size = humanize.Bytes(uint64(c.Size))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", cli.Line(c.Name), cli.Line(version), size, cli.Line(state))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, c := range l.Cities {
		for _, text := range c.Status.warnings {
			warn(cli.Line(text))
		}
	}
	for _, f := range l.SetAside {
		say(fmt.Sprintf("Set aside: %s in %s", humanize.Bytes(uint64(f.Size)), f.Path))
	}
	return nil
}

func (a *app) licenceCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "licence CITY",
		Aliases: []string{"license"},
		Short:   "Print the licences of a city's map, and the pack's own terms",
		Example: "  citymaps licence Tokyo",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in, cities, err := a.open(cmd, args...)
			if err != nil {
				return err
			}
			if len(cities[0].Licences) == 0 {
				say("The index names no licence for " + cities[0].Name + ".")
			}
			for _, l := range in.Terms(cmd.Context(), cities[0]) {
				say("== " + cli.Line(l.Title) + "\n\n" + strings.TrimSpace(l.Text) + "\n")
				if !l.Found {
					err = cli.ErrReported
				}
			}
			return err
		},
	}
}
