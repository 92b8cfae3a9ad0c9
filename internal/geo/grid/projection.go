package grid

import (
	"math"

	"github.com/paulmach/orb"
)

const (
	// MetresPerDegree is the importer's length of a degree of latitude.
	MetresPerDegree = 40_075_036.0 / 360
	// PerDegree is the number of rows, and of columns, in a degree.
	PerDegree = 1e7

	cmPerDegree = 100 * MetresPerDegree
	cmPerRow    = cmPerDegree / PerDegree
	radians     = math.Pi / 180
)

// Cosine is the cosine of a latitude as the importer takes it, in 32 bits.
func Cosine(lat float64) float64 { return float64(float32(math.Cos(float64(float32(lat * radians))))) }

// Position returns where a stored point lies. Its longitude may pass ±180.
func Position(p, origin orb.Point) orb.Point {
	// The cosine is a staircase, so it is taken of the latitude as it will be written.
	lat := math.Round((origin.Lat()-p.Y()/cmPerDegree)*1e9) / 1e9
	return orb.Point{origin.Lon() + p.X()/cmPerDegree/Cosine(lat), lat}
}

// Node returns the point of the grid that is nearest to a stored point, and whether the
// importer would store it within a millimetre of p, give or take the rounding of its floats.
func Node(p, origin orb.Point) (node orb.Point, near bool) {
	lat := math.Round((origin.Lat()-p.Y()/cmPerDegree)*PerDegree) / PerDegree
	cmPerDegreeEast := cmPerDegree * Cosine(lat)
	lon := math.Round((origin.Lon()+p.X()/cmPerDegreeEast)*PerDegree) / PerDegree
	dx, dy := (lon-origin.Lon())*cmPerDegreeEast-p.X(), (origin.Lat()-lat)*cmPerDegree-p.Y()
	tolerance := 0.08 + 1.8e-7*math.Sqrt(p.X()*p.X()+p.Y()*p.Y())
	return orb.Point{lon, lat}, dx*dx+dy*dy <= tolerance*tolerance
}

// Box returns the bounds of the positions that stored bounds can hold.
func Box(stored orb.Bound, origin orb.Point) orb.Bound {
	south, north := origin.Lat()-stored.Max.Y()/cmPerDegree, origin.Lat()-stored.Min.Y()/cmPerDegree
	narrowest := cmPerDegree * math.Cos(min(max(-south, north), 90)*radians)
	return orb.Bound{
		Min: orb.Point{origin.Lon() + min(stored.Min.X(), 0)/narrowest, south},
		Max: orb.Point{origin.Lon() + max(stored.Max.X(), 0)/narrowest, north},
	}
}

// fraction returns how far v lies from the nearest whole number, from -0.5 to 0.5.
func fraction(v float64) float64 { return v - math.RoundToEven(v) }
