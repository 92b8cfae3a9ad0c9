// Package overpass writes a query for a few streets of each map. It sends nothing.
package overpass

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/convert/internal/grid"
	"github.com/lifeplay-revival/reprise/convert/internal/normalize"
	"github.com/lifeplay-revival/reprise/uasset"
)

// Heading starts every query, and tells one from a file that must not be replaced.
const Heading = "// Streets for reprise locate."

const (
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

// Add takes any feature.
func (s *Streets) Add(f *uasset.Feature) {
	if f.Kind != uasset.Road || f.Name == "" || len(f.Name) > maxNameBytes {
		return
	}
	name := normalize.Text(f.Name)
	i, found := slices.BinarySearchFunc(s.kept, name, func(k street, name string) int {
		return cmp.Or(cmp.Compare(len(name), len(k.name)), strings.Compare(k.name, name))
	})
	if i == streetsKept || strings.ContainsFunc(name, unicode.IsControl) {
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
	Box     orb.Bound // its longitudes may pass ±180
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
	query := bytes.NewBufferString(Heading + "\n[out:xml][timeout:600];\n(\n")
	for _, city := range cities {
		streets := slices.DeleteFunc(slices.Clone(city.Streets.kept), func(s street) bool { return len(s.edges) == 0 })
		slices.SortStableFunc(streets, func(a, b street) int {
			return cmp.Or(cmp.Compare(min(len(b.edges), enoughEdges), min(len(a.edges), enoughEdges)),
				cmp.Compare(citiesWith[a.name], citiesWith[b.name]))
		})
		fmt.Fprintf(query, "  // %q\n", city.Name)
		for _, s := range streets[:min(len(streets), streetsAsked)] {
			fmt.Fprintf(query, "  way[\"name\"=\"%s\"](%s);\n", quote.Replace(s.name), box(city.Box))
		}
	}
	query.WriteString(");\nout geom;\n")
	return query.Bytes()
}

// box spells south, west, north and east. A west beyond the east means across the antimeridian.
func box(b orb.Bound) string {
	b = b.Pad(0.001) // more than the rounding below
	west, east := math.Remainder(b.Left(), 360), math.Remainder(b.Right(), 360)
	if b.Right()-b.Left() >= 360 {
		west, east = -180, 180
	}
	return fmt.Sprintf("%.3f,%.3f,%.3f,%.3f", max(b.Bottom(), -90), west, min(b.Top(), 90), east)
}
