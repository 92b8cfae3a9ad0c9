package geo

import (
	"bytes"
	"encoding/xml"
	"io"
	"math"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/planar"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func exportAll(t *testing.T, cities []City, opts ExportOptions) []Exported {
	t.Helper()
	opts.Dir = t.TempDir()
	var exported []Exported
	for _, city := range cities {
		result, err := Export(t.Context(), city.Found, city.Known, opts)
		testkit.OK(t, err)
		exported = append(exported, result)
	}
	return exported
}

func outputOf(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), testenv.Program(t, program), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func checkImport(t *testing.T, osm, asset string) {
	t.Helper()
	testkit.Has(t, outputOf(t, "python3", testenv.Shared(t, "baseline", "import_osm.py"), osm, asset), "the same map")
	outputOf(t, "osmium", "check-refs", osm)
}

type parsedOSM struct {
	Upload string `xml:"upload,attr"`
	Note   string `xml:"note"`
	Nodes  []struct {
		Lat float64 `xml:"lat,attr"`
		Lon float64 `xml:"lon,attr"`
	} `xml:"node"`
	Ways []struct{} `xml:"way"`
}

func parseOSM(t *testing.T, text string) (file parsedOSM, nodes map[orb.Point]bool) {
	t.Helper()
	testkit.OK(t, xml.Unmarshal([]byte(text), &file))
	nodes = map[orb.Point]bool{}
	for _, n := range file.Nodes {
		nodes[orb.Point{n.Lon, n.Lat}] = true
	}
	return file, nodes
}

func featuresOf(t *testing.T, text string) []*geojson.Feature {
	t.Helper()
	collection, err := geojson.UnmarshalFeatureCollection([]byte(text))
	testkit.OK(t, err)
	return collection.Features
}

func verticesOf(f *geojson.Feature) []orb.Point {
	if polygon, ok := f.Geometry.(orb.Polygon); ok {
		return polygon[0]
	}
	return f.Geometry.(orb.LineString)
}

func TestRealMapsImportAsTheSameMap(t *testing.T) {
	t.Parallel()
	cities := sharedMaps(t)
	locateOne(t, cities, LocateOptions{OSM: []string{testenv.Shared(t, "osm")}})
	for i, city := range exportAll(t, cities, ExportOptions{}) {
		t.Run(cities[i].Name, func(t *testing.T) {
			t.Parallel()
			text := testkit.Read(t, city.Path)
			if finer := regexp.MustCompile(`l(at|on)="-?\d+\.\d{8}`).FindString(text); finer != "" {
				t.Errorf("a node is off the grid: %s", finer)
			}
			if !strings.HasPrefix(cities[i].Name, "Ue5") { // the stand-in importer reads only UE4 maps
				checkImport(t, city.Path, cities[i].Input)
			}
			listed := outputOf(t, "ogrinfo", "-q", "-al", "-geom=no", "-fields=no", city.Path)
			if got, want := strings.Count(listed, "OGRFeature("), strings.Count(text, "<way "); got != want {
				t.Errorf("GDAL reads %d of %d ways", got, want)
			}
		})
	}
}

func TestMunichLiesOnTheNodesOfItsSource(t *testing.T) {
	t.Parallel()
	source := testenv.Shared(t, "osm", "Munich.osm")
	cities := citiesIn(t, testenv.Shared(t, "maps", "editor", "Munich.uasset"))
	locateOne(t, cities, LocateOptions{OSM: []string{source}})
	city := exportAll(t, cities, ExportOptions{WGS84: true})[0]
	work := t.TempDir()
	converted, err := cities[0].Convert(t.Context(), convert.ConvertOptions{Dir: work})
	testkit.OK(t, err)

	_, nodes := parseOSM(t, testkit.Read(t, source))
	got := featuresOf(t, testkit.Read(t, city.Path))
	placed := featuresOf(t, outputOf(t, "ogr2ogr", "-q", "-f", "GeoJSON", "-s_srs", city.PROJ, "-t_srs", "EPSG:4326", "/vsistdout/", converted.GeoJSON.Path(work)))
	local := featuresOf(t, testkit.Read(t, converted.GeoJSON.Path(work)))
	if len(got) != len(local) {
		t.Fatalf("%d features, want %d", len(got), len(local))
	}
	for i, f := range got {
		if !reflect.DeepEqual(f.Properties, local[i].Properties) {
			t.Errorf("feature %d has %v, want %v", i, f.Properties, local[i].Properties)
		}
		for j, p := range verticesOf(f) {
			if byPROJ := verticesOf(placed[i])[j]; !nodes[p] || planar.Distance(p, byPROJ) > 1.5e-7 {
				t.Errorf("feature %d: %v is a node: %v; the PROJ string gives %v", i, p, nodes[p], byPROJ)
			}
		}
	}
}

func TestInventedMapsImportAsTheSameMapAboutTheirOrigin(t *testing.T) {
	t.Parallel()
	odd := inventedTown(1)
	odd.Buildings[0].Building, odd.Buildings[0].Amenity, odd.Buildings[0].Name = "", "bakery", `A & "B" <c>`
	odd.Buildings[1].Building, odd.Buildings[1].Amenity, odd.Buildings[1].Levels = "", "fitness_centre", 0
	odd.Buildings[2].Building, odd.Buildings[2].Amenity, odd.Buildings[2].Height = "", "", 1234.5
	aside := fixtures.Map{Parks: []fixtures.Area{{Points: []orb.Point{{900_00, 1}, {950_00, 1}, {950_00, -30_00}}}}}
	for name, c := range map[string]struct {
		m         fixtures.Map
		origin    *orb.Point
		placement string
	}{
		"off the grid":            {odd, nil, "on the equator"},
		"on the grid":             {odd.OnGrid(orb.Point{20, -69.5}), nil, "on the prime meridian"},
		"at another latitude":     {odd.OnGrid(osloOrigin), &orb.Point{-58.4, -34.6}, "that was given"},
		"across the antimeridian": {odd.OnGrid(orb.Point{179.999, -16.8}), &orb.Point{179.999, -16.8}, "antimeridian"},
		"beside its origin":       {aside, nil, "on the equator"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cities := cityOf(t, t.TempDir(), c.m)
			city := exportAll(t, cities, ExportOptions{Origin: c.origin})[0]
			text := testkit.Read(t, city.Path)
			file, _ := parseOSM(t, text)
			testkit.Has(t, file.Note, c.placement, city.Placement, "OpenStreetMap contributors")
			if waters := strings.Count(text, `"natural" v="water"`); file.Upload != "never" || waters != len(c.m.Waters) {
				t.Errorf("upload=%q, and %d waters", file.Upload, waters)
			}
			checkImport(t, city.Path, cities[0].Input)
		})
	}
}

func TestWriteOSMGivesEachPointItsOriginalNode(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cities := cityOf(t, dir, inventedTown(1).OnGrid(osloOrigin))
	source := writeNodes(t, filepath.Join(dir, "own.osm"), inventedTown(1), osloOrigin)
	var text bytes.Buffer
	testkit.OK(t, WriteOSM(t.Context(), &text, cities[0].Found, locateOne(t, cities, LocateOptions{OSM: source})))
	_, got := parseOSM(t, text.String())
	_, want := parseOSM(t, testkit.Read(t, source[0]))
	for node := range want {
		if !got[node] {
			t.Fatalf("%v is missing", node)
		}
	}
}

func TestWGS84IsCutAtTheAntimeridian(t *testing.T) {
	t.Parallel()
	origin := orb.Point{-179.9999, -16.8}
	cities := cityOf(t, t.TempDir(), inventedTown(1).OnGrid(origin))
	text := testkit.Read(t, exportAll(t, cities, ExportOptions{WGS84: true, Origin: &origin})[0].Path)
	testkit.Has(t, text, "MultiLineString", "MultiPolygon", "OpenStreetMap contributors")
	for _, lon := range regexp.MustCompile(`\[(-?1\d\d[.\d]*),`).FindAllStringSubmatch(text, -1) {
		if v, _ := strconv.ParseFloat(lon[1], 64); math.Abs(v) > 180 {
			t.Fatalf("a longitude is %v", v)
		}
	}
	uncut := featuresOf(t, testkit.Read(t, exportAll(t, cities, ExportOptions{WGS84: true, Origin: &orb.Point{0.0001, -16.8}})[0].Path))
	for i, f := range featuresOf(t, text) {
		if got, want := planar.Area(f.Geometry), planar.Area(uncut[i].Geometry); math.Abs(got-want) > want/1000 {
			t.Errorf("feature %d has an area of %g, want %g", i, got, want)
		}
	}
}

func TestShapesThatTheImporterCannotMakeAreReported(t *testing.T) {
	t.Parallel()
	line := []orb.Point{{0, 0}, {100, 100}}
	m := fixtures.Map{Roads: []fixtures.Road{
		{}, {Points: line[:1]}, {Type: "Other", Points: line, NodeIndices: []int{7, -1}}, {Points: line, NodeIndices: []int{-1, 7}},
	}}
	city := exportAll(t, cityOf(t, t.TempDir(), m), ExportOptions{})[0]
	testkit.Has(t, strings.Join(city.Warnings, "\n"), "road 0 has no points", "road 1 has one point", "road 2 is of a class", "road 3 has a junction")

	for want, p := range map[string]orb.Point{"NaN": {math.NaN(), 0}, "doesn't fit on Earth": {0, 1.5e9}} {
		cities := cityOf(t, t.TempDir(), fixtures.Map{Roads: []fixtures.Road{{Points: []orb.Point{{0, 0}, p}}}})
		testkit.Says(t, WriteOSM(t.Context(), &bytes.Buffer{}, cities[0].Found, Location{}), want)
	}
}

// The latitude of a large map is taken from its first points, and the rest are checked as they are written.
func TestALargeMapIsCheckedToItsEnd(t *testing.T) {
	t.Parallel()
	m := fixtures.Town(fixtures.TownOptions{Roads: 500, Buildings: 9000}).OnGrid(osloOrigin)
	var text bytes.Buffer
	testkit.OK(t, WriteOSM(t.Context(), &text, cityOf(t, t.TempDir(), m)[0].Found, Location{}))
	if ways := strings.Count(text.String(), "<way "); ways != 9500 || !strings.Contains(text.String(), "at its latitude") {
		t.Errorf("%d ways in %.400s", ways, text.String())
	}
	for want, x := range map[string]float64{"NaN": math.NaN(), "doesn't fit on Earth": 1.5e9} {
		m.Buildings[8999].Points[0][0] = x
		testkit.Says(t, WriteOSM(t.Context(), io.Discard, cityOf(t, t.TempDir(), m)[0].Found, Location{}), want)
	}
}

func TestAnExportSaysThatNoLevelsWillNotSurviveTheImporter(t *testing.T) {
	t.Parallel()
	m := inventedTown(1)
	m.Buildings[0].Levels, m.Buildings[1].Levels = 0, 0
	city := exportAll(t, cityOf(t, t.TempDir(), m), ExportOptions{})[0]
	testkit.Has(t, strings.Join(city.Warnings, "\n"), "3 to 12 levels for each building that has none (2)")
}

func TestAnExportWarnsOfTheArraysThatItLeavesOut(t *testing.T) {
	cities := citiesIn(t, testenv.Shared(t, "faults", "Fork.uasset"))
	for _, wgs84 := range []bool{false, true} {
		warnings := exportAll(t, cities, ExportOptions{WGS84: wgs84, Origin: &orb.Point{10, 50}})[0].Warnings
		testkit.Has(t, strings.Join(warnings, "\n"), "Railways", "MiscWays")
		if len(warnings) != 2 {
			t.Errorf("got %q", warnings)
		}
	}
}
