package queue

import (
	"slices"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

// A Phase is where a job stands.
type Phase string

// The phases.
const (
	Queued    Phase = "queued"
	Running   Phase = "running"
	Waiting   Phase = "waiting" // for its zip to come through the browser
	Paused    Phase = "paused"  // the program ended first
	Done      Phase = "done"
	Failed    Phase = "failed"
	Cancelled Phase = "cancelled"
)

// The actions. The first two get the index's zip.
const (
	Download  = "download"
	Install   = "install"
	Repair    = "repair"
	Verify    = "verify"
	Uninstall = "uninstall"
	Rollback  = "rollback"
)

// A Status is a job as the player sees it.
type Status struct {
	ID       int    `json:"id"` // tells a job from an earlier one that ended the same way
	City     string `json:"city"`
	Action   string `json:"action"`
	Phase    Phase  `json:"phase"`
	Stage    string `json:"stage,omitempty"`
	Done     int64  `json:"done"`
	Total    int64  `json:"total"`
	Posing   bool   `json:"posing,omitempty"`
	Message  string `json:"message,omitempty"` // the latest setback, or how it ended
	Changed  bool   `json:"changed,omitempty"` // the game's files
	Warning  string `json:"warning,omitempty"`
	Folder   string `json:"folder,omitempty"` // that holds a zip that was only downloaded
	Backup   string `json:"backup,omitempty"`
	Link     string `json:"link,omitempty"`
	WatchDir string `json:"watch_dir,omitempty"`
	// Cause says how the addresses failed, for a job that is Waiting after it has tried some.
	Cause string `json:"cause,omitempty"`

	Kind    cause.Kind  `json:"-"` // of Cause, or of a failure
	File    FileProblem `json:"-"` // for a job that is Waiting
	Stalled bool        `json:"-"` // nothing is coming, so the next job has begun

	after snapshot // of the city, when the job last worked
}

// A FileProblem says why a file of the player's was not taken.
type FileProblem struct {
	Name     string
	Text     string
	Kind     cause.Kind
	NearMiss bool // it was not read, and Text is in plain words
	Chosen   bool // rather than seen in the browser's folder
}

// IsOver reports whether the job has ended, well or not.
func (s Status) IsOver() bool { return s.Phase == Done || s.Phase == Failed || s.Phase == Cancelled }

// IsTransfer reports whether the job gets the index's zip.
func (s Status) IsTransfer() bool { return s.Action == Download || s.Action == Install }

// CanRetry reports whether another try could end otherwise.
func (s Status) CanRetry() bool {
	switch s.Phase {
	case Waiting:
		return s.Cause != "" || s.File.isCopyFailure()
	case Failed:
		return !slices.Contains([]cause.Kind{cause.BadPack, cause.OtherEngine, cause.NewerGame, cause.ListChanged, cause.CityChanged, cause.Damaged}, s.Kind)
	}
	return s.Phase == Cancelled || s.Phase == Paused
}

// isCopyFailure reports whether the file may be the right one all the same.
func (p FileProblem) isCopyFailure() bool {
	return p.Text != "" && !p.NearMiss && p.Kind != cause.WrongFile
}

// A snapshot is what the disk holds of a city. What a job says is only true while that lasts.
type snapshot struct {
	taken, installed, damaged, hasZip bool
	version, sha256                   string
	stamp                             uint32
}

func (s Status) snapshotOf(c installer.City) snapshot {
	return snapshot{
		taken: true, installed: c.IsInstalled(), damaged: c.Damaged, version: c.InstalledVersion, sha256: c.InstalledSHA256,
		hasZip: (s.Action == Download || s.Phase == Waiting) && c.Downloaded == c.Size, stamp: privateapi.DetailsOf(c).Stamp,
	}
}
