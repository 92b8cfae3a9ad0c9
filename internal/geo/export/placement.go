// Package export writes a map in longitudes and latitudes: as OpenStreetMap XML that the
// game's importer turns back into the same map, and as RFC 7946 GeoJSON.
package export

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/paulmach/orb"
	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/internal/geo/grid"
	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/uasset"
)

// A Map is a city's map, and where to put it.
type Map struct {
	City, Source string
	// Read makes one pass over the features, and fails unless they fit on Earth about Origin.
	Read func(visit func(*uasset.Feature) error) error

	Origin orb.Point
	OnGrid bool   // about Origin, the points are whole multiples of 1e-7 degrees
	Note   string // says how well Origin is known
}

// Warnings are the features that an export could not keep as they are.
type Warnings struct {
	WithoutLevels int // buildings, for which the importer draws a number, even if it is given 0

	Count int
	First []string
}

// Lines returns the warnings as a person reads them.
func (w Warnings) Lines() []string {
	lines := slices.Clone(w.First)
	if more := w.Count - len(w.First); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more such shapes, %d in all", more, w.Count))
	}
	if w.WithoutLevels > 0 {
		lines = append(lines, fmt.Sprintf("the importer will make up 3 to 12 levels for each building that has none (%d)", w.WithoutLevels))
	}
	return lines
}

// Positions are in nanodegrees, which is a tenth of a millimetre.
const (
	perDegree = 1e9
	perCell   = 100 // in a step of OpenStreetMap's grid
)

func nanodegrees(p orb.Point) normalize.Position {
	return normalize.Position{X: int64(math.Round(p.Lon() * perDegree)), Y: int64(math.Round(p.Lat() * perDegree))}
}

// position returns a stored point's original node or, if it has none, where it lies.
func (m *Map) position(p orb.Point) normalize.Position {
	if m.OnGrid {
		if node, near := grid.Node(p, m.Origin); near {
			return nanodegrees(node)
		}
	}
	return nanodegrees(grid.Position(p, m.Origin))
}

// appendDegrees appends 7 decimals, or 9 where they are needed.
func appendDegrees(dst []byte, nano int64) []byte {
	if nano < 0 {
		dst, nano = append(dst, '-'), -nano
	}
	dst = strconv.AppendInt(dst, nano/perDegree, 10)
	point := len(dst)
	dst = strconv.AppendInt(dst, perDegree+nano%perDegree, 10) // the leading 1 keeps the zeros
	dst[point] = '.'
	return bytes.TrimSuffix(dst, []byte("00"))
}

// pipe runs fill, which appends text to a queue, while another goroutine writes that text to w.
func pipe(ctx context.Context, w io.Writer, fill func(context.Context, *stream.Queue) error) error {
	both, ctx := errgroup.WithContext(ctx)
	queue := stream.NewQueue()
	both.Go(func() error {
		return queue.Drain(ctx, func(text []byte) error {
			_, err := w.Write(text)
			return err
		})
	})
	both.Go(func() error {
		if err := fill(ctx, queue); err != nil {
			return err
		}
		return queue.Close(ctx)
	})
	return both.Wait()
}
