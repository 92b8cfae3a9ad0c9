// Package privateapi gives citymaps those parts of package installer that are not for other
// programs. Whatever installer exports stays for good; what is here may change.
package privateapi

import (
	"context"
	"time"

	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
)

// Of returns the private side of an *installer.Installer. Package installer sets it.
var Of func(in interface{ IndexPaths() []string }) Installer

// DetailsOf returns the private side of an installer.City. Package installer sets it.
var DetailsOf func(c interface{ IsInstalled() bool }) Details

// Details are what an installer.City doesn't show.
type Details struct {
	SHA256 string // of the index's zip
	// Needs and InstalledNeeds are the oldest game that the index's pack, and the installed one, run on; "" if unknown.
	Needs, InstalledNeeds string
	Unfit                 error  // why the installed pack is not for this game
	Stamp                 uint32 // changes with the installed files
}

// A Version is a copy of a city in _ancien, whose files have been read.
type Version struct {
	Path             string
	Version, Needs   string    // "" if unknown
	Time             time.Time // when it was set aside
	Checked, Damaged bool      // it has a receipt; it differs from that
}

// RepairOptions say where else than in Saved/Downloads the zip may be.
type RepairOptions struct {
	File     string // the zip itself
	WatchDir string
	Progress func(stage string, done, total int64)
}

// HostWait is how long a list of cities may wait for the live index. It leaves time to show the list within 3 s.
const HostWait = 2500 * time.Millisecond

// An Installer is safe for concurrent use.
type Installer interface {
	// Reload reads the indexes again if their files have changed. With live, an index that has a
	// hosted.json gives way to the last good copy of its live index. No such host is asked.
	Reload(ctx context.Context, live bool)
	// AskHosts fetches the live indexes that Reload has found, and keeps them. It reports whether
	// all came; the installer's Warnings tell of those that didn't.
	AskHosts(ctx context.Context) bool
	// KeepPictures fetches the live indexes' pictures that are not on this computer yet.
	KeepPictures(ctx context.Context)
	// LiveHosts returns the hosts that the indexes' hosted.json name, whether they are asked or not.
	LiveHosts() []string
	// PicturesAtHand returns, by pack id, the hash of each picture that needs no request to a live index's host.
	PicturesAtHand(ctx context.Context) map[string]string
	// Gallery returns the cities' facts. An error only tells why some are missing.
	Gallery(ctx context.Context) (gallery.Gallery, error)

	// CheckPresent refuses a game that has been moved or deleted since it was opened.
	CheckPresent() error
	// Versions returns the copies of a pack that RollbackTo may bring back, from the newest.
	Versions(ctx context.Context, packID string) ([]Version, error)
	// Repair installs again the zip that a pack's receipt names. It returns the folder that holds the damaged copy.
	Repair(ctx context.Context, packID string, opts RepairOptions) (backup string, err error)
}
