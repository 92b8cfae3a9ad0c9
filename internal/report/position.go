package report

import (
	"fmt"
	"math"

	"github.com/lifeplay-revival/reprise/internal/geo"
)

// position returns as much of the map's origin as is known.
func position(l geo.Location) string {
	if !l.HasLat() {
		return ""
	}
	latitude := degrees(l.Lat, l.LatErrorM, "N", "S")
	if !l.HasLon() {
		return latitude + ", longitude unknown"
	}
	text := latitude + ", " + degrees(l.Lon, l.LonErrorM, "E", "W")
	if !l.Exact() {
		text += " (roughly)"
	}
	return text
}

// degrees gives about as many decimals as the error allows, and at most five, which is a metre.
func degrees(angle, errorMetres float64, positive, negative string) string {
	const metresPerDegree = 111_000
	decimals := max(int(math.Round(math.Log10(metresPerDegree/max(errorMetres, 1)))), 0)
	direction := positive
	if angle < 0 {
		direction = negative
	}
	return fmt.Sprintf("%.*f°\u00a0%s", decimals, math.Abs(angle), direction)
}
