package geodata

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
)

// A position is a point of the output in whole centimetres, x east and y north.
// Integers make closure and winding exact, and print several times faster than floats.
type position struct{ x, y int64 }

const maxCentimetres = 20_000 * 1000 * 100

// centimetres rounds a stored length, halves away from zero. It is false for a NaN too.
func centimetres(stored float64) (int64, bool) {
	return int64(math.Round(stored)), math.Abs(stored) <= maxCentimetres
}

func outOfRange(stored float64) string {
	if math.IsNaN(stored) || math.IsInf(stored, 0) {
		return fmt.Sprint(stored)
	}
	return fmt.Sprintf("%.7g km, over the limit of 20,000 km", stored/1e5)
}

// clockwise reports whether a closed ring has a negative area.
func clockwise(ring []position) bool {
	// Each term fits in 64 bits, but their sum needs more.
	var high int64
	var low, carry uint64
	for i := 1; i < len(ring); i++ {
		term := ring[i-1].x*ring[i].y - ring[i].x*ring[i-1].y
		low, carry = bits.Add64(low, uint64(term), 0)
		high += term>>63 + int64(carry)
	}
	return high < 0
}

// appendMetres appends centimetres as metres, with no exponent, trailing zero or -0.
func appendMetres(dst []byte, cm int64) []byte {
	if cm < 0 {
		dst, cm = append(dst, '-'), -cm
	}
	dst = strconv.AppendInt(dst, cm/100, 10)
	switch tenths, hundredths := byte(cm%100/10), byte(cm%10); {
	case hundredths != 0:
		return append(dst, '.', '0'+tenths, '0'+hundredths)
	case tenths != 0:
		return append(dst, '.', '0'+tenths)
	}
	return dst
}

func appendPositions(dst []byte, shape []position) []byte {
	separator := byte('[')
	for _, p := range shape {
		dst = appendMetres(append(dst, separator, '['), p.x)
		dst = append(appendMetres(append(dst, ','), p.y), ']')
		separator = ','
	}
	return append(dst, ']')
}
