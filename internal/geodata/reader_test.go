package geodata

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"pgregory.net/rapid"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/uasset"
)

// scanAgrees reports whether scan takes a line, and fails unless orb/geojson then reads the same.
func scanAgrees(t rapid.TB, line []byte) bool {
	var fast, slow Feature
	if !fast.scan(line) {
		return false
	}
	if err := slow.unmarshal(line); err != nil || !reflect.DeepEqual(fast, slow) {
		t.Fatalf("%s\nscan: %v\norb:  %v, %v", line, fast, slow, err)
	}
	return true
}

func encoded(f uasset.Feature) []byte {
	line, _ := new(Encoder).Append(nil, &f)
	return bytes.TrimSpace(line)
}

func TestScanTakesWhatTheEncoderWrites(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		number := rapid.Float64Range(-9e8, 9e8)
		text := rapid.StringMatching(`[ -%\\é桜{}\[\],]*`)
		f := uasset.Feature{
			Kind: uasset.Kind(rapid.IntRange(0, 3).Draw(t, "kind")), RoadType: uasset.RoadType(rapid.IntRange(0, 4).Draw(t, "type")),
			Name: text.Draw(t, "name"), Amenity: text.Draw(t, "amenity"), Building: text.Draw(t, "building"),
			OneWay: rapid.Bool().Draw(t, "one way"), Height: number.Draw(t, "height"), Levels: rapid.IntRange(-5, 200).Draw(t, "levels"),
		}
		for range rapid.IntRange(0, 6).Draw(t, "points") {
			f.Points = append(f.Points, orb.Point{number.Draw(t, "x"), number.Draw(t, "y")})
		}
		if line := encoded(f); !scanAgrees(t, line) {
			t.Fatalf("the fast path refuses %s", line)
		}
	})
}

var samples = [][]byte{
	encoded(uasset.Feature{Name: `a"\`, RoadType: uasset.Highway, OneWay: true, Points: []orb.Point{{0, 150}, {-1234, 9e8}}}),
	encoded(uasset.Feature{Kind: uasset.Building, Height: 1050, Levels: 3, Amenity: "b", Building: "c", Points: []orb.Point{{0, 0}, {100, 0}, {1, 70}}}),
	encoded(uasset.Feature{Kind: uasset.Park}),
}

func TestScanTakesNoDamagedLineThatOrbRefuses(t *testing.T) {
	for _, line := range samples {
		for i := range line {
			scanAgrees(t, line[:i])
			scanAgrees(t, slices.Concat(line[:i], line[i+1:]))
			for c := range 256 {
				scanAgrees(t, slices.Concat(line[:i], []byte{byte(c)}, line[i:]))
				scanAgrees(t, slices.Concat(line[:i], []byte{byte(c)}, line[i+1:]))
			}
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, line := range samples {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line []byte) { scanAgrees(t, line) })
}

func TestOtherSpellingsAreRead(t *testing.T) {
	text := "\ufeff" + `{"name":"Łódź","type":"FeatureCollection","features":[` + "\r\n" +
		`{ "geometry": {"coordinates": [[1e2, 0.004], [20000000, -1]], "type": "LineString"}, "type": "Feature",` +
		` "properties": {"road_type": "highw\u0061y", "kind": "road", "lanes": [2]} }` + "\r\n]}"
	r, err := NewReader(bytes.NewReader([]byte(text)))
	testkit.OK(t, err)
	var got []Feature
	testkit.OK(t, r.Each(func(f *Feature) error {
		got = append(got, *f)
		return nil
	}))
	want := []Feature{{uasset.Road, uasset.Highway, []position{{X: 10000}, {X: 2e9, Y: -100}}}}
	if r.Local || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v and %+v", r.Local, got)
	}
}
