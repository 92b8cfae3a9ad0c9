package grid_test

import (
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/geo/grid"
)

var towns = flag.Int("towns", 120, "the number of towns that the property test locates")

// town returns the shapes of a generated town about origin, scaled to a width in metres.
// One in three lies to one side of its origin, as a source with distant nodes leaves it.
func town(seed uint64, buildings int, width float64, origin orb.Point) [][]orb.Point {
	m := fixtures.Town(fixtures.TownOptions{Seed: seed, Roads: 2 + buildings/8, Buildings: buildings})
	highway := m.Roads[0] // it runs far out of town
	m.Roads = m.Roads[1:]
	var all orb.MultiPoint
	for _, shape := range shapes(m) {
		all = append(all, shape...)
	}
	scale := 100 * width / (all.Bound().Right() - all.Bound().Left())
	var aside orb.Point
	if seed%3 == 2 {
		aside = orb.Point{-min(width, 2000) * float64(seed%200), min(width, 2000) * 50}
	}
	if seed%2 == 0 {
		m.Roads = append(m.Roads, highway)
	}
	for _, shape := range shapes(m) {
		for i, p := range shape {
			shape[i] = orb.Point{p.X()*scale + aside.X(), p.Y()*scale + aside.Y()}
		}
	}
	return shapes(m.OnGrid(origin))
}

func shapes(m fixtures.Map) (all [][]orb.Point) {
	for _, r := range m.Roads {
		all = append(all, r.Points)
	}
	for _, b := range m.Buildings {
		all = append(all, b.Points)
	}
	return all
}

func sample(shapes [][]orb.Point) *grid.Sample {
	s := grid.NewSample(4096)
	for _, shape := range shapes {
		s.Add(shape)
	}
	return s
}

// show gives matchers the nodes that shapes have about origin.
func show(matchers grid.Matchers, shapes [][]orb.Point, origin orb.Point) {
	var cells []grid.Cell
	for _, shape := range shapes {
		for _, p := range shape {
			node, _ := grid.Node(p, origin)
			cells = append(cells, grid.Cell{Row: int32(math.Round(node.Lat() * 1e7)), Column: int32(math.Round(math.Remainder(node.Lon(), 360) * 1e7))})
		}
	}
	matchers.See(cells)
}

func firstSeeds(n int) (seeds []uint64) {
	for seed := range uint64(n) {
		seeds = append(seeds, seed)
	}
	return seeds
}

func TestATownIsLocatedWithinItsStatedErrorOrNotAtAll(t *testing.T) {
	var large, located, ordinary, withinAMetre int
	worst := 0.0
	// The last one spans only three values of the importer's cosine.
	for _, seed := range append(firstSeeds(*towns), 1751) {
		random := rand.New(rand.NewPCG(seed, 12))
		origin := orb.Point{360*random.Float64() - 180, 140*random.Float64() - 70}
		switch seed % 10 {
		case 0:
			origin[1] = 0
		case 1, 2:
			origin[1] = math.Copysign(math.Pow(10, -4*random.Float64()), origin.Lat())
		case 3:
			origin[1] = math.Copysign(70, origin.Lat())
		}
		if seed%7 == 0 {
			origin[0] = math.Copysign(180-random.Float64()/1e4, origin.Lon())
		}
		width := 100 * math.Pow(400, random.Float64())
		shapes := town(seed, int(min(width/10, 600)*(0.3+random.Float64())), width, origin)
		s := sample(shapes)
		fit, err := s.Fit()
		if width > 1000 {
			large++
		}
		if err != nil {
			t.Logf("town %d, %.0f m wide at %.5f: %v", seed, width, origin.Lat(), err)
			continue
		}
		off := math.Abs(fit.Lat-origin.Lat()) * grid.MetresPerDegree
		if fit.ErrorM < 100 {
			worst = max(worst, off/fit.ErrorM)
		}
		if off > fit.ErrorM {
			t.Errorf("town %d, %.0f m wide at %.7f: %.2f m off, and %.1f m stated", seed, width, origin.Lat(), off, fit.ErrorM)
		}
		if width <= 1000 {
			continue
		}
		located++
		if math.Abs(origin.Lat()) > 5 {
			ordinary++
			if off <= 1 {
				withinAMetre++
			}
		}
		m := grid.NewMatcher(fit, s.Edges())
		show(grid.NewMatchers([]*grid.Matcher{m}), shapes, origin)
		got, votes, sure := m.Origin()
		if !sure || math.Abs(got.Lat()-origin.Lat()) > 1e-8 || math.Abs(math.Remainder(got.Lon()-origin.Lon(), 360)) > 1e-8 {
			t.Errorf("town %d, %.0f m wide at %.9f: got %.9f with %d votes, sure: %v", seed, width, origin, got, votes, sure)
		}
	}
	t.Logf("over 1 km: %d of %d located; beyond 5 degrees, %d of %d within 1 m; under 100 m, the worst error is %.2f of the stated one",
		located, large, withinAMetre, ordinary, worst)
	if located < large*98/100 || withinAMetre < ordinary*99/100 {
		t.Error("too few towns are located")
	}
}

func TestAMapThatCannotTellGetsNoLatitude(t *testing.T) {
	origin := orb.Point{11.5, 48.1}
	moved := func(move func(orb.Point) orb.Point) [][]orb.Point {
		shapes := town(1, 200, 1500, origin)
		for _, shape := range shapes {
			for i, p := range shape {
				shape[i] = move(p)
			}
		}
		return shapes
	}
	for name, c := range map[string]struct {
		shapes [][]orb.Point
		want   error
	}{
		"empty":        {nil, grid.ErrTooSmall},
		"one building": {town(1, 200, 1500, origin)[100:101], grid.ErrTooSmall},
		"invented":     {shapes(fixtures.Town(fixtures.TownOptions{Roads: 20, Buildings: 200})), grid.ErrOffGrid},
		"centimetres":  {moved(func(p orb.Point) orb.Point { return orb.Point{math.Round(p.X()), math.Round(p.Y())} }), grid.ErrOffGrid},
		"rows only":    {moved(func(p orb.Point) orb.Point { return orb.Point{math.Round(p.X()), p.Y()} }), grid.ErrOffGrid},
		"stretched":    {moved(func(p orb.Point) orb.Point { return orb.Point{p.X() * 1.2, p.Y()} }), grid.ErrOffGrid},
		"one meridian": {moved(func(p orb.Point) orb.Point { return orb.Point{0, p.Y()} }), grid.ErrOffGrid},
	} {
		if fit, err := sample(c.shapes).Fit(); !errors.Is(err, c.want) {
			t.Errorf("%s: got %+v, %v; want %v", name, fit, err, c.want)
		}
	}
}

func TestOnlyTheMapsOwnPlaceGivesAnOrigin(t *testing.T) {
	origin := orb.Point{11.5, 48.1}
	shapes := town(1, 200, 1500, origin)
	s := sample(shapes)
	fit, err := s.Fit()
	if err != nil {
		t.Fatal(err)
	}
	m := grid.NewMatcher(fit, s.Edges())
	matchers := grid.NewMatchers([]*grid.Matcher{m})
	check := func(data string, want bool) {
		t.Helper()
		if got, votes, sure := m.Origin(); sure != want || sure && !got.Equal(origin) {
			t.Errorf("%s: got %v with %d votes, sure: %v", data, got, votes, sure)
		}
	}
	show(matchers, town(2, 200, 1500, origin), origin)
	check("another town", false)
	// More stray votes than are kept: one building, all along the parallel.
	for i := range 20_000 {
		show(matchers, shapes[100:101], orb.Point{float64(i) / 1000, origin.Lat()})
	}
	check("copies of a building", false)
	show(matchers, shapes, origin)
	check("its own data", true)
	show(matchers, shapes, orb.Point{-70, origin.Lat()})
	check("two copies of the town", false)
}
