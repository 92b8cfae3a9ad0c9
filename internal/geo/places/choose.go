package places

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geo"

	"github.com/lifeplay-revival/reprise/internal/geo/grid"
)

const (
	// ReachM is how far a map's origin may lie from the place that it is named after, along either axis.
	ReachM = 35_000
	// centreM is how far from the centre of its town a map usually is, at most.
	centreM = 8_000
)

// NearLatitude reports whether a map whose origin is at lat can show p.
func (p Place) NearLatitude(lat float64) bool {
	return math.Abs(p.Lat-lat)*grid.MetresPerDegree <= ReachM
}

// Near reports whether a map with that origin can show p.
func (p Place) Near(origin orb.Point) bool {
	return geo.DistanceHaversine(orb.Point{p.Lon, p.Lat}, origin) <= math.Sqrt2*ReachM
}

// Choose returns the place that a map most likely shows, among places of one name near lat.
// It returns false if another of them, far from that one, is as likely.
func Choose(namesakes []Place, lat float64) (Place, bool) {
	const muchLarger = 10
	left := slices.Clone(namesakes)
	prefer := func(better func(Place) bool) {
		if slices.ContainsFunc(left, better) {
			left = slices.DeleteFunc(left, func(p Place) bool { return !better(p) })
		}
	}
	largest := func() Place { return slices.MaxFunc(left, byPopulation) }
	prefer(func(p Place) bool { return !p.Partial })
	threshold := largest().population / muchLarger
	prefer(func(p Place) bool { return p.population >= threshold })
	prefer(func(p Place) bool { return math.Abs(p.Lat-lat)*grid.MetresPerDegree <= centreM })
	prefer(func(p Place) bool { return p.mainName })
	best := largest()
	return best, !slices.ContainsFunc(left, func(p Place) bool { return !p.Near(orb.Point{best.Lon, best.Lat}) })
}

func byPopulation(a, b Place) int { return cmp.Compare(a.population, b.population) }

// Describe names the largest few places, for a message.
func Describe(all []Place) string {
	const shown = 3
	all = slices.SortedStableFunc(slices.Values(all), func(a, b Place) int { return byPopulation(b, a) })
	var texts []string
	for _, p := range all[:min(len(all), shown)] {
		texts = append(texts, fmt.Sprintf("%.60s, %s at %.2f, %.2f", p.Name, p.Country, p.Lat, p.Lon))
	}
	if len(all) > shown {
		texts = append(texts, fmt.Sprintf("%d more", len(all)-shown))
	}
	return strings.Join(texts, "; ")
}
