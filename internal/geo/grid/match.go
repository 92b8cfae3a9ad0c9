package grid

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/paulmach/orb"
)

const (
	minVotes = 6
	minLead  = 3 // times the votes of any other origin
	// A far point's float can be a column or two out, so origins this close count as one.
	sameOrigin = 2
	// spareVotes bounds the stray votes that one map keeps, whatever the size of the data.
	spareVotes = 1 << 13

	fullCircle = 360 * PerDegree
	bandShift  = 19 // a band of latitude is 2^19 rows, or 6 km
)

// A Cell is a node of OpenStreetMap: its latitude and longitude in units of 1e-7 degrees.
type Cell struct{ Row, Column int32 }

// difference returns the southern of two cells, and the step from it to the other as one number.
func difference(a, b Cell) (south Cell, key uint64) {
	if b.Row < a.Row {
		a, b = b, a
	}
	return a, uint64(uint32(b.Row-a.Row))<<32 | uint64(uint32(wrap(int64(b.Column)-int64(a.Column))))
}

// wrap brings a number of columns within 180 degrees of 0.
func wrap(columns int64) int32 {
	switch {
	case columns > fullCircle/2:
		columns -= fullCircle
	case columns <= -fullCircle/2:
		columns += fullCircle
	}
	return int32(columns)
}

type keyedEdge struct {
	key   uint64
	south Cell
}

// A vote is an edge's shape seen at an offset from the map. Counting shapes, not edges, keeps a
// row of identical houses, or data given twice, from electing a false origin.
type vote struct {
	offset Cell
	key    uint64
}

// A Matcher looks for one map's edges in OpenStreetMap's data.
type Matcher struct {
	fit          Fit
	slack        int32 // rows by which the fit may be out
	south, north int32
	edges        []keyedEdge // by key
	filter       []uint64    // a bit for each key's hash, to spare most searches

	mu    sync.Mutex
	votes map[vote]struct{}
}

// NewMatcher prepares the edges of a map whose latitude is known.
func NewMatcher(fit Fit, edges []Edge) *Matcher {
	m := &Matcher{
		fit: fit, slack: int32(fit.marginM() / MetresPerDegree * PerDegree), south: math.MaxInt32, north: math.MinInt32,
		edges: make([]keyedEdge, 0, len(edges)), filter: make([]uint64, len(edges)/4+1), votes: map[vote]struct{}{},
	}
	cell := func(x, y float32) (Cell, bool) {
		node, _ := Node(orb.Point{float64(x), float64(y)}, orb.Point{fit.Lon, fit.Lat})
		return Cell{int32(math.Round(node.Lat() * PerDegree)), int32(math.Round(node.Lon() * PerDegree))},
			math.Abs(node.Lat()) <= 90 && math.Abs(node.Lon()) <= 180
	}
	for _, e := range edges {
		a, aOnEarth := cell(e[0], e[1])
		b, bOnEarth := cell(e[2], e[3])
		if aOnEarth && bOnEarth {
			south, key := difference(a, b)
			m.edges = append(m.edges, keyedEdge{key, south})
			word, bit := m.filterBit(key)
			*word |= bit
			m.south, m.north = min(m.south, south.Row-m.slack), max(m.north, south.Row+m.slack)
		}
	}
	slices.SortFunc(m.edges, func(a, b keyedEdge) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.south.Row, b.south.Row))
	})
	return m
}

func (m *Matcher) filterBit(key uint64) (word *uint64, bit uint64) {
	hash := mix(key)
	return &m.filter[hash>>32*uint64(len(m.filter))>>32], 1<<(hash&63) | 1<<(hash>>6&63)
}

func (m *Matcher) see(south Cell, key uint64) {
	if word, bit := m.filterBit(key); *word&bit != bit {
		return
	}
	first, _ := slices.BinarySearchFunc(m.edges, south.Row-m.slack, func(e keyedEdge, row int32) int {
		return cmp.Or(cmp.Compare(e.key, key), cmp.Compare(e.south.Row, row))
	})
	for _, e := range m.edges[first:] {
		if e.key != key || e.south.Row > south.Row+m.slack {
			return
		}
		m.add(vote{Cell{south.Row - e.south.Row, wrap(int64(south.Column) - int64(e.south.Column))}, key})
	}
}

func (m *Matcher) add(v vote) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.votes[v] = struct{}{}
	if len(m.votes) <= len(m.edges)+spareVotes {
		return
	}
	tally := m.tally()
	for least := 1; len(m.votes) > len(m.edges)+spareVotes/2; least *= 2 {
		maps.DeleteFunc(m.votes, func(v vote, _ struct{}) bool { return tally[v.offset] <= least })
	}
}

func (m *Matcher) tally() map[Cell]int {
	tally := map[Cell]int{}
	for v := range m.votes {
		tally[v.offset]++
	}
	return tally
}

// Origin returns the origin that most edges voted for, and whether that is beyond doubt.
func (m *Matcher) Origin() (origin orb.Point, votes int, sure bool) {
	tally := m.tally()
	var best Cell
	for offset, n := range tally {
		if cmp.Or(cmp.Compare(n, votes), cmp.Compare(offset.Row, best.Row), cmp.Compare(offset.Column, best.Column)) > 0 {
			best, votes = offset, n
		}
	}
	sure = votes >= minVotes
	for offset, n := range tally {
		apart := math.Max(math.Abs(float64(offset.Row-best.Row)), math.Abs(float64(wrap(int64(offset.Column)-int64(best.Column)))))
		sure = sure && (apart <= sameOrigin || votes >= minLead*n)
	}
	lon := math.Remainder(m.fit.Lon+float64(best.Column)/PerDegree, 360)
	return m.fit.Align(orb.Point{lon, m.fit.Lat + float64(best.Row)/PerDegree}), votes, sure
}

// Matchers lets one pass over the data serve many maps. It holds them by band of latitude.
type Matchers [][]*Matcher

func band(row int32) uint32 { return (uint32(row) + 1<<31) >> bandShift }

// NewMatchers indexes the matchers of several maps.
func NewMatchers(all []*Matcher) Matchers {
	bands := make(Matchers, band(math.MaxInt32)+1)
	for _, m := range all {
		for b := band(m.south); b <= band(m.north); b++ {
			bands[b] = append(bands[b], m)
		}
	}
	return bands
}

// See takes nodes in the order of their file, where those drawn together follow each other.
// It is safe for concurrent use.
func (bands Matchers) See(nodes []Cell) {
	for i := 1; i < len(nodes); i++ {
		south, key := difference(nodes[i-1], nodes[i])
		for _, m := range bands[band(south.Row)] {
			m.see(south, key)
		}
	}
}
