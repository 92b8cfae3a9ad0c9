package geodata

import (
	"encoding/json"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"pgregory.net/rapid"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/uasset"
)

func TestGeometry(t *testing.T) {
	const far = 2e9
	for name, c := range map[string]struct {
		kind     uasset.Kind
		stored   []orb.Point
		want     string
		warnings int
	}{
		"halves round away from zero": {uasset.Road, []orb.Point{{0.5, 0.5}, {-2.5, -149.5}}, "[[0.01,-0.01],[-0.03,1.5]]", 0},
		"no negative zero":            {uasset.Road, []orb.Point{{-0.4, 0.4}, {1000, 0}}, "[[0,0],[10,0]]", 0},
		"one point":                   {uasset.Road, []orb.Point{{100, 100}}, "[[1,-1],[1,-1]]", 1},
		"no points":                   {uasset.Park, nil, `"geometry":null`, 1},
		"turned, from the first":      {uasset.Park, []orb.Point{{0, 0}, {100, 0}, {100, 100}}, "[[[0,0],[1,-1],[1,0],[0,0]]]", 0},
		"closed once rounded":         {uasset.Park, []orb.Point{{0, 0}, {100, 0}, {100, -100}, {0.2, 0.2}}, "[[[0,0],[1,0],[1,1],[0,0]]]", 0},
		"flat keeps its order":        {uasset.Water, []orb.Point{{0, 0}, {200, 0}, {100, 0}}, "[[[0,0],[2,0],[1,0],[0,0]]]", 0},
		"two points":                  {uasset.Building, []orb.Point{{0, 0}, {100, 0}}, "[[[0,0],[1,0],[0,0],[0,0]]]", 1},
		"an area past 64 bits": {
			uasset.Water, []orb.Point{{-far, far}, {far, far}, {far, -far}, {-far, -far}}, "[[[-20000000,-20000000],[20000000,-20000000],", 0,
		},
	} {
		var e Encoder
		line, err := e.Append(nil, &uasset.Feature{Kind: c.kind, Points: c.stored})
		if err != nil || !strings.Contains(string(line), c.want) || e.Warnings != c.warnings {
			t.Errorf("%s: got %s, %d warnings, %v", name, line, e.Warnings, err)
		}
	}
}

func TestImpossibleNumbersNameTheirFeature(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1), 2.1e9} {
		for _, f := range []uasset.Feature{{Points: []orb.Point{{bad, 0}}}, {Points: []orb.Point{{0, bad}}}, {Height: bad}} {
			f.Kind, f.Index, f.Name = uasset.Building, 7, "Mairie"
			_, err := new(Encoder).Append(nil, &f)
			testkit.Says(t, err, `building 7 ("Mairie")`)
		}
	}
}

func TestMetresAreSpelledAsStrconvSpellsThem(t *testing.T) {
	for size := int64(0); size < 2e9; size += 1 + size/3000 {
		for _, cm := range []int64{size, -size, size / 1000 * 1000, 2e9 - size} {
			if got, want := string(appendMetres(nil, cm)), strconv.FormatFloat(float64(cm)/100, 'f', -1, 64); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}

var untidyNumber = regexp.MustCompile(`[\[,](-0|-?\d+\.\d*0|[-\d.]+e[-+\d]+)[\],]`)

// The hand-written encoder must say what orb/geojson would say of the same feature.
func TestEncoderAgreesWithOrb(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		stored := rapid.Float64Range(-1e6, 1e6)
		f := uasset.Feature{
			Kind: uasset.Kind(rapid.IntRange(0, 3).Draw(t, "kind")), Height: 250 + rapid.Float64Range(0, 1e4).Draw(t, "height"),
			Name: "a" + strings.ReplaceAll(rapid.String().Draw(t, "name"), "&", ""),
		}
		var line orb.LineString
		for range rapid.IntRange(4, 9).Draw(t, "points") {
			p := orb.Point{stored.Draw(t, "x"), stored.Draw(t, "y")}
			f.Points = append(f.Points, p)
			line = append(line, orb.Point{math.Round(p[0]), -math.Round(p[1])})
		}
		want := geojson.NewFeature(line)
		if f.Kind != uasset.Road {
			ring := orb.Ring(slices.Clone(line))
			if !ring.Closed() {
				ring = append(ring, ring[0])
			}
			if ring.Orientation() == orb.CW {
				ring.Reverse()
			}
			line, want.Geometry = orb.LineString(ring), orb.Polygon{ring}
		}
		for i, p := range line {
			line[i] = orb.Point{p[0] / 100, p[1] / 100}
		}
		want.Properties = geojson.Properties{"kind": f.Kind.String(), "name": f.Name, "height_m": math.Round(f.Height) / 100}

		ours, err := new(Encoder).Append(nil, &f)
		theirs, _ := json.Marshal(want)
		got, _ := geojson.UnmarshalFeature(ours)
		want, _ = geojson.UnmarshalFeature(theirs)
		_, geometry, _ := strings.Cut(string(ours), `"coordinates":`)
		if err != nil || !reflect.DeepEqual(got, want) || untidyNumber.MatchString(geometry) {
			t.Fatalf("got %s, %v\nwant %s", ours, err, theirs)
		}
	})
}

func TestCheckFindsEachFault(t *testing.T) {
	start := string(Start("T", odbl.Source{})) + "\n"
	park := func(ring string) string {
		return `{"type":"Feature","properties":{"kind":"park"},"geometry":{"type":"Polygon","coordinates":[` + ring + `]}}`
	}
	good := park("[[0,0],[1,0],[1,1],[0,0]]")
	if counts, err := Check(strings.NewReader(start + good + ",\n" + good + End)); err != nil || counts.Counts != (odbl.Counts{Parks: 2}) {
		t.Fatalf("a sound file gave %v, %v", counts, err)
	}
	for says, text := range map[string]string{
		"line 2: the ring is clockwise": start + park("[[0,0],[1,1],[1,0],[0,0]]") + End,
		"not closed":                    start + park("[[0,0],[1,0],[1,1],[0,1]]") + End,
		"4 positions":                   start + park("[[0,0],[1,0],[0,0]]") + End,
		"not a line":                    start + strings.Replace(good, "park", "road", 1) + End,
		"unknown kind":                  start + strings.Replace(good, "park", "pond", 1) + End,
		"lacks its comma":               start + good + "\n" + good + End,
		"after the last comma":          start + good + "," + End,
		"stops before":                  start + good,
		"text follows":                  start + good + End + good,
		"one feature a line":            "{}",
		"line 2":                        start + "null" + End,
	} {
		_, err := Check(strings.NewReader(text))
		testkit.Says(t, err, says)
	}
}
