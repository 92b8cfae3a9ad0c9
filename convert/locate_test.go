package convert_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/convert/internal/overpass"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

const metresPerDegree = 111_319.5

var osloOrigin = orb.Point{10.75123456, 59.91234567}

func inventedTown(seed uint64) fixtures.Map {
	return fixtures.Town(fixtures.TownOptions{Seed: seed, Roads: 20, Buildings: 100, Parks: 2, Waters: 1})
}

func planOf(t *testing.T, inputs ...string) *convert.Plan {
	t.Helper()
	plan, err := convert.Find(t.Context(), inputs, convert.FindOptions{})
	testkit.OK(t, err)
	return plan
}

// planOfMap writes m as dir/Oslo.zip.
func planOfMap(t *testing.T, dir string, m fixtures.Map) *convert.Plan {
	t.Helper()
	path := filepath.Join(dir, "Oslo.zip")
	testkit.OK(t, fixtures.WriteCityZip(path, m, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: "Oslo"}}))
	return planOf(t, path)
}

func writeNodes(t *testing.T, path string, m fixtures.Map, origin orb.Point) []string {
	t.Helper()
	var text bytes.Buffer
	testkit.OK(t, m.WriteNodes(&text, origin))
	return []string{testkit.Write(t, path, text.Bytes())}
}

func writePlace(t *testing.T, path string, lat, lon float64, country string) string {
	t.Helper()
	return testkit.Write(t, path, fmt.Sprintf("1\tOslo\tOslo\t\t%v\t%v\tP\tPPLC\t%s\t\t\t\t\t\t580000\t\t\t\t\n", lat, lon, country))
}

func locateOne(t *testing.T, plan *convert.Plan, opts convert.LocateOptions) convert.Located {
	t.Helper()
	located, err := convert.Locate(t.Context(), plan, opts)
	testkit.OK(t, err)
	testkit.OK(t, located[0].Err)
	return located[0]
}

func isAt(l convert.Location, origin orb.Point) bool {
	return l.Exact() && math.Abs(l.Lat-origin.Lat()) < 2e-8 && math.Abs(l.Lon-origin.Lon()) < 2e-8
}

func sharedMaps(t *testing.T) *convert.Plan {
	return planOf(t, testenv.Shared(t, "maps", "editor"), testenv.Shared(t, "maps", "NEW Maps"), testenv.Shared(t, "maps", "world"))
}

func TestRealMapsAreLocated(t *testing.T) {
	t.Parallel()
	rows, err := csv.NewReader(strings.NewReader(testkit.Read(t, testenv.Shared(t, "maps", "origins.csv")))).ReadAll()
	testkit.OK(t, err)
	alone, err := convert.Locate(t.Context(), sharedMaps(t), convert.LocateOptions{})
	testkit.OK(t, err)
	withData, err := convert.Locate(t.Context(), sharedMaps(t), convert.LocateOptions{OSM: []string{testenv.Shared(t, "osm")}})
	testkit.OK(t, err)
	for _, row := range rows[1:] {
		i := slices.IndexFunc(alone, func(l convert.Located) bool { return l.Name == row[0] })
		lat, _ := strconv.ParseFloat(row[1], 64)
		lon, unknown := strconv.ParseFloat(row[2], 64)
		allowed := min(alone[i].LatErrorM, 1)
		if unknown != nil { // the listed latitude is itself a fit, good to its last decimal
			allowed += metresPerDegree * math.Pow10(-len(row[1][strings.Index(row[1], ".")+1:]))
		}
		if alone[i].From != "grid" || math.Abs(alone[i].Lat-lat)*metresPerDegree > allowed {
			t.Errorf("%q: got %+v", row, alone[i])
		}
		hasData := slices.Contains([]string{"Munich", "Sydney", "Monaco"}, row[0])
		if got := withData[i]; got.Exact() != hasData || hasData && !isAt(got.Location, orb.Point{lon, lat}) {
			t.Errorf("%q, with data: got %+v", row, got)
		}
	}
	munich := locateOne(t, planOf(t, testenv.Shared(t, "maps", "editor", "Munich.uasset")),
		convert.LocateOptions{OSM: []string{testenv.Shared(t, "osm", "Monaco-2023.osm.pbf")}})
	if munich.HasLon() || len(munich.Notes) != 1 {
		t.Errorf("Munich against Monaco: got %+v", munich)
	}
}

func TestAStoredLocationOnlyGetsBetterUntilItsSourceChanges(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	work, plan := filepath.Join(dir, "work"), planOfMap(t, dir, inventedTown(1).OnGrid(osloOrigin))
	right, wrong := writePlace(t, filepath.Join(dir, "right.txt"), 59.9, 10.7, "NO"), writePlace(t, filepath.Join(dir, "wrong.txt"), 48, -97, "US")
	own := writeNodes(t, filepath.Join(dir, "own.osm"), inventedTown(1), osloOrigin)
	other := writeNodes(t, filepath.Join(dir, "other.osm"), inventedTown(2), osloOrigin)
	for i, step := range []struct {
		opts          convert.LocateOptions
		from, country string
		warns         bool
	}{
		{convert.LocateOptions{}, "grid", "", false},
		{convert.LocateOptions{Places: wrong}, "grid", "", true},
		{convert.LocateOptions{Places: right}, "places", "Norway", false},
		{convert.LocateOptions{Places: wrong, OSM: other}, "places", "Norway", false},
		{convert.LocateOptions{OSM: own}, "osm", "Norway", false},
		{convert.LocateOptions{Places: right, OSM: other}, "osm", "Norway", false},
		{convert.LocateOptions{}, "osm", "Norway", false},
	} {
		step.opts.Dir = work
		if got := locateOne(t, plan, step.opts); got.From != step.from || got.CountryName() != step.country || (got.Warning != "") != step.warns {
			t.Fatalf("step %d: got %+v", i, got)
		}
	}
	sum, _, err := safefile.Hash(t.Context(), plan.Cities[0].Input)
	testkit.OK(t, err)
	for hash, want := range map[string]bool{sum: true, "another": false} {
		if got, err := convert.ReadLocation(filepath.Join(work, "MAPDL1-Oslo"), hash); err != nil || isAt(got, osloOrigin) != want {
			t.Errorf("for %s: got %+v, %v", hash, got, err)
		}
	}
	if conversions, err := convert.Load(work); err != nil || len(conversions) > 0 {
		t.Errorf("a location counts as a conversion: %+v, %v", conversions, err)
	}
	if got := locateOne(t, planOfMap(t, dir, inventedTown(1)), convert.LocateOptions{Dir: work}); got.HasLat() || len(got.Notes) != 1 {
		t.Errorf("another source, off the grid: got %+v", got)
	}
}

func TestAnExactOriginOverrulesAPlaceAtItsLatitude(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	plan, work := planOfMap(t, dir, inventedTown(1).OnGrid(osloOrigin)), filepath.Join(dir, "work")
	locateOne(t, plan, convert.LocateOptions{Dir: work, Places: writePlace(t, filepath.Join(dir, "places.txt"), 59.9, 30.3, "RU")})
	got := locateOne(t, plan, convert.LocateOptions{Dir: work, OSM: writeNodes(t, filepath.Join(dir, "own.osm"), inventedTown(1), osloOrigin)})
	if !isAt(got.Location, osloOrigin) || got.Country != "" || got.Warning == "" {
		t.Errorf("got %+v", got)
	}
}

func TestAnExportSavedAgainGivesNoExactOrigin(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	plan, work := planOfMap(t, dir, inventedTown(1).OnGrid(osloOrigin)), filepath.Join(dir, "work")
	for from, places := range map[string]string{"grid": "", "places": writePlace(t, filepath.Join(dir, "places.txt"), 59.9, 10.7, "NO")} {
		locateOne(t, plan, convert.LocateOptions{Dir: work + from, Places: places})
		text := testkit.Read(t, exportAll(t, plan, convert.ExportOptions{Work: work + from})[0].Path)
		saved := testkit.Write(t, filepath.Join(dir, from+".osm"), strings.Replace(text, `generator="reprise"`, `generator="JOSM"`, 1))
		got := locateOne(t, plan, convert.LocateOptions{Dir: work + from, OSM: []string{saved}})
		testkit.Has(t, strings.Join(got.Notes, "\n"), "an export of this map")
		if got.From != from {
			t.Errorf("got %+v", got)
		}
	}
}

func TestNothingIsReadTwice(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	plan := planOfMap(t, dir, inventedTown(1).OnGrid(osloOrigin))
	opts := convert.LocateOptions{
		Dir: filepath.Join(dir, "work"), Places: writePlace(t, filepath.Join(dir, "places.txt"), 59.9, 10.7, "NO"),
		OSM:  writeNodes(t, filepath.Join(dir, "other.osm"), inventedTown(2), osloOrigin),
		Hash: func(context.Context, ...string) (string, error) { return "cached", nil },
	}
	locateOne(t, plan, opts)
	// A read of any of them would now fail.
	for _, path := range []string{plan.Cities[0].Input, opts.Places, opts.OSM[0]} {
		info, err := os.Stat(path)
		testkit.OK(t, err)
		testkit.OK(t, os.Chtimes(testkit.Write(t, path, strings.Repeat("x", int(info.Size()))), info.ModTime(), info.ModTime()))
	}
	if got := locateOne(t, plan, opts); got.From != "places" {
		t.Errorf("got %+v", got)
	}
	testkit.Write(t, opts.Places, "changed")
	_, err := convert.Locate(t.Context(), plan, opts)
	testkit.Says(t, err, "places.txt")
}

func TestOnlyTheStartOfAConvertedMapIsRead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	plan := planOfMap(t, dir, fixtures.Town(fixtures.TownOptions{Roads: 100, Buildings: 25_000}).OnGrid(osloOrigin))
	work := filepath.Join(dir, "converted")
	_, err := convert.Run(t.Context(), plan, convert.Options{Dir: work})
	testkit.OK(t, err)
	for dir, wantsAll := range map[string]bool{work: false, filepath.Join(dir, "new"): true} {
		var share float64 // of the map that was read when the city ended
		got := locateOne(t, plan, convert.LocateOptions{Dir: dir, Progress: func(p convert.Progress) {
			if p.Cities == 0 {
				share = float64(p.Bytes) / float64(p.TotalBytes)
			}
		}})
		if math.Abs(got.Lat-osloOrigin.Lat())*metresPerDegree > 0.5 || got.LatErrorM != 0.5 || (share > 0.9) != wantsAll {
			t.Errorf("%s: got %+v from %.2f of the map", dir, got, share)
		}
	}
}

func TestTheAnswerToAQueryGivesTheOrigin(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	m := inventedTown(1)
	m.Roads[0].Name = `Rue de l&apos;&quot;Étoile&quot; \ du Nord`
	plan, query := planOfMap(t, dir, m.OnGrid(osloOrigin)), filepath.Join(dir, "query.txt")
	locateOne(t, plan, convert.LocateOptions{QueryFile: query, Places: writePlace(t, filepath.Join(dir, "places.txt"), 59.9, 10.5, "NO")})

	// The test stands in for the server: it answers with the streets of those names.
	asked := regexp.MustCompile(`way\["name"=(".*")\]\((.*)\);`).FindAllStringSubmatch(testkit.Read(t, query), -1)
	var answer fixtures.Map
	for _, statement := range asked {
		name, err := strconv.Unquote(statement[1])
		testkit.OK(t, err)
		var box orb.Bound
		_, err = fmt.Sscanf(statement[2], "%f,%f,%f,%f", &box.Min[1], &box.Min[0], &box.Max[1], &box.Max[0])
		before := len(answer.Roads)
		answer.Roads = append(answer.Roads, slices.DeleteFunc(slices.Clone(m.Roads), func(r fixtures.Road) bool { return normalize.Text(r.Name) != name })...)
		if err != nil || !box.Contains(osloOrigin) || box.Right()-box.Left() > 2 || len(answer.Roads) == before {
			t.Errorf("%s finds nothing: %v", statement[0], err)
		}
	}
	testkit.Has(t, testkit.Read(t, query), `"Rue de l'\"Étoile\" \\ du Nord"`)
	got := locateOne(t, plan, convert.LocateOptions{QueryFile: query, OSM: writeNodes(t, filepath.Join(dir, "answer.osm"), answer, osloOrigin)})
	if !isAt(got.Location, osloOrigin) || got.Queried || len(asked) > 6 {
		t.Errorf("from %d streets, got %+v", len(asked), got)
	}
}

func TestQueriesAreBoundedAndReachCitiesBehindThoseThatNoAnswerPlaces(t *testing.T) {
	t.Parallel()
	const cities = overpass.MaxCities + 1
	dir := t.TempDir()
	m := fixtures.Town(fixtures.TownOptions{Roads: 8, Buildings: 12}).OnGrid(osloOrigin)
	for i := range cities {
		name := fmt.Sprint("Town", i)
		testkit.OK(t, fixtures.WriteCityZip(filepath.Join(dir, name+".zip"), m, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: name}}))
	}
	opts := convert.LocateOptions{Dir: t.TempDir(), QueryFile: filepath.Join(dir, "query.txt")}
	asked := map[string]bool{}
	for range 2 {
		located, err := convert.Locate(t.Context(), planOf(t, dir), opts)
		testkit.OK(t, err)
		for _, city := range located {
			if city.Queried {
				asked[city.Name] = true
			}
		}
		if n := strings.Count(testkit.Read(t, opts.QueryFile), `// "Town`); n != overpass.MaxCities {
			t.Errorf("the query asks for %d cities", n)
		}
		opts.OSM = writeNodes(t, filepath.Join(dir, "answer.osm"), inventedTown(2), osloOrigin)
	}
	if len(asked) != cities {
		t.Errorf("two queries asked for %d of %d cities", len(asked), cities)
	}
}

func TestALocationOfFormat1IsRead(t *testing.T) {
	const stored = `{"format": 1, "city": "Oslo", "source_sha256": "ab", "lat": 59.9, "lat_error_m": 0.5, "lon": 0, "lon_error_m": 35000,
		"country": "NO", "from": "places", "notes": {"osm": "a note"}, "warning": "a warning", "tried_places": "1", "tried_osm": ["2"]}`
	path := testkit.Write(t, filepath.Join(t.TempDir(), "location.json"), stored)
	got, err := convert.ReadLocation(filepath.Dir(path), "ab")
	testkit.OK(t, err)
	testkit.Has(t, fmt.Sprint(got), "{places 59.9 0 0.5 35000 NO 0 [a note] a warning}")

	for sound, edited := range map[string]string{`"lon": 0,`: "", `"NO"`: `"Norway"`} {
		testkit.Write(t, path, strings.Replace(stored, sound, edited, 1))
		_, err = convert.ReadLocation(filepath.Dir(path), "ab")
		testkit.Says(t, err, path, "delete it")
	}
}
