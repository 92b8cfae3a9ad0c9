package main

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func (a *app) savesCommand() *cobra.Command {
	var (
		path              string
		write, noRedirect bool
	)
	cmd := &cobra.Command{
		Use:   "saves",
		Short: "Show where each saved game is read from, and which would be lost with the game's folder",
		Long: `Show where each saved game is read from, and which would be lost with the game's folder. It only reads.

The game writes Saves/... under Saved, and any other path under Content. It reads a whole slot from
Content if Content/Saves has that slot and Saved/Saves has not. Saves/_session, and files directly
in Saves, are always in Saved.`,
		Example: `  citymaps saves
  citymaps saves --resolve Saves/Slot1/Player.sav --write`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			resolve := cmd.Flags().Changed("resolve")
			if write && !resolve {
				return cli.WrongCall(errors.New("--write goes with --resolve PATH"))
			}
			_, opts := a.readSetup()
			saves, err := installer.FindSaves(installer.SavesOptions{Game: opts.Game, Saved: opts.Saved, NoRedirect: noRedirect})
			if err != nil {
				return withFlagHint(err, opts)
			}
			warnText(saves.Warning)
			if !resolve {
				return printSlots(saves)
			}
			resolved, err := saves.Resolve(path, write)
			if err == nil {
				say(resolved)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&path, "resolve", "", "print where the game reads this `path`, which is relative to Content")
	cmd.Flags().BoolVar(&write, "write", false, "with --resolve, where the game writes it")
	cmd.Flags().BoolVar(&noRedirect, "no-saves-redirect", false, "keep saves in Content, like the game's -LPNoSavesRedirect")
	return cmd
}

func printSlots(saves *installer.Saves) error {
	slots, err := saves.Slots()
	if err != nil {
		return err
	}
	say("Saved folder: " + saves.SavedDir + "\nIf you start the game with -UserDir, name its Saved folder with --saved.\n")
	if len(slots) == 0 {
		say("No saved game was found there or in " + saves.ContentDir + ".")
		return nil
	}
	atRisk := 0
	table := tabwriter.NewWriter(cli.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SLOT\tWITHOUT THE GAME'S FOLDER\tREAD FROM")
	for _, s := range slots {
		fate, place := "kept", s.ReadFrom
		if s.AtRisk {
			fate = "LOST"
			atRisk++
		}
		if s.Unread != "" {
			place += " (the game ignores " + s.Unread + ")"
		}
		if s.ReadFrom == "" {
			place = "nowhere" + place
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", cli.Line(s.Name), fate, cli.Line(place))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if atRisk > 0 {
		say(fmt.Sprintf("\n%d of %d would be lost with the game's folder: copy those marked LOST before you delete or reinstall it.", atRisk, len(slots)))
	}
	return nil
}
