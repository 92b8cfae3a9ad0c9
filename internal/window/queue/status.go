package queue

import (
	"slices"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
)

// A Phase is where a job stands.
type Phase string

// The phases.
const (
	Queued    Phase = "queued"
	Running   Phase = "running"
	Waiting   Phase = "waiting" // for its zip to come through the browser
	Paused    Phase = "paused"  // the program ended before the job did
	Done      Phase = "done"
	Failed    Phase = "failed"
	Cancelled Phase = "cancelled"
)

// An Action is what a job does to its city.
type Action string

// The actions.
const (
	Download  Action = "download"
	Install   Action = "install"
	Repair    Action = "repair"
	Verify    Action = "verify"
	Uninstall Action = "uninstall"
	Rollback  Action = "rollback"
)

// NeedsZip reports whether the action may have to download a zip.
func (a Action) NeedsZip() bool { return a == Download || a == Install || a == Repair }

// A Status is a job as the player sees it.
type Status struct {
	ID     int
	City   string // its Name
	Title  string
	Action Action
	Phase  Phase
	// Zip and Host are those of the pack that the job gets, if it gets one.
	Zip, Host string

	// These are for a job that is Running.
	Stage       string
	Done, Total int64
	Posing      bool   // it can no longer be cancelled
	Stalled     bool   // nothing is coming, so the next job has begun
	Setback     string // the latest failure after which the work goes on, such as a try that will be repeated

	// Result is set once the job is Done.
	Result *installer.Result
	// Failure is set if the job has Failed, or is Waiting because every link has failed.
	Failure Failure

	// These are for a job that is Waiting.
	Link string // to open in the browser
	File FileProblem

	lastSeen snapshot // the city as it was when the job last ran
}

// A Failure is an error, in a form that can be stored.
type Failure struct {
	Kind cause.Kind `json:"kind"`
	Text string     `json:"text"`
}

func failureOf(err error) Failure { return Failure{cause.Of(err), err.Error()} }

// A FileProblem says why a file of the player's was not taken.
type FileProblem struct {
	Failure
	NearMiss bool                    // the file was not read, and Text is in the player's words
	OtherZip installer.OtherZipError // set if the file is another pack
	Chosen   bool                    // the player chose the file; otherwise it was seen in the browser's folder
}

// mayBeRight reports whether the file may be the zip, although it could not be copied.
func (p FileProblem) mayBeRight() bool {
	return p.Text != "" && !p.NearMiss && p.Kind != cause.WrongFile
}

// IsOver reports whether the job has ended, well or not.
func (s Status) IsOver() bool { return s.Phase == Done || s.Phase == Failed || s.Phase == Cancelled }

// HasFailed reports whether the job has Failed, or is Waiting because every link has failed.
func (s Status) HasFailed() bool { return s.Failure.Text != "" }

// finalFailures are those that another try of the same job can't change.
var finalFailures = []cause.Kind{
	cause.BadPack, cause.OtherEngine, cause.NewerGame, cause.OtherGame, cause.Withdrawn, cause.ListChanged, cause.CityChanged,
	cause.Damaged, cause.DamagedBackup,
}

// CanRetry reports whether another try could end differently.
func (s Status) CanRetry() bool {
	switch s.Phase {
	case Waiting:
		return s.HasFailed() || s.File.mayBeRight()
	case Failed:
		return !slices.Contains(finalFailures, s.Failure.Kind)
	}
	return s.Phase == Cancelled || s.Phase == Paused
}

// A snapshot is what is known of a city on the disk. What a job says is only true while that stays the same.
type snapshot struct {
	taken, installed, damaged, unfit, withdrawn, hasZip bool
	version, sha256                                     string
	stamp                                               uint32
}

func (s Status) snapshotOf(c installer.City) snapshot {
	return snapshot{
		taken: true, installed: c.IsInstalled(), damaged: c.Damaged, unfit: c.Unfit != "", withdrawn: c.Withdrawn,
		version: c.InstalledVersion, sha256: c.InstalledSHA256, stamp: c.Stamp,
		hasZip: (s.Action == Download || s.Phase == Waiting) && c.Size > 0 && c.Downloaded == c.Size,
	}
}
