package installer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// GetOptions configure [Installer.Download] and [Installer.Install].
type GetOptions struct {
	// File is a zip that the player has. It is checked and copied, and nothing is downloaded.
	File io.Reader
	// Progress is told how far the work is. The stage is a word for the player, such as "Downloading".
	Progress func(stage string, done, total int64)
	// Note is told of setbacks that don't end the work, such as a try that will be repeated.
	Note func(text string)
}

func (o GetOptions) progress(stage string, done, total int64) {
	if o.Progress != nil {
		o.Progress(stage, done, total)
	}
}

func (o GetOptions) note(text string) {
	if o.Note != nil {
		o.Note(text)
	}
}

// A Result tells what was done.
type Result struct {
	Message  string // for the player, such as "Installed. Restart the game to play Tokyo."
	Zip      string // the checked zip in Saved/Downloads, if it was needed
	Backup   string // the folder of _ancien that now holds what was installed before, if anything was
	Changed  bool   // the game's files were changed
	Warnings []Warning
}

// CheckAvailable says why the city can't be downloaded, or returns nil.
func (c City) CheckAvailable() error {
	if c.Reason == "" {
		return nil
	}
	return fmt.Errorf("%s can't be downloaded: %s", c.Title, c.ReasonInFull())
}

// ReasonInFull returns Reason, followed by Fault if there is one.
func (c City) ReasonInFull() string {
	if c.Fault == "" {
		return c.Reason
	}
	return c.Reason + ": " + c.Fault
}

// offeredEntry returns the entry of the city's Offer as the lists have it now. It fails if that pack is no longer offered.
func (v *view) offeredEntry(c City) (listedEntry, error) {
	if err := c.CheckAvailable(); err != nil {
		return listedEntry{}, err
	}
	versions := v.byCity[c.entry.CityKey()]
	i := slices.IndexFunc(versions, func(e listedEntry) bool { return e.SHA256 == c.SHA256 && e.Pack == c.Pack && e.fault == nil })
	if i < 0 {
		return listedEntry{}, cause.Tag(cause.ListChanged, fmt.Errorf("%s %s is no longer in the list of cities", c.Title, c.Version))
	}
	if err := v.checkOffered(versions[i]); err != nil {
		return listedEntry{}, fmt.Errorf("%s can't be downloaded: %w", c.Title, err)
	}
	return versions[i], nil
}

// Download puts the city's checked zip in Saved/Downloads. Cancelling keeps what has come,
// and the next call resumes from there. The error may be a [*BrowserError].
func (in *Installer) Download(ctx context.Context, c City, opts GetOptions) (Result, error) {
	e, err := in.view.Load().offeredEntry(c)
	if err != nil {
		return Result{}, err
	}
	if err := in.game.CheckPresent(); err != nil {
		return Result{}, failed("Download", err)
	}
	var path string
	if opts.File != nil {
		path, err = in.importFile(ctx, e.Entry, opts)
	} else {
		path, err = in.store.Download(ctx, request(e.Entry, opts))
	}
	failures, allLinksFailed := errors.AsType[fetch.ExhaustedError](err)
	switch {
	case err == nil:
		return Result{Message: "Downloaded: " + path, Zip: path}, nil
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case allLinksFailed && len(failures) == 0:
		return Result{}, &BrowserError{Link: e.BrowserLink()}
	case allLinksFailed:
		return Result{}, &BrowserError{Link: e.BrowserLink(), Cause: failed("Download", hint.Wrap(err, in.keptText(e.Entry)))}
	}
	in.log.DownloadFailed(c.Name, err)
	return Result{}, failed("Download", in.explain(err))
}

// keptText tells how much of an unfinished download is kept, or is empty if nothing is.
func (in *Installer) keptText(e catalog.Entry) string {
	held := in.store.Held(request(e, GetOptions{}))
	if held == 0 {
		return ""
	}
	return fmt.Sprintf("%s of %s are kept, and the next try resumes from there", humanize.Bytes(uint64(held)), humanize.Bytes(uint64(e.Size)))
}

func request(e catalog.Entry, opts GetOptions) fetch.Request {
	return fetch.Request{
		City: e.City, ID: e.Pack, Zip: e.Zip, Size: e.Size, SHA256: e.SHA256, URLs: e.URLs(),
		Progress: func(stage string, done int64) { opts.progress(stage, done, e.Size) },
		Note:     opts.note,
	}
}
