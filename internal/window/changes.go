package window

import (
	"strings"
	"sync"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

// A changeTracker knows which cities of a game have changed since the window opened, whether
// here or from a terminal. The game must be restarted to see them.
type changeTracker struct {
	atLaunch map[string]installer.City // by pack, since a newer list may rename a city

	mu      sync.Mutex
	changed map[string]bool // by name
}

func newChangeTracker(cities []installer.City) *changeTracker {
	t := &changeTracker{atLaunch: map[string]installer.City{}, changed: map[string]bool{}}
	for _, c := range cities {
		t.atLaunch[strings.ToLower(c.Pack)] = c
	}
	return t
}

func (t *changeTracker) noteJob(job queue.Status) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if job.Result != nil && job.Result.Changed {
		t.changed[job.City] = true
	}
}

// hasChanged stays true of a city that has changed and then changed back.
func (t *changeTracker) hasChanged(c installer.City) bool {
	old := t.atLaunch[strings.ToLower(c.Pack)]
	isOtherPack := c.InstalledVersion != old.InstalledVersion || old.InstalledSHA256 != "" && c.InstalledSHA256 != old.InstalledSHA256
	t.mu.Lock()
	defer t.mu.Unlock()
	if isOtherPack || c.IsInstalled() != old.IsInstalled() || old.Damaged && !c.Damaged {
		t.changed[c.Name] = true
	}
	return t.changed[c.Name]
}
