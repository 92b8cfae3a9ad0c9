package geo

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/geo/overpass"
	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

const metresPerDegree = 111_319.5

var osloOrigin = orb.Point{10.75123456, 59.91234567}

func inventedTown(seed uint64) fixtures.Map {
	return fixtures.Town(fixtures.TownOptions{Seed: seed, Roads: 20, Buildings: 100, Parks: 2, Waters: 1})
}

func citiesIn(t *testing.T, inputs ...string) []City {
	t.Helper()
	found, _, err := convert.Find(t.Context(), inputs, convert.FindOptions{})
	testkit.OK(t, err)
	var cities []City
	for _, city := range found {
		cities = append(cities, City{Found: city})
	}
	return cities
}

// cityOf writes m as dir/Oslo.zip.
func cityOf(t *testing.T, dir string, m fixtures.Map) []City {
	t.Helper()
	path := filepath.Join(dir, "Oslo.zip")
	testkit.OK(t, fixtures.WriteCityZip(path, m, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: "Oslo"}}))
	return citiesIn(t, path)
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

// locate stores each result in its city, as a caller does between runs.
func locate(t *testing.T, cities []City, opts LocateOptions) ([]Located, error) {
	t.Helper()
	locator, err := NewLocator(opts)
	testkit.OK(t, err)
	located, err := locator.Locate(t.Context(), cities...)
	for i, city := range located {
		stored, err := json.Marshal(city.Location)
		cities[i].Known = Location{}
		testkit.OK(t, errors.Join(city.Err, err, json.Unmarshal(stored, &cities[i].Known), cities[i].Known.Check()))
	}
	return located, err
}

func locateOne(t *testing.T, cities []City, opts LocateOptions) Location {
	t.Helper()
	_, err := locate(t, cities, opts)
	testkit.OK(t, err)
	return cities[0].Known
}

func isAt(l Location, origin orb.Point) bool {
	return l.Exact() && math.Abs(l.Lat-origin.Lat()) < 2e-8 && math.Abs(l.Lon-origin.Lon()) < 2e-8
}

func sharedMaps(t *testing.T) []City {
	return citiesIn(t, testenv.Shared(t, "maps", "editor"), testenv.Shared(t, "maps", "NEW Maps"), testenv.Shared(t, "maps", "world"))
}

func TestRealMapsAreLocated(t *testing.T) {
	t.Parallel()
	rows, err := csv.NewReader(strings.NewReader(testkit.Read(t, testenv.Shared(t, "maps", "origins.csv")))).ReadAll()
	testkit.OK(t, err)
	alone, err := locate(t, sharedMaps(t), LocateOptions{})
	testkit.OK(t, err)
	withData, err := locate(t, sharedMaps(t), LocateOptions{OSM: []string{testenv.Shared(t, "osm")}})
	testkit.OK(t, err)
	for _, row := range rows[1:] {
		i := slices.IndexFunc(alone, func(l Located) bool { return l.City == row[0] })
		lat, _ := strconv.ParseFloat(row[1], 64)
		lon, unknown := strconv.ParseFloat(row[2], 64)
		allowed := min(alone[i].Location.LatErrorM, 1)
		if unknown != nil { // the listed latitude is itself a fit, good to its last decimal
			allowed += metresPerDegree * math.Pow10(-len(row[1][strings.Index(row[1], ".")+1:]))
		}
		if alone[i].Location.From != "grid" || math.Abs(alone[i].Location.Lat-lat)*metresPerDegree > allowed {
			t.Errorf("%q: got %+v", row, alone[i])
		}
		hasData := slices.Contains([]string{"Munich", "Sydney", "Monaco"}, row[0])
		if got := withData[i].Location; got.Exact() != hasData || hasData && !isAt(got, orb.Point{lon, lat}) {
			t.Errorf("%q, with data: got %+v", row, got)
		}
	}
	munich := locateOne(t, citiesIn(t, testenv.Shared(t, "maps", "editor", "Munich.uasset")),
		LocateOptions{OSM: []string{testenv.Shared(t, "osm", "Monaco-2023.osm.pbf")}})
	if munich.HasLon() || len(munich.Notes.Lines()) != 1 {
		t.Errorf("Munich against Monaco: got %+v", munich)
	}
}

func TestAStoredLocationOnlyGetsBetter(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cities := cityOf(t, dir, inventedTown(1).OnGrid(osloOrigin))
	right, wrong := writePlace(t, filepath.Join(dir, "right.txt"), 59.9, 10.7, "NO"), writePlace(t, filepath.Join(dir, "wrong.txt"), 48, -97, "US")
	own := writeNodes(t, filepath.Join(dir, "own.osm"), inventedTown(1), osloOrigin)
	other := writeNodes(t, filepath.Join(dir, "other.osm"), inventedTown(2), osloOrigin)
	for i, step := range []struct {
		opts          LocateOptions
		from, country string
		warns         bool
	}{
		{LocateOptions{}, "grid", "", false},
		{LocateOptions{Places: wrong}, "grid", "", true},
		{LocateOptions{Places: right}, "places", "Norway", false},
		{LocateOptions{Places: wrong, OSM: other}, "places", "Norway", false},
		{LocateOptions{OSM: own}, "osm", "Norway", false},
		{LocateOptions{Places: right, OSM: other}, "osm", "Norway", false},
		{LocateOptions{}, "osm", "Norway", false},
	} {
		if got := locateOne(t, cities, step.opts); got.From != step.from || got.CountryName() != step.country || (got.Warning != "") != step.warns {
			t.Fatalf("step %d: got %+v", i, got)
		}
	}
	if got := locateOne(t, cityOf(t, dir, inventedTown(1)), LocateOptions{}); got.HasLat() || len(got.Notes.Lines()) != 1 {
		t.Errorf("a map off the grid: got %+v", got)
	}
}

func TestAnExactOriginOverrulesAPlaceAtItsLatitude(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cities := cityOf(t, dir, inventedTown(1).OnGrid(osloOrigin))
	locateOne(t, cities, LocateOptions{Places: writePlace(t, filepath.Join(dir, "places.txt"), 59.9, 30.3, "RU")})
	got := locateOne(t, cities, LocateOptions{OSM: writeNodes(t, filepath.Join(dir, "own.osm"), inventedTown(1), osloOrigin)})
	if !isAt(got, osloOrigin) || got.Country != "" || got.Warning == "" {
		t.Errorf("got %+v", got)
	}
}

func TestAnExportSavedAgainGivesNoExactOrigin(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cities := cityOf(t, dir, inventedTown(1).OnGrid(osloOrigin))
	for from, places := range map[string]string{"grid": "", "places": writePlace(t, filepath.Join(dir, "places.txt"), 59.9, 10.7, "NO")} {
		cities[0].Known = Location{}
		locateOne(t, cities, LocateOptions{Places: places})
		text := testkit.Read(t, exportAll(t, cities, ExportOptions{})[0].Path)
		saved := testkit.Write(t, filepath.Join(dir, from+".osm"), strings.Replace(text, `generator="reprise"`, `generator="JOSM"`, 1))
		got := locateOne(t, cities, LocateOptions{OSM: []string{saved}})
		testkit.Has(t, got.Notes.OSM, "an export of this map")
		if got.From != from {
			t.Errorf("got %+v", got)
		}
	}
}

func TestNothingIsReadTwice(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cities := cityOf(t, dir, inventedTown(1).OnGrid(osloOrigin))
	opts := LocateOptions{
		Places: writePlace(t, filepath.Join(dir, "places.txt"), 59.9, 10.7, "NO"),
		OSM:    writeNodes(t, filepath.Join(dir, "other.osm"), inventedTown(2), osloOrigin),
	}
	locateOne(t, cities, opts)
	// A read of any of them would now fail.
	for _, path := range []string{cities[0].Input, opts.Places, opts.OSM[0]} {
		info, err := os.Stat(path)
		testkit.OK(t, err)
		testkit.OK(t, os.Chtimes(testkit.Write(t, path, strings.Repeat("x", int(info.Size()))), info.ModTime(), info.ModTime()))
	}
	if got := locateOne(t, cities, opts); got.From != "places" {
		t.Errorf("got %+v", got)
	}
	testkit.Write(t, opts.Places, "changed")
	_, err := locate(t, cities, opts)
	testkit.Says(t, err, "places.txt")
}

func TestOnlyTheStartOfAConvertedMapIsRead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cities := cityOf(t, dir, fixtures.Town(fixtures.TownOptions{Roads: 100, Buildings: 25_000}).OnGrid(osloOrigin))
	for _, converted := range []bool{true, false} {
		cities[0].Known, cities[0].Converted = Location{}, converted
		var shares []float64
		got := locateOne(t, cities, LocateOptions{Progress: func(p Progress) {
			shares = append(shares, float64(p.Bytes)/float64(p.TotalBytes))
		}})
		share := shares[len(shares)-2] // The last call adds what was left unread.
		if math.Abs(got.Lat-osloOrigin.Lat())*metresPerDegree > 0.5 || got.LatErrorM != 0.5 || (share > 0.9) == converted {
			t.Errorf("converted %v: got %+v from %.2f of the map", converted, got, share)
		}
	}
}

func TestTheAnswerToAQueryGivesTheOrigin(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	m := inventedTown(1)
	m.Roads[0].Name = `Rue de l&apos;&quot;Étoile&quot; \ du Nord`
	cities, query := cityOf(t, dir, m.OnGrid(osloOrigin)), filepath.Join(dir, "query.txt")
	locateOne(t, cities, LocateOptions{QueryFile: query, Places: writePlace(t, filepath.Join(dir, "places.txt"), 59.9, 10.5, "NO")})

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
	got := locateOne(t, cities, LocateOptions{QueryFile: query, OSM: writeNodes(t, filepath.Join(dir, "answer.osm"), answer, osloOrigin)})
	if !isAt(got, osloOrigin) || len(asked) > 6 {
		t.Errorf("from %d streets, got %+v", len(asked), got)
	}
}

func TestQueriesAreBoundedAndReachCitiesBehindThoseThatNoAnswerPlaces(t *testing.T) {
	t.Parallel()
	const count = overpass.MaxCities + 1
	dir := t.TempDir()
	m := fixtures.Town(fixtures.TownOptions{Roads: 8, Buildings: 12}).OnGrid(osloOrigin)
	for i := range count {
		name := fmt.Sprint("Town", i)
		testkit.OK(t, fixtures.WriteCityZip(filepath.Join(dir, name+".zip"), m, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: name}}))
	}
	opts := LocateOptions{QueryFile: filepath.Join(dir, "query.txt")}
	cities := citiesIn(t, dir)
	asked := map[string]bool{}
	for range 2 {
		located, err := locate(t, cities, opts)
		testkit.OK(t, err)
		for _, city := range located {
			if city.Queried {
				asked[city.City] = true
			}
		}
		if n := strings.Count(testkit.Read(t, opts.QueryFile), `// "Town`); n != overpass.MaxCities {
			t.Errorf("the query asks for %d cities", n)
		}
		opts.OSM = writeNodes(t, filepath.Join(dir, "answer.osm"), inventedTown(2), osloOrigin)
	}
	if len(asked) != count {
		t.Errorf("two queries asked for %d of %d cities", len(asked), count)
	}
}

func TestALocationOfEarlierReleasesIsRead(t *testing.T) {
	const stored = `{"format": 1, "city": "Oslo", "source_sha256": "ab", "lat": 59.9, "lat_error_m": 0.5, "lon": 0, "lon_error_m": 35000,
		"country": "NO", "place": "Oslo", "other_names": ["Christiania"], "from": "places", "votes": 3, "notes": {"osm": "a note"},
		"warning": "a warning", "tried_places": "1", "tried_osm": ["2"]}`
	want := Location{
		From: fromPlaces, Lat: 59.9, LatErrorM: 0.5, LonErrorM: 35000, Place: Place{"NO", "Oslo", []string{"Christiania"}}, Votes: 3,
		Notes: Notes{OSM: "a note"}, Warning: "a warning", TriedPlaces: "1", TriedOSM: []string{"2"},
	}
	var got Location
	testkit.OK(t, errors.Join(json.Unmarshal([]byte(stored), &got), got.Check()))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	got.Country = "Norway"
	testkit.Says(t, got.Check(), "two capital letters")
}
