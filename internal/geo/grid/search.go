package grid

import (
	"cmp"
	"math"
	"slices"
)

// Latitudes are in radians in this file and in refine.go.

const (
	maxLatitude   = 80 * radians
	maxCandidates = 256
	maxTrials     = 1 << 20 // latitudes tried in one search

	stepsPerColumn = 6   // no pair's distance changes by more than a sixth of a column in one step
	passingScore   = 0.4 // the true latitude scores 0.7 or more, and noise about 0
)

// A point is a stored point, prepared for trying latitudes on it.
type point struct {
	x        float64 // in row heights
	north    float64 // its latitude less the origin's
	sin, cos float64 // of north
}

// column is p's distance from the origin in columns, given the sine and cosine of the origin's latitude.
func (p point) column(sin, cos float64) float64 { return p.x / (cos*p.cos - sin*p.sin) }

// A span is a range of latitudes, and the best one in it.
type span struct{ low, high, best float64 }

// search returns the spans of latitude at which points lie whole columns apart, or none if
// there are too many. It compares neighbours first, which tells little but in few steps, and
// then points twice as far apart within the spans that remain.
func search(points []point) []span {
	points = slices.SortedFunc(slices.Values(points), func(a, b point) int { return cmp.Compare(a.x, b.x) })
	spans, trials := []span{{low: -maxLatitude, high: maxLatitude}}, 0
	for stride := 1; stride <= len(points)/2; stride *= 2 {
		pairs := shorterPairs(points, stride)
		var kept []span
		for _, s := range spans {
			open, bestScore := false, 0.0
			for lat := s.low; lat < s.high; {
				trials++
				if trials > maxTrials {
					return nil
				}
				end := min(lat+pairs.step(lat), s.high)
				middle := (lat + end) / 2
				score := pairs.score(middle)
				if score >= passingScore && !open {
					kept, bestScore = append(kept, span{low: lat}), 0
				}
				open = score >= passingScore
				if open {
					last := &kept[len(kept)-1]
					last.high = end
					if score > bestScore {
						last.best, bestScore = middle, score
					}
				}
				lat = end
			}
		}
		spans = kept
	}
	if len(spans) > maxCandidates {
		return nil
	}
	return spans
}

type pairSet struct {
	pairs        [][2]point
	width, slant float64 // the largest among the pairs
}

// separation returns the two terms of a pair's distance in columns, which is about
// (width + slant * tan(lat)) / cos(lat).
func separation(pair [2]point) (width, slant float64) {
	a, b := pair[0], pair[1]
	return math.Abs(b.x - a.x), math.Abs(b.x*b.north - a.x*a.north)
}

// shorterPairs returns the shorter half of the pairs that are stride places apart.
func shorterPairs(points []point, stride int) pairSet {
	var set pairSet
	for i := range points[stride:] {
		set.pairs = append(set.pairs, [2]point{points[i], points[i+stride]})
	}
	length := func(pair [2]point) float64 {
		width, slant := separation(pair)
		return width + 3*slant
	}
	slices.SortFunc(set.pairs, func(a, b [2]point) int { return cmp.Compare(length(a), length(b)) })
	set.pairs = set.pairs[:max(len(set.pairs)/2, min(len(set.pairs), 8))]
	for _, pair := range set.pairs {
		width, slant := separation(pair)
		set.width, set.slant = max(set.width, width), max(set.slant, slant)
	}
	return set
}

func (s pairSet) step(lat float64) float64 {
	const longest = 1 * radians
	tan := math.Abs(math.Tan(lat))
	// The square root stands for the second derivative, which is all that remains at the equator.
	columnsPerRadian := (s.width*tan + math.Sqrt(s.width) + s.slant*(1+2*tan*tan)) / math.Cos(lat)
	return min(1/(stepsPerColumn*columnsPerRadian), longest)
}

// score is 1 if every pair is a whole number of columns apart at lat.
func (s pairSet) score(lat float64) float64 {
	sin, cos := math.Sincos(lat)
	misfit := 0.0
	for _, pair := range s.pairs {
		misfit += math.Abs(fraction(pair[1].column(sin, cos) - pair[0].column(sin, cos)))
	}
	return 1 - 4*misfit/float64(len(s.pairs))
}
