// Package privateapi gives citymaps those parts of package installer that are not for other
// programs. Whatever installer exports stays for good; what is here may change.
package privateapi

import (
	"context"
	"time"
)

// Of returns the private side of an *installer.Installer. Package installer sets it.
var Of func(in interface{ IndexPaths() []string }) Installer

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
}
