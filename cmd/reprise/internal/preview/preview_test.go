package preview

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
)

const header = `{"type":"FeatureCollection","name":"Test","lifeplay_crs":{},"features":[` + "\n"

func collection(features ...string) string { return header + strings.Join(features, ",\n") + "\n]}\n" }

func square(kind string, x, y, side float64) string {
	return fmt.Sprintf(`{"type":"Feature","properties":{"kind":%q},"geometry":{"type":"Polygon","coordinates":`+
		`[[[%.2f,%.2f],[%.2f,%.2[3]f],[%.2[4]f,%.2f],[%.2[2]f,%.2[5]f],[%.2[2]f,%.2[3]f]]]}}`, kind, x, y, x+side, y+side)
}

func road(class string, x0, y0, x1, y1 float64) string {
	return fmt.Sprintf(`{"type":"Feature","properties":{"kind":"road","road_type":%q},`+
		`"geometry":{"type":"LineString","coordinates":[[%.2f,%.2f],[%.2f,%.2f]]}}`, class, x0, y0, x1, y1)
}

func text(s string) Source {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func drawn(t *testing.T, features ...string) image.Image {
	t.Helper()
	data, err := Draw(t.Context(), text(collection(features...)), Options{Width: 800})
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// where returns the box around the pixels of a layer's full colour.
func where(picture image.Image, l layer) (box image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if picture.At(x, y) == styles[l].colour {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestNorthIsUpAndEastIsRight(t *testing.T) {
	picture := drawn(t, square("park", 0, 0, 100), square("water", 0, 200, 100), square("building", 200, 0, 100),
		road("street", 0, 150, 300, 150), road("street", 150, 0, 150, 300))
	origin, north, east := where(picture, parks), where(picture, waters), where(picture, buildings)
	if origin.Empty() || north.Empty() || north.Max.Y >= origin.Min.Y || north.Min.X != origin.Min.X {
		t.Errorf("the northern square is at %v, not above %v", north, origin)
	}
	if east.Min.X <= origin.Max.X || east.Min.Y != origin.Min.Y {
		t.Errorf("the eastern square is at %v, not right of %v", east, origin)
	}
	if d := origin.Dx() - origin.Dy(); d < -1 || d > 1 {
		t.Errorf("a square is drawn as %v", origin)
	}
}

func TestAMotorwayDoesNotShrinkTheTown(t *testing.T) {
	features := []string{road("highway", 250, 250, 19_000_000, 4_000_000), square("building", -90_000, 0, 10)}
	for i := range 100 {
		features = append(features, square("building", float64(i%10*50), float64(i/10*50), 30))
	}
	picture := drawn(t, features...)
	if town := where(picture, buildings); town.Dy() < 500 {
		t.Errorf("the town takes %v of %v", town, picture.Bounds())
	}
	if motorway := where(picture, highways); motorway.Max.X != 800 {
		t.Errorf("the motorway takes %v, and should leave by the right edge", motorway)
	}
}

func TestRoadsAreDrawnByClass(t *testing.T) {
	picture := drawn(t, road("highway", 0, 0, 300, 0), road("major_road", 0, 100, 300, 100), road("other", 0, 200, 300, 200))
	highway, major, street := where(picture, highways).Dy(), where(picture, majorRoads).Dy(), where(picture, streets).Dy()
	if street == 0 || street > major || major > highway || street == highway {
		t.Errorf("widths: street %d, major road %d, highway %d", street, major, highway)
	}
}

func TestTheScaleBarIsTrue(t *testing.T) {
	picture := drawn(t, square("park", 0, 0, 500))
	side, bar := where(picture, parks).Dx(), 0
	for y := 550; y < 600; y++ {
		run := 0
		for x := range 400 {
			if run++; picture.At(x, y) != ink {
				run = 0
			}
			bar = max(bar, run)
		}
	}
	if metres := 500 * bar / side; metres < 99 || metres > 101 {
		t.Errorf("the bar of 100 m is %d pixels, beside a side of 500 m in %d", bar, side)
	}
}

func TestAnyShapeCanBeDrawn(t *testing.T) {
	drawn(t)
	drawn(t, `{"type":"Feature","properties":{"kind":"park"},"geometry":null}`, square("building", 5, 5, 0), road("street", 5, 5, 5, 5))
	random := rand.New(rand.NewPCG(1, 1))
	far := func() float64 { return (random.Float64() - 0.5) * float64(int(1)<<random.IntN(24)) }
	var features []string
	for range 150 {
		features = append(features, square("water", far(), far(), far()), road("highway", far(), far(), far(), far()))
	}
	if where(drawn(t, features...), highways).Empty() {
		t.Error("no highway was drawn")
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	whole := collection(square("park", 0, 0, 1), square("park", 2, 2, 1))
	for input, want := range map[string]string{
		"": "cut short at line 1",
		`{"type":"FeatureCollection","features":[]}`:       "line 1: not a GeoJSON as reprise writes it",
		"{\"type\":\"FeatureCollection\",\"features\":[\n": "line 1: not a GeoJSON",
		strings.Repeat("x", 2<<20):                         "line 1: not a GeoJSON",
		whole[:len(whole)-30]:                              "cut short at line 3",
		whole + "more\n":                                   "line 5: not a GeoJSON",
		collection(square("tree", 0, 0, 1)):                "line 2: not a GeoJSON",
		collection(square("park", 0, 0, 1e30)):             "line 2: not a GeoJSON",
		strings.Replace(whole, "2.00,", "2e9,", 1):         "line 3: not a GeoJSON",
	} {
		if _, err := Draw(t.Context(), text(input), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", input, err, want)
		}
	}
	if _, err := Draw(t.Context(), text(whole), Options{Width: 100_000}); err == nil {
		t.Error("a huge picture was drawn")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Draw(ctx, text(whole), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
}

func TestRealFeaturesReadAsOrbReadsThem(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "maps", "expected", "Seoul.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	whole := collection(strings.Split(strings.TrimSpace(string(data)), "\n")...)
	want, err := geojson.UnmarshalFeatureCollection([]byte(whole))
	if err != nil {
		t.Fatal(err)
	}
	byteByByte := func(w io.Writer) error {
		_, err := io.Copy(w, iotest.OneByteReader(strings.NewReader(whole)))
		return err
	}
	n := 0
	err = readShapes(t.Context(), byteByByte, func(s shape) {
		var points []orb.Point
		switch g := want.Features[n].Geometry.(type) {
		case orb.Polygon:
			points = g[0]
		case orb.LineString:
			points = g
		}
		if n++; !slices.Equal(s.points, points) {
			t.Errorf("feature %d: got %v, want %v", n, s.points, points)
		}
	})
	if err != nil || n != len(want.Features) {
		t.Errorf("read %d of %d features: %v", n, len(want.Features), err)
	}
}
