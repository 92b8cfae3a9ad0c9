package produce

import (
	"sync"

	"github.com/lifeplay-revival/reprise/convert"
)

// A progress turns the two halves of a night into one progress, in bytes of map: a city
// counts a quarter as it is converted, and the rest when it ends.
type progress struct {
	report func(convert.Progress)

	mu             sync.Mutex
	total          convert.Progress
	convertedShare float64
	endedBytes     int64
}

func newProgress(plan *convert.Plan, report func(convert.Progress)) *progress {
	m := &progress{report: report, total: convert.Progress{TotalCities: len(plan.Cities)}}
	for _, city := range plan.Cities {
		m.total.TotalBytes += city.MapBytes
	}
	return m
}

func (m *progress) converted(p convert.Progress) {
	m.change(func() { m.convertedShare = float64(p.Bytes) / float64(max(p.TotalBytes, 1)) })
}

func (m *progress) finished(city convert.Planned) {
	m.change(func() {
		m.total.Cities++
		m.endedBytes += city.MapBytes
	})
}

func (m *progress) change(apply func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	apply()
	m.total.Bytes = (int64(m.convertedShare*float64(m.total.TotalBytes)) + 3*m.endedBytes) / 4
	if m.report != nil {
		m.report(m.total)
	}
}
