package installer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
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

// Repair installs the city's own version again, even if a newer one is out. The player need not accept
// its terms again. A withdrawn pack is only repaired from a zip that the player still has.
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
		return Result{}, failed("Repair", fmt.Errorf("%s: %w", c.Title, err))
	}
	if len(report.Faults) == 0 {
		return Result{Message: fmt.Sprintf("%s %s is intact, and needs no repair.", c.Title, report.Version), Warnings: in.duplicateWarnings(c)}, nil
	}
	e, get := entryOf(c.Pack, report.Label), GetOptions{Progress: opts.Progress, Note: opts.Note}
	c.InstalledSHA256 = e.SHA256 // Another version may have been installed since c was listed.
	c = in.ForRepair(c)
	zip, err := in.findInstalledZip(ctx, e, opts)
	if cause.Of(err) == cause.ZipGone && c.Reason == "" {
		downloaded, err := in.Download(ctx, c, get)
		if err != nil {
			return Result{}, err
		}
		zip = downloaded.Zip
	} else if err != nil {
		return Result{}, failed("Repair", err)
	}
	result, err := in.pose(ctx, e, zip, get)
	if err != nil {
		return Result{}, failed("Repair", err)
	}
	result.Message = "Repaired. " + restartToPlay(c)
	result.Warnings = append(result.Warnings, in.duplicateWarnings(c)...)
	return result, nil
}

// findInstalledZip returns the path of a file that has the entry's hash. It moves nothing.
func (in *Installer) findInstalledZip(ctx context.Context, e catalog.Entry, opts RepairOptions) (string, error) {
	r := request(e, GetOptions{}) // The zip's size is unknown, so no progress is reported.
	if opts.Zip != "" {
		return opts.Zip, in.checkNamedZip(ctx, r, opts.Zip)
	}
	for _, path := range in.candidateZips(e.Pack, opts.BrowserDir) {
		// A file that can't be read is passed over.
		if isZip, _ := in.store.HasHash(ctx, r, path); isZip || ctx.Err() != nil {
			return path, ctx.Err()
		}
	}
	gone := fmt.Errorf("the zip that %s was installed from is no longer in %s", e.City, in.store.Dir)
	return "", cause.Tag(cause.ZipGone, hint.Wrap(gone, "put it back there if you have a copy, or else update, roll back or uninstall the city"))
}

func (in *Installer) checkNamedZip(ctx context.Context, r fetch.Request, path string) error {
	if !safefile.IsFile(path) {
		return fmt.Errorf("%s is not a file", path)
	}
	if isZip, err := in.store.HasHash(ctx, r, path); isZip || err != nil {
		return err
	}
	return cause.Tag(cause.WrongFile, fmt.Errorf("SHA-256 mismatch: %s is not the zip that %s was installed from", path, r.City))
}

// candidateZips returns the files that may be a zip of the pack, the likeliest first.
// It looks in _rejet too, because a zip goes there when another build takes its name.
func (in *Installer) candidateZips(packID, browserDir string) []string {
	var named, others []string
	for _, dir := range []string{in.store.Dir, in.store.RejectDir(), browserDir} {
		for _, f := range finishedFiles(dir) {
			_, notAPackName := pack.ParseName(f.Name())
			switch {
			case !f.Mode().IsRegular():
			case strings.Contains(f.lowerName, strings.ToLower(packID)):
				named = append(named, f.path)
			case dir == in.store.Dir && notAPackName != nil:
				others = append(others, f.path) // A list of cities may give a zip any name.
			}
		}
	}
	return slices.Concat(named, others)
}
