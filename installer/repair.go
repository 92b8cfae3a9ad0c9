package installer

import (
	"context"
	"errors"
	"fmt"

	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// RepairOptions configure [Installer.Repair].
type RepairOptions struct {
	// Zip is the path of the zip that the city was installed from. By default it is
	// looked for in Saved/Downloads and in BrowserDir, and then downloaded.
	Zip        string
	BrowserDir string
	// Progress and Note are as in [GetOptions].
	Progress func(stage string, done, total int64)
	Note     func(text string)
}

// ForRepair returns the city with its installed pack as its Offer. If that pack can't be
// downloaded any more, the Offer is empty and Reason says why.
func (in *Installer) ForRepair(c City) City {
	v := in.view.Load()
	c.Offer, c.Reason, c.Fault, c.Downgrade = Offer{}, "its version is not in the list of cities", "", false
	e, isListed := v.byHash[c.InstalledSHA256]
	if !isListed {
		return c
	}
	if err := v.checkOffered(e); err != nil {
		c.Reason = err.Error()
		return c
	}
	c.Offer, c.Reason = in.offerOf(e), ""
	return c
}

// Repair installs again the very pack that the city has, even if a newer one is out. It needs no
// new consent. A withdrawn pack is only repaired from a zip that the player still has.
// The error may be a [*BrowserError].
func (in *Installer) Repair(ctx context.Context, c City, opts RepairOptions) (Result, error) {
	v, err := in.viewForPosing()
	if err != nil {
		return Result{}, err
	}
	report, err := in.game.Verify(ctx, c.Pack)
	if errors.Is(err, pose.ErrNoReceipt) {
		err = hint.Wrap(err, "install it instead")
	}
	if err == nil {
		err = v.checkFit(report.ZipSHA256, report.Manifest)
	}
	if err != nil {
		return Result{}, failure{"Repair", fmt.Errorf("%s: %w", c.Title, err)}
	}
	if len(report.Faults) == 0 {
		return Result{Message: fmt.Sprintf("%s %s is intact, and needs no repair.", c.Title, report.Version), Warnings: in.duplicateWarnings(c)}, nil
	}
	e, get := entryOf(c.Pack, report.Label), GetOptions{Progress: opts.Progress, Note: opts.Note}
	zip, err := in.findInstalledZip(ctx, e, opts)
	c.InstalledSHA256 = e.SHA256
	if c := in.ForRepair(c); cause.Of(err) == cause.ZipGone && c.Reason == "" {
		downloaded, err := in.Download(ctx, c, get)
		if err != nil {
			return Result{}, err
		}
		zip = downloaded.Zip
	} else if err != nil {
		return Result{}, failure{"Repair", err}
	}
	result, err := in.pose(ctx, e, zip, get)
	if err != nil {
		return Result{}, failure{"Repair", err}
	}
	result.Message = "Repaired. " + restartToPlay(c)
	result.Warnings = append(result.Warnings, in.duplicateWarnings(c)...)
	return result, nil
}

func (in *Installer) findInstalledZip(ctx context.Context, e catalog.Entry, opts RepairOptions) (string, error) {
	r := request(e, GetOptions{}) // the zip's size is unknown, so no progress is reported
	if opts.Zip != "" {
		return opts.Zip, in.store.CheckHash(ctx, r, opts.Zip)
	}
	zip, err := in.store.FindByHash(ctx, r, opts.BrowserDir)
	return zip, hint.Wrap(err, "put it back there if you have a copy, or else update, roll back or uninstall the city")
}
