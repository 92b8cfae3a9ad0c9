package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/uasset"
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

func text(t *testing.T, s string) geoJSONFile {
	return geoJSONFile{path: testkit.Write(t, filepath.Join(t.TempDir(), "map.geojson"), s)}
}

func drawn(t *testing.T, features ...string) image.Image {
	t.Helper()
	pictures, err := drawAll(t.Context(), text(t, collection(features...)).shapes, options{Width: 800})
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(pictures[0].PNG))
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
			run++
			if picture.At(x, y) != ink {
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
		"": "line 1: it is not a FeatureCollection",
		`{"type":"FeatureCollection","features":[]}`:       "line 1: it is not a FeatureCollection",
		"{\"type\":\"FeatureCollection\",\"features\":[\n": "line 1: it lacks lifeplay_crs",
		strings.Repeat("x", 2<<20):                         "line 1: it is not",
		whole[:len(whole)-30]:                              "line 3: ",
		whole + "more\n":                                   "line 5: text follows",
		collection(square("tree", 0, 0, 1)):                "line 2: unknown kind",
		collection(square("park", 0, 0, 1e30)):             "line 2: a point is over",
		strings.Replace(whole, "2.00,", "2e9,", 1):         "line 3: the ring is not closed",
	} {
		if _, err := drawAll(t.Context(), text(t, input).shapes, smallOptions()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", input, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := drawAll(ctx, text(t, whole).shapes, smallOptions()); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
}

func TestAFailedReadIsReportedAsItIs(t *testing.T) {
	_, err := drawAll(t.Context(), geoJSONFile{path: t.TempDir()}.shapes, smallOptions())
	if !errors.As(err, new(*fs.PathError)) || hint.Has(err) {
		t.Errorf("reading a folder gives %v", err)
	}
}

func TestAMapIsDrawnAsItsGeoJSONIs(t *testing.T) {
	zip := testenv.Shared(t, "maps", "NEW Maps", "Seoul.zip")
	cities, _, err := convert.Find(t.Context(), []string{zip}, convert.FindOptions{})
	testkit.OK(t, err)
	dir := t.TempDir()
	made, err := cities[0].Convert(t.Context(), convert.ConvertOptions{Dir: dir})
	testkit.OK(t, err)
	fromMap, mapErr := drawInput(t.Context(), zip)
	fromGeoJSON, err := drawInput(t.Context(), made.GeoJSON.Path(dir))
	testkit.OK(t, errors.Join(mapErr, err))
	if !bytes.Equal(fromMap, fromGeoJSON) {
		t.Error("the pictures differ")
	}
}

func TestSeveralPicturesFromOneReading(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	features := []string{square("building", -90_000, 0, 10), square("building", 0, 90_000, 10), square("park", 90_000, 0, 10)}
	for range 20_000 {
		x, y := random.Float64()*8000, random.Float64()*5000
		features = append(features, square([]string{"building", "park", "water"}[random.IntN(3)], x, y, 40))
	}
	readings, noise := 0, text(t, collection(features...))
	unlimited := smallOptions()
	unlimited.TargetBytes = 0
	titled := func(title string) options { return options{Width: 400, Title: title} }
	counted := func(ctx context.Context, visit func(convert.Shape)) error {
		readings++
		return noise.shapes(ctx, visit)
	}
	pictures, err := drawAll(t.Context(), counted, smallOptions(), unlimited, titled(""), titled("Łódź"), titled("東京"))
	testkit.OK(t, err)
	if small, whole := len(pictures[0].PNG), len(pictures[1].PNG); small > gallery.PictureBudget || whole <= gallery.PictureBudget {
		t.Errorf("the small picture takes %d bytes, and %d without a target", small, whole)
	}
	if readings != 1 || pictures[0].BuildingsLeftOut != 2 {
		t.Errorf("%d readings, and %d buildings left out", readings, pictures[0].BuildingsLeftOut)
	}
	if bytes.Equal(pictures[2].PNG, pictures[3].PNG) || !bytes.Equal(pictures[2].PNG, pictures[4].PNG) {
		t.Error("a title must be written, unless it would be a row of boxes")
	}
}

func TestAMapTooLargeToRecordIsReadAgain(t *testing.T) {
	zigzag := convert.Shape{Kind: uasset.Road}
	for i := range 100_000 {
		zigzag.Points = append(zigzag.Points, orb.Point{float64(i%2) * 1e7, float64(i%2) * 1e7}) // 10 bytes each
	}
	readings := 0
	pictures, err := drawAll(t.Context(), func(_ context.Context, visit func(convert.Shape)) error {
		readings++
		visit(convert.Shape{Kind: uasset.Park, Points: []orb.Point{{0, 0}, {9, 0}, {0, 9}, {0, 0}}})
		if readings == 1 { // drawing them would only take time
			for range maxRecordingBytes/1_000_000 + 1 {
				visit(zigzag)
			}
		}
		return nil
	}, smallOptions())
	if err != nil || readings != 2 || len(pictures) != 1 {
		t.Errorf("%d readings: %v", readings, err)
	}
}

func TestShapesCoverTheRightSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	point := func() orb.Point {
		return orb.Point{float64(random.IntN(14))*10 - 20.123, float64(random.IntN(8))*10 - 20.456}
	}
	var f filler
	for range 200 {
		line, area := newBitmap(image.Pt(100, 40)), newBitmap(image.Pt(100, 40))
		a, b, radius := point(), point(), 0.5+5*random.Float64()
		ring := orb.Ring{a, b, point(), point(), point(), a}
		if random.IntN(2) == 0 { // narrow enough for fillSmall
			shift := float64(random.IntN(90))
			for i := range ring {
				ring[i][0] = ring[i][0]/3 + shift
			}
		}
		line.stroke(a, b, radius)
		f.fill(t.Context(), &area, ring, ring.Bound())
		for i := range 100 * 40 {
			x, y := i%100, i/100
			isSet := func(b bitmap) bool { return isSample(b, x, y) }
			centre := orb.Point{float64(x) + 0.5, float64(y) + 0.5}
			if isSet(line) != (planar.DistanceFromSegment(a, b, centre) < radius) {
				t.Fatalf("%v is wrong for the line %v %v of radius %v", centre, a, b, radius)
			}
			if isSet(area) != planar.RingContains(ring, centre) && planar.DistanceFrom(ring, centre) > 1e-9 {
				t.Fatalf("%v is wrong for the ring %v", centre, ring)
			}
		}
	}
}

func TestACancelStopsWithinAShape(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := newCanvas(400, 300)
	c.frame(orb.Bound{Max: orb.Point{100, 100}})
	for _, kind := range []uasset.Kind{uasset.Road, uasset.Park} {
		s := convert.Shape{Kind: kind, Points: []orb.Point{{0, 0}, {100, 0}, {0, 100}, {0, 0}}}
		c.add(ctx, s, boundOf(s.Points))
		stopped := isBlank(c.layers[layerOf(s)])
		c.add(t.Context(), s, boundOf(s.Points))
		if !stopped || isBlank(c.layers[layerOf(s)]) {
			t.Errorf("a %s: stopped %v", kind, stopped)
		}
	}
}

func isSample(b bitmap, x, y int) bool {
	tile := b.tiles[y/64*b.stride+x/64]
	return tile != nil && tile[y%64]>>(x%64)&1 == 1
}

func isBlank(b bitmap) bool {
	return !slices.ContainsFunc(b.tiles, func(tile *[64]uint64) bool { return tile != nil })
}
