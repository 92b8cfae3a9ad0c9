package campaign

import (
	"context"

	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/report/picture"
)

// newMaps returns the conversions that this night has written.
func (n *night) newMaps() []publish.Map {
	var maps []publish.Map
	for _, c := range n.Cities {
		if n.outcomes[c].Converted && n.writes {
			maps = append(maps, publish.Map{Dir: c.Dir, Conversion: c.Record.Convert.Conversion})
		}
	}
	return maps
}

// startDrawing makes the pictures of some maps in the background, so that the packs can be made meanwhile.
// It returns a function that waits for the last picture, and shows the progress while it waits.
func (n *night) startDrawing(ctx context.Context, maps []publish.Map) (wait func()) {
	drawn := make(chan picture.Set, len(maps))
	pool := parallel.Options[publish.Map, picture.Set]{Jobs: n.Settings.Jobs, Finished: func(set picture.Set) { drawn <- set }}
	go func() {
		defer close(drawn)
		_, _ = parallel.Map(ctx, maps, pool, func(ctx context.Context, m publish.Map) (picture.Set, error) {
			set, _ := picture.Prepare(ctx, n.Dir, m.Dir, m.Conversion) // The report tries again, and says why it can't.
			return set, nil
		})
	}()
	return func() {
		progress := Progress{Doing: "drawing the maps", Total: int64(len(maps))}
		n.tell(progress)
		for range drawn {
			progress.Done++
			n.tell(progress)
		}
	}
}
