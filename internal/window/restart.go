package window

import (
	"strings"
	"sync"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

// restarts knows which cities of a game have changed since the window opened, here or from a terminal.
// The game must be restarted to see them.
type restarts struct {
	atLaunch map[string]installer.City // by pack, since a newer list may rename a city

	mu      sync.Mutex
	changed map[string]bool // by name
}

func newRestarts(cities []installer.City) *restarts {
	r := &restarts{atLaunch: map[string]installer.City{}, changed: map[string]bool{}}
	for _, c := range cities {
		r.atLaunch[strings.ToLower(c.Pack)] = c
	}
	return r
}

func (r *restarts) noteJob(job queue.Status) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if job.Result != nil && job.Result.Changed {
		r.changed[job.City] = true
	}
}

// hasChanged stays true of a city that has changed and then changed back.
func (r *restarts) hasChanged(c installer.City) bool {
	old := r.atLaunch[strings.ToLower(c.Pack)]
	isOtherPack := c.InstalledVersion != old.InstalledVersion || old.InstalledSHA256 != "" && c.InstalledSHA256 != old.InstalledSHA256
	r.mu.Lock()
	defer r.mu.Unlock()
	if isOtherPack || c.IsInstalled() != old.IsInstalled() || old.Damaged && !c.Damaged {
		r.changed[c.Name] = true
	}
	return r.changed[c.Name]
}
