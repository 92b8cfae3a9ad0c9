package campaign

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/recipe"
)

// packProgress tells how far the packs have come, and how long the engine still needs.
type packProgress struct {
	tell func(Event)

	mu          sync.Mutex
	done, total int
	stepsLeft   map[*City][]string
	times       map[string][]time.Duration // by step
	running     string                     // what the engine is doing, or ""
}

func newPackProgress(cities []*City, tell func(Event)) *packProgress {
	p := &packProgress{tell: tell, total: len(cities), stepsLeft: map[*City][]string{}, times: map[string][]time.Duration{}}
	for _, c := range cities {
		if c.needsEngine() {
			p.stepsLeft[c] = c.Plan.Pack.EngineSteps
		}
	}
	p.show()
	return p
}

// step takes note of an engine step that starts or, if it has a time, that has ended.
func (p *packProgress) step(c *City, step string, took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = step + " of " + c.Name
	if took > 0 {
		p.running, p.times[step] = "", append(p.times[step], took)
		p.stepsLeft[c] = p.stepsLeft[c][slices.Index(p.stepsLeft[c], step)+1:]
	}
	p.show()
}

func (p *packProgress) ended(c *City) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	if _, hadEngine := p.stepsLeft[c]; hadEngine {
		p.running = ""
		delete(p.stepsLeft, c)
	}
	p.show()
}

func (p *packProgress) show() {
	// A kind of step that was never timed is taken to last as long as the other kind.
	either := mean(slices.Concat(p.times[recipe.Classique], p.times[recipe.Cuire]))
	var left time.Duration
	for _, steps := range p.stepsLeft {
		for _, step := range steps {
			left += cmp.Or(mean(p.times[step]), either)
		}
	}
	p.tell(Progress{Doing: cmp.Or(p.running, "packing "+cli.Count(p.total, "city", "cities")), Done: int64(p.done), Total: int64(p.total), Left: left})
}

func mean(times []time.Duration) time.Duration {
	var sum time.Duration
	for _, took := range times {
		sum += took
	}
	return sum / time.Duration(max(len(times), 1))
}
