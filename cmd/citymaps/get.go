package main

import (
	"context"
	"fmt"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

// get asks for the player's consent, and then downloads or installs those of the cities that can be had.
func (a *app) get(ctx context.Context, in *installer.Installer, action queue.Action, cities []installer.City) error {
	var available []installer.City
	for _, c := range cities {
		err := c.CheckAvailable()
		if err == nil && action == queue.Install {
			err = a.checkDowngrade(ctx, c)
		}
		if err != nil {
			a.out.fail(err)
			continue
		}
		available = append(available, c)
	}
	if len(available) == 0 {
		return a.out.outcome(ctx)
	}
	if err := a.askConsent(ctx, in, available); err != nil {
		return err
	}
	a.runQueue(ctx, in, action, available)
	return a.out.outcome(ctx)
}

func (a *app) checkDowngrade(ctx context.Context, c installer.City) error {
	if !c.Downgrade || a.downgrade || a.terminal.confirm(ctx, status.DowngradeText(c)+". Replace it?") {
		return nil
	}
	return hint.New(status.DowngradeText(c), "get a newer list, or add --allow-downgrade")
}

// installOrRepair installs the cities. A damaged one for which the list has nothing as new is repaired instead.
func (a *app) installOrRepair(ctx context.Context, in *installer.Installer, cities []installer.City) error {
	var toRepair, toInstall []installer.City
	for _, c := range cities {
		canInstall := c.Reason == "" && (!c.Downgrade || a.downgrade)
		if c.Damaged && !canInstall {
			toRepair = append(toRepair, c)
		} else {
			toInstall = append(toInstall, c)
		}
	}
	a.runQueue(ctx, in, queue.Repair, toRepair)
	return a.get(ctx, in, queue.Install, toInstall)
}

// update installs the updates of the named cities, or of all if none is named.
func (a *app) update(ctx context.Context, in *installer.Installer, named []installer.City) error {
	cities, err := namedOrInstalled(in, named)
	if err != nil {
		return err
	}
	var updates []installer.City
	for _, c := range cities {
		switch {
		case c.State == installer.StateUpdateAvailable:
			updates = append(updates, c)
		case !c.IsInstalled() && c.State != installer.StateBase:
			a.out.fail(hint.Wrap(fmt.Errorf("%s is not installed", c.Title), "use citymaps install"))
		case len(named) > 0:
			say("No update is available for " + cli.Line(c.Title) + ".")
			warnOfCity(c)
		default:
			warnOfCity(c)
		}
	}
	if len(named) == 0 && len(cities) > 0 && len(updates) == 0 {
		say("No update is available.")
	}
	return a.get(ctx, in, queue.Install, updates)
}
