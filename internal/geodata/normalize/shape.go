// Package normalize turns a feature's stored values into those that every output format
// shows: rounded positions, closed counter-clockwise rings, and text without XML entities.
package normalize

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/uasset"
)

// A Position is a point in whole units of the output, such as centimetres, X east and Y north.
// Integers make closure and winding exact, and print several times faster than floats.
type Position struct{ X, Y int64 }

// Metres returns a position in centimetres as a point in metres.
func (p Position) Metres() orb.Point { return orb.Point{float64(p.X) / 100, float64(p.Y) / 100} }

const maxCentimetres = 20_000 * 1000 * 100

// Centimetres rounds a stored length, halves away from zero. It returns false past 20,000 km, and for a NaN.
func Centimetres(stored float64) (int64, bool) {
	const underHalf = 0.49999999999999994 // with it, truncating is math.Round, but faster
	return int64(stored + math.Copysign(underHalf, stored)), math.Abs(stored) <= maxCentimetres
}

// Height returns f's height in whole centimetres.
func Height(f *uasset.Feature) (int64, error) {
	height, ok := Centimetres(f.Height)
	if !ok {
		return 0, outOfRange(f, "its height", f.Height)
	}
	return height, nil
}

// AppendLocal appends f's points in whole centimetres. It fails on a number that no map can hold.
func AppendLocal(dst []Position, f *uasset.Feature) ([]Position, error) {
	for i, point := range f.Points {
		x, xOK := Centimetres(point.X())
		y, yOK := Centimetres(point.Y())
		if !xOK {
			return dst, outOfRange(f, fmt.Sprintf("X of point %d", i), point.X())
		}
		if !yOK {
			return dst, outOfRange(f, fmt.Sprintf("Y of point %d", i), point.Y())
		}
		dst = append(dst, Position{x, -y})
	}
	return dst, nil
}

func outOfRange(f *uasset.Feature, what string, stored float64) error {
	if math.IsNaN(stored) || math.IsInf(stored, 0) {
		return fmt.Errorf("%s: %s is %v", Describe(f), what, stored)
	}
	return fmt.Errorf("%s: %s is %.7g km, over the limit of 20,000 km", Describe(f), what, stored/1e5)
}

// Describe names a feature in a message.
func Describe(f *uasset.Feature) string {
	if f.Name == "" {
		return fmt.Sprintf("%s %d", f.Kind, f.Index)
	}
	return fmt.Sprintf("%s %d (%.60q)", f.Kind, f.Index, Text(f.Name))
}

// Shape makes a road's positions a line of 2 or more, and an area's a closed counter-clockwise
// ring of 4 or more, in place. An empty shape stays empty. The warning is empty for a sound shape.
func Shape(kind uasset.Kind, shape []Position) (_ []Position, warning string) {
	switch {
	case len(shape) == 0:
		return shape, "has no points: its geometry is null"
	case kind == uasset.Road && len(shape) == 1:
		return append(shape, shape[0]), "has one point: its line is padded to 2 positions"
	case kind == uasset.Road:
		return shape, ""
	}
	if shape[0] != shape[len(shape)-1] {
		shape = append(shape, shape[0])
	}
	for len(shape) < 4 {
		shape, warning = append(shape, shape[0]), "has too few points: its ring is padded to 4 positions"
	}
	if Clockwise(shape) {
		slices.Reverse(shape)
	}
	return shape, warning
}

// Clockwise reports whether a closed ring has a negative area.
func Clockwise(ring []Position) bool {
	// Each term fits in 64 bits, but their sum needs more.
	var high int64
	var low, carry uint64
	for i := 1; i < len(ring); i++ {
		term := ring[i-1].X*ring[i].Y - ring[i].X*ring[i-1].Y
		low, carry = bits.Add64(low, uint64(term), 0)
		high += term>>63 + int64(carry)
	}
	return high < 0
}
