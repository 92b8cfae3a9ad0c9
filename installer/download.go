package installer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// ErrMismatch marks a file whose size or SHA-256 is not the index's.
var ErrMismatch = fetch.ErrMismatch

// GetOptions tells [Installer.Download] and [Installer.Install] where the zip comes from: by
// default, from the index's addresses. Asking for the player's consent first is up to the caller.
type GetOptions struct {
	// File is a zip that the player has, to be checked and copied.
	File io.Reader
	// WatchDir is a folder, such as [BrowserFolder], in which to wait for the zip under any name.
	WatchDir string
	// NoWait looks in WatchDir only once. If the zip isn't there, the error is a [*BrowserError].
	NoWait bool
	// Progress hears how far the work is. The stage is a word for the player, such as "Downloading".
	Progress func(stage string, done, total int64)
	// Note hears of setbacks that don't end the work, such as a try that will be repeated.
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
	Message string // for the player, such as "Installed. Restart the game to play Tokyo."
	Zip     string // the checked zip in Saved/Downloads, if it was needed
	Backup  string // the folder of _ancien that now holds what was installed before, if any
	Changed bool   // the game's files were changed
	Warning string // what the player should know although the work was done, a line for each thing
}

// BrowserFolder returns the folder in which the player's browser saves its downloads.
func BrowserFolder() string { return fetch.BrowserFolder() }

// Download puts the city's checked zip in Saved/Downloads. Cancelling keeps what has come,
// for the next call to resume. The error may be a [*BrowserError].
func (in *Installer) Download(ctx context.Context, c City, opts GetOptions) (Result, error) {
	if err := c.CheckAvailable(); err != nil {
		return Result{}, err
	}
	if err := in.game.CheckPresent(); err != nil {
		return Result{}, failure{"Download", err}
	}
	path, err := in.fetch(ctx, c.entry, opts)
	if err == nil {
		return Result{Message: "Downloaded: " + path, Zip: path}, nil
	}
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if exhausted, ok := errors.AsType[fetch.ExhaustedError](err); ok {
		if len(exhausted) == 0 {
			return Result{}, &BrowserError{Link: c.entry.browserLink()}
		}
		return Result{}, &BrowserError{Link: c.entry.browserLink(), Cause: failure{"Download", hint.Wrap(err, in.afterFailedDownload(c, err))}}
	}
	in.log.DownloadFailed(c.Name, err)
	return Result{}, failure{"Download", in.explain(err)}
}

// afterFailedDownload returns the next step once every address has failed.
func (in *Installer) afterFailedDownload(c City, err error) string {
	var steps []string
	switch {
	case errors.Is(err, ErrMismatch) || errors.As(err, new(fetch.LengthError)):
		steps = append(steps, "the file on the server is not the one that the index describes: get a newer index")
	case cause.Of(err) == cause.NotOnHost:
		steps = append(steps, "the server doesn't offer that file: get a newer index, or tell the maps' maker")
	case cause.Of(err) == cause.HostBusy:
		steps = append(steps, "the fault is the server's: try again later")
	}
	if held := in.store.Held(request(c.entry, GetOptions{})); held > 0 {
		steps = append(steps, fmt.Sprintf("%s of %s are kept, and the next try goes on from there", humanize.Bytes(uint64(held)), humanize.Bytes(uint64(c.Size))))
	}
	return cmp.Or(strings.Join(steps, ". "), "nothing has come yet: check your connection, and try again")
}

// CheckSize refuses, with [ErrMismatch], a file whose size shows that it is not the city's zip.
func (c City) CheckSize(size int64) error { return request(c.entry, GetOptions{}).CheckSize(size) }

// A Sighting is a file that [FindZips] has noticed.
type Sighting struct {
	Path     string
	Modified int64 // in nanoseconds since 1970; 0 with a Problem
	// Problem tells of a near miss, such as the right name cut short. Without one the
	// file has the zip's size, and is worth giving as [GetOptions].File.
	Problem string
}

// FindZips reads dir once, and returns for each of the cities the files that may be its zip.
func FindZips(dir string, cities []City) [][]Sighting {
	listing, found := fetch.List(dir), make([][]Sighting, len(cities))
	for i, c := range cities {
		for _, seen := range listing.Find(request(c.entry, GetOptions{})) {
			found[i] = append(found[i], Sighting(seen))
		}
	}
	return found
}

// CheckAvailable says why the city can't be downloaded, or returns nil.
func (c City) CheckAvailable() error {
	if c.Reason != "" {
		return fmt.Errorf("%s can't be downloaded: %s", c.Name, c.Reason)
	}
	return c.entry.Check() // a City that Installer didn't make has no entry
}

func request(e Entry, opts GetOptions) fetch.Request {
	return fetch.Request{
		City: e.City, ID: e.Pack, Zip: e.Zip, Size: e.Size, SHA256: e.SHA256, URLs: e.addresses(),
		Progress: func(stage string, done int64) { opts.progress(stage, done, e.Size) },
		Note:     opts.note,
	}
}

func (in *Installer) fetch(ctx context.Context, e Entry, opts GetOptions) (string, error) {
	r := request(e, opts)
	switch {
	case opts.File != nil:
		return in.store.Import(ctx, r, opts.File)
	case opts.WatchDir != "" && opts.NoWait:
		return in.store.Look(ctx, r, opts.WatchDir)
	case opts.WatchDir != "":
		return in.store.Watch(ctx, r, opts.WatchDir)
	}
	return in.store.Download(ctx, r)
}
