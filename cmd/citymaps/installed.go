package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
)

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify [CITY]",
		Short: "Check installed files against the receipt written at install",
		Long: `Check installed files against the receipt written at install, for one city or for all.

A pack that was placed by hand has no receipt, and is not checked. desktop.ini, Thumbs.db and
.DS_Store are ignored.`,
		Example: `  citymaps verify
  citymaps verify Tokyo`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.onInstalled((*installer.Installer).Verify),
	}
}

func (a *app) uninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "uninstall CITY",
		Short:   "Move a city out of the game, to Saved/Downloads/_ancien",
		Example: "  citymaps uninstall Tokyo",
		Args:    cobra.ExactArgs(1),
		RunE:    a.onInstalled((*installer.Installer).Uninstall),
	}
}

func (a *app) rollbackCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rollback CITY",
		Short: "Bring back the version of a city that was last replaced or uninstalled",
		Long: `Bring back the version of a city that was last replaced or uninstalled, even if the index no longer has it.

Copies that a repair replaced are passed over. A second rollback undoes the first.`,
		Example: "  citymaps rollback Tokyo",
		Args:    cobra.ExactArgs(1),
		RunE:    a.onInstalled((*installer.Installer).Rollback),
	}
}

type cityAction func(*installer.Installer, context.Context, installer.City) (installer.Result, error)

// onInstalled runs action on the named city, or else on every installed one.
func (a *app) onInstalled(action cityAction) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, names []string) error {
		a.options.IndexOptional = true
		in, cities, err := a.open(cmd, names...)
		if err != nil {
			return err
		}
		if len(names) == 0 {
			cities = slices.DeleteFunc(in.Cities(), func(c installer.City) bool { return !c.IsInstalled() })
		}
		if len(cities) == 0 {
			if err := in.CheckLinks(); err != nil {
				return err
			}
			say("No city map is installed in " + in.GameDir + ".")
		}
		var out printer
		for _, c := range cities {
			if cmd.Context().Err() == nil {
				out.result(action(in, cmd.Context(), c))
			}
		}
		return out.outcome(cmd.Context())
	}
}
