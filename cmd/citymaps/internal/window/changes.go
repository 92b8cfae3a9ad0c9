package window

import (
	"strings"
	"sync"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/installer"
)

// changes are the cities of a game that have been put in place since the window opened, here or from a terminal.
type changes struct {
	atLaunch map[string]installer.City // by pack, since a new index may rename a city

	mu      sync.Mutex
	changed map[string]bool
}

func newChanges(cities []installer.City) *changes {
	ch := &changes{atLaunch: map[string]installer.City{}, changed: map[string]bool{}}
	for _, c := range cities {
		ch.atLaunch[strings.ToLower(c.Pack)] = c
	}
	return ch
}

func (ch *changes) noteJob(job queue.Status) { ch.note(job.City, job.Changed) }

// note reports whether the city has changed, now or earlier.
func (ch *changes) note(city string, changed bool) bool {
	ch.mu.Lock()
	defer ch.mu.Unlock()
	ch.changed[city] = ch.changed[city] || changed
	return ch.changed[city]
}

func (ch *changes) needsRestart(c installer.City) bool {
	old := ch.atLaunch[strings.ToLower(c.Pack)]
	changed := c.IsInstalled() != old.IsInstalled() || c.InstalledVersion != old.InstalledVersion || old.Damaged && !c.Damaged ||
		old.InstalledSHA256 != "" && c.InstalledSHA256 != old.InstalledSHA256
	return ch.note(c.Name, changed) && c.IsInstalled() && !c.Damaged
}
