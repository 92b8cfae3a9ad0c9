// Package overpass writes a query for a few streets of each map. It sends nothing.
package overpass

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/geo/grid"
	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/uasset"
)

// Heading starts every query, so that an earlier query can be told from a file that must not be replaced.
const Heading = "// Streets for reprise locate."

// MaxCities is how many one query should ask for: the public servers are shared.
const MaxCities = 40

const (
	waysAsked                 = 1000 // of one name
	streetsKept, streetsAsked = 64, 6
	edgesKept, enoughEdges    = 48, 16  // of one street
	maxNameBytes              = 4 * 255 // OpenStreetMap's limit is 255 characters
)

// Streets keeps the streets of a map that have the longest names, which are the rarest.
// The choice depends on the map alone, so a later run knows the edges that an answer holds.
type Streets struct{ kept []street }

type street struct {
	name  string
	edges []grid.Edge
}

// Add keeps f if it is a street with one of the longest names so far.
func (s *Streets) Add(f *uasset.Feature) {
	if f.Kind != uasset.Road || f.Name == "" || len(f.Name) > maxNameBytes {
		return
	}
	name := normalize.Text(f.Name)
	i, found := slices.BinarySearchFunc(s.kept, name, func(k street, name string) int {
		return cmp.Or(cmp.Compare(len(name), len(k.name)), strings.Compare(k.name, name))
	})
	if i == streetsKept || strings.ContainsFunc(name, unicode.IsControl) || isRoadNumber(name) {
		return
	}
	if !found {
		s.kept = slices.Insert(s.kept[:min(len(s.kept), streetsKept-1)], i, street{name: name})
	}
	for j := 1; j < len(f.Points) && len(s.kept[i].edges) < edgesKept; j++ {
		if e, useful := grid.NewEdge(f.Points[j-1], f.Points[j]); useful {
			s.kept[i].edges = append(s.kept[i].edges, e)
		}
	}
}

var longWord = regexp.MustCompile(`[\p{L}\p{M}]{4}`)

// isRoadNumber reports whether name is like M7 or "US 101;CA 1". The importer takes a road's ref
// for its name if it has none, and no way has that name.
func isRoadNumber(name string) bool {
	return strings.ContainsFunc(name, unicode.IsDigit) && !longWord.MatchString(name)
}

// Edges returns the edges of the streets that a query can ask for.
func (s *Streets) Edges() (edges []grid.Edge) {
	for _, k := range s.kept {
		edges = append(edges, k.edges...)
	}
	return edges
}

// Any reports whether there is a street to ask for.
func (s *Streets) Any() bool {
	return slices.ContainsFunc(s.kept, func(k street) bool { return len(k.edges) > 0 })
}

// A City is a map's streets, and where to look for them.
type City struct {
	Name    string
	Box     *orb.Bound // nil for anywhere; its longitudes may pass ±180
	Streets *Streets
}

// Query returns Overpass QL that asks for the points of a few streets of each city: long ones,
// whose names the other cities don't have.
func Query(cities []City) []byte {
	citiesWith := map[string]int{}
	for _, city := range cities {
		for _, s := range city.Streets.kept {
			citiesWith[s.name]++
		}
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	query := bytes.NewBufferString(Heading + "\n[out:xml][timeout:300];\n")
	for _, city := range cities {
		streets := slices.DeleteFunc(slices.Clone(city.Streets.kept), func(s street) bool { return len(s.edges) == 0 })
		slices.SortStableFunc(streets, func(a, b street) int {
			return cmp.Or(cmp.Compare(min(len(b.edges), enoughEdges), min(len(a.edges), enoughEdges)),
				cmp.Compare(citiesWith[a.name], citiesWith[b.name]))
		})
		fmt.Fprintf(query, "// %q\n", city.Name)
		for _, s := range streets[:min(len(streets), streetsAsked)] {
			fmt.Fprintf(query, "way[\"name\"=\"%s\"]%s; out geom %d;\n", quote.Replace(s.name), boxFilter(city.Box), waysAsked)
		}
	}
	return query.Bytes()
}

// boxFilter spells south, west, north and east. A west beyond the east means across the antimeridian.
// A server finds a name hundreds of times faster with no box than in a band round the Earth.
func boxFilter(box *orb.Bound) string {
	if box == nil || box.Right()-box.Left() > 180 {
		return ""
	}
	b := box.Pad(0.001) // more than the rounding below
	return fmt.Sprintf("(%.3f,%.3f,%.3f,%.3f)", max(b.Bottom(), -90), math.Remainder(b.Left(), 360), min(b.Top(), 90), math.Remainder(b.Right(), 360))
}
