package produce

import (
	"cmp"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/convert"
)

// Steps is how far the engine has come.
type Steps struct {
	Done, Total int
	Left        time.Duration // going by the steps timed so far; 0 if none is
}

// A progress counts the engine's steps while any is left, and else bytes of map: a city counts
// a quarter as it is converted, and the rest when it ends.
type progress struct {
	showBytes func(convert.Progress)
	showSteps func(Steps)

	mu             sync.Mutex
	total          convert.Progress
	convertedShare float64
	endedBytes     int64

	pending map[string][]string // each city's engine steps that are left
	done    int
	timed   map[string][]time.Duration // by step
}

var engineSteps = []string{"classique", "cuire"}

func newProgress(tasks []*task, opts Options) *progress {
	p := &progress{showBytes: opts.Progress, showSteps: opts.Steps, pending: map[string][]string{}, timed: map[string][]time.Duration{}}
	for _, t := range tasks {
		if t.fate != deferred {
			p.total.TotalCities++
			p.total.TotalBytes += t.Planned.MapBytes
		}
	}
	return p
}

func (p *progress) converted(now convert.Progress) {
	p.change(func() { p.convertedShare = float64(now.Bytes) / float64(max(now.TotalBytes, 1)) })
}

func (p *progress) expect(city string, steps int) {
	p.change(func() { p.pending[city] = engineSteps[len(engineSteps)-steps:] })
}

func (p *progress) stepDone(city, step string, took time.Duration) {
	p.change(func() {
		if steps := p.pending[city]; len(steps) > 0 {
			p.pending[city] = steps[1:]
			p.done++
		}
		if took > 0 {
			p.timed[step] = append(p.timed[step], took)
		}
	})
}

func (p *progress) ended(t *task) {
	p.change(func() {
		p.total.Cities++
		p.endedBytes += t.Planned.MapBytes
		delete(p.pending, t.Name)
	})
}

func (p *progress) change(apply func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	apply()
	p.total.Bytes = (int64(p.convertedShare*float64(p.total.TotalBytes)) + 3*p.endedBytes) / 4
	if steps := p.steps(); steps.Done < steps.Total && p.showSteps != nil {
		p.showSteps(steps)
	} else if p.showBytes != nil {
		p.showBytes(p.total)
	}
}

// steps takes a kind of step that was never timed to last as long as the others.
func (p *progress) steps() Steps {
	var all []time.Duration
	means := map[string]time.Duration{}
	for step, times := range p.timed {
		all, means[step] = append(all, times...), mean(times)
	}
	s, overall := Steps{Done: p.done, Total: p.done}, mean(all)
	for _, steps := range p.pending {
		for _, step := range steps {
			s.Total++
			s.Left += cmp.Or(means[step], overall)
		}
	}
	return s
}

func mean(times []time.Duration) (sum time.Duration) {
	for _, took := range times {
		sum += took
	}
	return sum / time.Duration(max(len(times), 1))
}
