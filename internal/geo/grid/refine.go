package grid

import (
	"maps"
	"math"
	"math/cmplx"
	"slices"
)

const (
	sigmas = 5 // how far noise is taken to reach, in standard deviations

	// Standard deviations of the importer's rounding.
	storedNoise = 4e-8   // relative: a length is rounded to 32 bits twice
	minNoise    = 1e-4   // in columns or rows
	usableNoise = 0.08   // beyond it, a point can't show whether it is on the grid
	uniform     = 0.2887 // of an error spread evenly over one step

	minShareOnGrid = 0.9
	// minEvidence is how unlikely it must be that chance put the points on a grid, as a natural logarithm.
	minEvidence = 50
)

// A reading is a point's distance from the origin in rows or columns, and its standard deviation.
type reading struct{ value, noise float64 }

// phase returns the fraction that the readings have in common.
func phase(readings []reading) float64 {
	var x, y float64
	for _, r := range readings {
		sin, cos := math.Sincos(2 * math.Pi * fraction(r.value))
		weight := 1 / (r.noise + 0.01)
		x, y = x+weight*cos, y+weight*sin
	}
	// The median of what is left ignores the few points that are off the grid.
	rough := math.Atan2(y, x) / (2 * math.Pi)
	var left []float64
	for _, r := range readings {
		left = append(left, fraction(r.value-rough))
	}
	return rough + median(left)
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// onGrid reports whether nearly all readings have that phase, and whether they are enough to rule out chance.
func onGrid(readings []reading, phase float64) (agree, enough bool) {
	const slack = 0.002 // for the error of the phase
	usable, near, evidence := 0.0, 0.0, 0.0
	for _, r := range readings {
		if r.noise > usableNoise {
			continue
		}
		usable++
		if reach := sigmas*r.noise + slack; math.Abs(fraction(r.value-phase)) <= reach {
			near++
			evidence -= math.Log(2 * reach)
		}
	}
	return near >= minShareOnGrid*usable, evidence >= minEvidence
}

// step32 is the distance between 32-bit floats about v.
func step32(v float64) float64 {
	_, exponent := math.Frexp(v)
	return math.Ldexp(1, exponent-24)
}

// columnNoise returns the relative standard deviation of a column number, and the part of
// it that comes from rounding the cosine.
func columnNoise(lat float64) (all, cosine float64) {
	cosine = uniform * step32(min(math.Cos(lat), 0.99)) / math.Cos(lat)
	angle := uniform * step32(lat) * math.Tan(lat)
	return math.Sqrt(storedNoise*storedNoise + cosine*cosine + 2*angle*angle), cosine
}

// columns returns how many columns each point lies from the origin, if the origin is at lat.
func columns(points []point, lat float64) []reading {
	sin, cos := math.Sincos(lat)
	noise, _ := columnNoise(lat)
	readings := make([]reading, len(points))
	for i, p := range points {
		column := p.column(sin, cos)
		readings[i] = reading{column, minNoise + noise*math.Abs(column)}
	}
	return readings
}

// A model is points whose whole columns are settled, so that only the latitude is left to fit.
type model []numbered

// A numbered is a point, the column that it is taken to lie on, and its weight in the fit.
type numbered struct {
	point
	whole, weight float64
}

// newModel numbers the columns of points as they lie at lat, and leaves out those that lie far from any.
func newModel(points []point, lat float64) model {
	readings := columns(points, lat)
	common := phase(readings)
	var misfits []float64
	for _, r := range readings {
		misfits = append(misfits, math.Abs(fraction(r.value-common))/r.noise)
	}
	reach := sigmas * max(1, 1.5*median(misfits))
	var m model
	for i, r := range readings {
		if r.noise <= usableNoise && math.Abs(fraction(r.value-common)) <= min(reach*r.noise, 0.3) {
			m = append(m, numbered{points[i], math.Round(r.value-common) + common, 1 / (r.noise * r.noise)})
		}
	}
	return m
}

// misfit is the weighted sum of squared residuals at lat, with the phase that suits it best.
func (m model) misfit(lat float64) float64 {
	sin, cos := math.Sincos(lat)
	var weights, sum, squares float64
	for _, p := range m {
		r := p.column(sin, cos) - p.whole
		weights, sum, squares = weights+p.weight, sum+p.weight*r, squares+p.weight*r*r
	}
	return squares - sum*sum/weights
}

// minima returns the best latitude within reach of lat, and the best one about its mirror
// image in the other hemisphere, the better of the two first. Each span reaches from the
// equator to a degree beyond.
func (m model) minima(lat, reach float64) [2]span {
	// The mirror is where the points, not the origin, straddle the equator.
	var north, weights float64
	for _, p := range m {
		weight := p.weight * p.x * p.x
		north, weights = north+weight*p.north, weights+weight
	}
	north /= weights
	near, far := max(math.Abs(lat+north)-reach, 0), math.Abs(lat+north)+reach
	both := [2]span{
		{-north, far + radians, m.minimum(near-north, far-north)},
		{-far - radians, -north, m.minimum(-far-north, -near-north)},
	}
	if m.misfit(both[1].best) < m.misfit(both[0].best) {
		both[0], both[1] = both[1], both[0]
	}
	return both
}

const precision = 1e-10 // under a millimetre

// minimum is a golden-section search, which needs no derivative: at the equator there is none to use.
func (m model) minimum(a, b float64) float64 {
	inner := a + (b-a)/math.Phi
	for least := m.misfit(inner); math.Abs(b-a) > precision; {
		other := a + (inner-a)/math.Phi
		if misfit := m.misfit(other); misfit < least {
			b, inner, least = inner, other, misfit
		} else {
			a, b = b, other
		}
	}
	return inner
}

// edge returns the latitude between inside and outside at which the misfit reaches limit.
func (m model) edge(inside, outside, limit float64) float64 {
	for math.Abs(outside-inside) > precision {
		if middle := (inside + outside) / 2; m.misfit(middle) <= limit {
			inside = middle
		} else {
			outside = middle
		}
	}
	return outside
}

// sharedNoise is the factor by which the variance of the fit grows because points share the
// rounding of their cosines. Near the equator a whole town can have one value of it.
func (m model) sharedNoise(lat float64) float64 {
	const manyValues = 32
	var apart, together float64
	var harmonics [4]complex128
	byValue := map[float32]float64{}
	for _, p := range m {
		influence, cosine := p.weight*p.x*p.x, math.Cos(lat+p.north)
		apart += influence * influence
		byValue[float32(cosine)] += influence
		for i := range harmonics {
			harmonics[i] += cmplx.Rect(influence, 2*math.Pi*fraction(float64(i+1)*cosine/step32(cosine)))
		}
	}
	if len(byValue) < manyValues {
		// At worst, the points that have one value have one error.
		for _, value := range slices.Sorted(maps.Keys(byValue)) {
			together += byValue[value] * byValue[value]
		}
	} else {
		// The error is a sawtooth in the cosine, which mostly cancels over many teeth.
		for i, h := range harmonics {
			together += 0.7 * math.Pow(cmplx.Abs(h)/float64(i+1), 2)
		}
	}
	all, cosine := columnNoise(lat)
	return 1 + max(together/apart-1, 0)*cosine*cosine/(all*all)
}

// refine fits the latitude by least squares from a span of the search, on the first n points
// and then on more and more. It returns the latitudes that the noise leaves possible, or
// false if the points are not on that grid.
func refine(points []point, n int, found span) (span, bool) {
	const passes = 3 // the first ones weed out wrongly numbered points
	lat, reach := found.best, max(2*(found.high-found.low), 1e-4)
	var m model
	var both [2]span
	for pass := 1; ; pass++ {
		m = newModel(points[:n], lat)
		if len(m) < minPoints/3 {
			return span{}, false
		}
		both = m.minima(lat, reach)
		lat = both[0].best
		if pass < passes {
			continue
		}
		readings := columns(points[:n], lat)
		agree, enough := onGrid(readings, phase(readings))
		if !agree || n == len(points) && !enough {
			return span{}, false
		}
		if n == len(points) {
			break
		}
		n = min(3*n, len(points))
	}
	least := m.misfit(lat)
	limit := least + sigmas*sigmas*m.sharedNoise(lat)*max(1, least/float64(len(m)-2))
	possible := span{lat, lat, lat}
	for _, side := range both {
		if m.misfit(side.best) <= limit {
			possible.low = min(possible.low, m.edge(side.best, side.low, limit))
			possible.high = max(possible.high, m.edge(side.best, side.high, limit))
		}
	}
	return possible, true
}
