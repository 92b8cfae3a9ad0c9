// Package progress works out how far a night has come, and how long the engine still needs.
package progress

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

// A Night counts the engine's steps while any is left, and else bytes of map: a city counts
// a quarter as it is converted, and the rest when it ends.
type Night struct {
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

// New counts towards total's cities and bytes. Either function may be nil.
func New(total convert.Progress, showBytes func(convert.Progress), showSteps func(Steps)) *Night {
	return &Night{total: total, showBytes: showBytes, showSteps: showSteps, pending: map[string][]string{}, timed: map[string][]time.Duration{}}
}

// Converted takes the progress of the conversions.
func (p *Night) Converted(now convert.Progress) {
	p.change(func() { p.convertedShare = float64(now.Bytes) / float64(max(now.TotalBytes, 1)) })
}

// Expect takes the number of engine steps that a city needs.
func (p *Night) Expect(city string, steps int) {
	p.change(func() { p.pending[city] = engineSteps[len(engineSteps)-steps:] })
}

// StepDone counts an engine step. One that a checkpoint spared took no time.
func (p *Night) StepDone(city, step string, took time.Duration) {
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

// Ended counts a city as finished, however it ended.
func (p *Night) Ended(city string, mapBytes int64) {
	p.change(func() {
		p.total.Cities++
		p.endedBytes += mapBytes
		delete(p.pending, city)
	})
}

func (p *Night) change(apply func()) {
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
func (p *Night) steps() Steps {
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
