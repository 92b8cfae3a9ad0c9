package report

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/pictures"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
)

// Progress counts the cities to draw, and the bytes of their GeoJSON.
type Progress struct {
	Done, Total           int
	DoneBytes, TotalBytes int64
}

// A drawing is a city's pictures, or why it has none. It is zero if the run ended first.
type drawing struct {
	pictures.Set
	err error
}

func hasConversion(c *state.City) bool { return c.Conversion.GeoJSON.SHA256 != "" }

// drawAll returns a drawing for each of the view's cities.
func drawAll(ctx context.Context, view *state.View, opts Options) []drawing {
	drawings := make([]drawing, len(view.Cities))
	var missing []int
	var progress Progress
	for i, c := range view.Cities {
		if !hasConversion(c) {
			continue
		}
		var found bool
		drawings[i].Set, found = pictures.Find(view.Dir, c.Conversion)
		if !found {
			missing = append(missing, i)
			progress.Total++
			progress.TotalBytes += c.Conversion.GeoJSON.Bytes
		}
	}
	var workers errgroup.Group
	workers.SetLimit(opts.Jobs)
	var mu sync.Mutex
	for _, i := range missing {
		workers.Go(func() error {
			conversion := view.Cities[i].Conversion
			set, err := pictures.Prepare(ctx, view.Dir, conversion)
			if err != nil && ctx.Err() != nil {
				return nil
			}
			drawings[i] = drawing{set, err}
			mu.Lock()
			defer mu.Unlock()
			progress.Done++
			progress.DoneBytes += conversion.GeoJSON.Bytes
			if opts.Progress != nil {
				opts.Progress(progress)
			}
			return nil
		})
	}
	_ = workers.Wait() // errors are in the drawings
	return drawings
}
