package uasset_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/uasset"
)

// decode returns a map's features grouped by kind, each kind in stored order.
func decode(head, body []byte, wrap func(io.Reader) io.Reader) ([]uasset.Feature, uasset.Map, error) {
	p, err := uasset.ReadHeader(wrap(bytes.NewReader(head)), int64(len(head)))
	if err != nil {
		return nil, uasset.Map{}, err
	}
	if err := p.CheckMap(int64(len(head) + len(body))); err != nil {
		return nil, uasset.Map{}, err
	}
	var features []uasset.Feature
	visit := func(f *uasset.Feature) error {
		features = append(features, *f)
		features[len(features)-1].Points = append([]orb.Point(nil), f.Points...)
		features[len(features)-1].NodeIndices = append([]int(nil), f.NodeIndices...)
		return nil
	}
	m, err := p.ReadMap(context.Background(), wrap(bytes.NewReader(slices.Concat(head, body))), uasset.ReadOptions{Visit: visit, NodeIndices: true})
	slices.SortStableFunc(features, func(a, b uasset.Feature) int { return int(a.Kind) - int(b.Kind) })
	return features, m, err
}

func whole(r io.Reader) io.Reader { return r }

func featuresOf(m fixtures.Map) (features []uasset.Feature) {
	types := map[string]uasset.RoadType{"Street": uasset.Street, "MajorRoad": uasset.MajorRoad, "Highway": uasset.Highway, "Other": uasset.OtherRoad}
	for i, r := range m.Roads {
		features = append(features, uasset.Feature{Kind: uasset.Road, Index: i, Name: r.Name, Points: r.Points, RoadType: types[r.Type], OneWay: r.OneWay, NodeIndices: r.NodeIndices})
	}
	for i, b := range m.Buildings {
		features = append(features, uasset.Feature{
			Kind: uasset.Building, Index: i, Name: b.Name, Points: b.Points, Height: b.Height, Levels: b.Levels, Amenity: b.Amenity, Building: b.Building,
		})
	}
	for kind, areas := range [][]fixtures.Area{m.Parks, m.Waters} {
		for i, a := range areas {
			features = append(features, uasset.Feature{Kind: uasset.Park + uasset.Kind(kind), Index: i, Name: a.Name, Points: a.Points})
		}
	}
	return features
}

func drawMap(t *rapid.T) (m fixtures.Map) {
	number := func() float64 { return float64(rapid.Float32Range(-1e7, 1e7).Draw(t, "number")) }
	text := func() string { return rapid.String().Draw(t, "text") }
	count := func() int { return rapid.IntRange(0, 4).Draw(t, "count") }
	points := func() (points []orb.Point) {
		for range count() {
			points = append(points, orb.Point{number(), number()})
		}
		return points
	}
	for range count() {
		kind := rapid.SampledFrom([]string{"", "Street", "MajorRoad", "Highway", "Other"}).Draw(t, "type")
		road := fixtures.Road{Name: text(), Type: kind, OneWay: count() > 1, Points: points()}
		for range road.Points {
			road.NodeIndices = append(road.NodeIndices, count()-1)
		}
		m.Roads = append(m.Roads, road)
	}
	for range count() {
		m.Buildings = append(m.Buildings, fixtures.Building{Name: text(), Height: number(), Levels: count(), Amenity: text(), Building: text(), Points: points()})
	}
	for _, areas := range []*[]fixtures.Area{&m.Parks, &m.Waters} {
		for range count() {
			*areas = append(*areas, fixtures.Area{Name: text(), Points: points()})
		}
	}
	return m
}

func TestAnyMapSurvivesEveryLayout(t *testing.T) {
	for _, engine := range fixtures.Engines() {
		t.Run(engine, func(t *testing.T) {
			testkit.Property(t, func(t *rapid.T) {
				m := drawMap(t)
				head, body := fixtures.Asset(m, fixtures.AssetOptions{
					Engine: engine, Editor: rapid.Bool().Draw(t, "editor"), Versioned: rapid.Bool().Draw(t, "versioned"),
					SingleFile: rapid.Bool().Draw(t, "single"), Scramble: rapid.Uint64Range(0, 50).Draw(t, "scramble"),
				})
				got, read, err := decode(head, body, iotest.OneByteReader)
				if want := featuresOf(m); err != nil || !reflect.DeepEqual(got, want) {
					t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
				}
				if want := [4]int{len(m.Roads), len(m.Buildings), len(m.Parks), len(m.Waters)}; read.Totals != want {
					t.Fatalf("totals %v, want %v", read.Totals, want)
				}
			})
		})
	}
}

// FuzzPackage checks that any bytes give an error, or else as many features as they declare.
func FuzzPackage(f *testing.F) {
	town := fixtures.Town(fixtures.TownOptions{Roads: 2, Buildings: 2, Parks: 1, Waters: 1})
	for i, engine := range fixtures.Engines() {
		head, body := fixtures.Asset(town, fixtures.AssetOptions{Engine: engine, Editor: i%2 == 0, Scramble: uint64(i % 3)})
		f.Add(head, body)
	}
	f.Fuzz(func(t *testing.T, head, body []byte) {
		if p, err := uasset.ReadHeader(bytes.NewReader(head), int64(len(head))); err == nil {
			_, _ = p.RedirectTarget(bytes.NewReader(head))
		}
		features, m, err := decode(head, body, whole)
		var damage *uasset.Error
		if errors.As(err, &damage) && (damage.Field == "" || damage.Offset < 0) {
			t.Fatalf("the error locates nothing: %v", err)
		}
		if declared := m.Totals[0] + m.Totals[1] + m.Totals[2] + m.Totals[3]; err == nil && declared != len(features) {
			t.Fatalf("%d features for totals %v", len(features), m.Totals)
		}
	})
}
