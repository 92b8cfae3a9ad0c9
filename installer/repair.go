package installer

import (
	"context"
	"errors"
	"fmt"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

func (in private) Repair(ctx context.Context, packID string, opts privateapi.RepairOptions) (backup string, err error) {
	if err := errors.Join(in.CheckLinks(), in.CheckPackaged()); err != nil {
		return "", failure{"Repair", err}
	}
	label := in.game.Label(packID)
	if label.ZipSHA256 == "" {
		return "", failure{"Repair", fmt.Errorf("%s has no receipt", packID)}
	}
	get := GetOptions{Progress: opts.Progress}
	e := Entry{City: label.City, Pack: packID, Version: label.Version, SHA256: label.ZipSHA256}
	zip, err := in.zipToRepairFrom(ctx, request(e, GetOptions{}), opts) // of unknown size, so without progress
	if err != nil {
		return "", failure{"Repair", err}
	}
	outcome, _, err := in.pose(ctx, e, zip, get)
	if err != nil {
		return "", failure{"Repair", err}
	}
	return outcome.Backup, nil
}

func (in *Installer) zipToRepairFrom(ctx context.Context, r fetch.Request, opts privateapi.RepairOptions) (string, error) {
	if opts.File != "" {
		return opts.File, in.store.CheckHash(ctx, r, opts.File)
	}
	zip, err := in.store.FindByHash(ctx, r, opts.WatchDir)
	return zip, hint.Wrap(err, "put it back there if you have a copy, or else roll back or uninstall the city")
}
