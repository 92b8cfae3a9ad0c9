package places

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func row(name, others string, lat, lon float64, class, country, state string, population int) string {
	return fmt.Sprintf("1\t%s\t%[1]s\t%s\t%v\t%v\t%s\t%s\t\t%s\t\t\t\t%d\t\t0\tUTC\t2020-01-01\n", name, others, lat, lon, class, country, state, population)
}

var dump = row("Köln", "Cologne,Colonia", 50.93, 6.95, "P\tPPL", "DE", "07", 1e6) +
	row("Cologne", "", 50.93, 40, "H\tSTM", "RU", "", 0) +
	row("Salem", "", 42.52, -70.9, "P\tPPL", "US", "MA", 40_000) +
	row("Salem", "", 42.55, -88.1, "P\tPPL", "US", "WI", 12_000) +
	row("Salem", "", 44.94, -123, "P\tPPL", "US", "OR", 170_000) +
	row("Salem", "", 44.95, 10, "P\tPPL", "IT", "", 300)

func TestAPlaceIsChosenOnlyWhereNoOtherIsAsLikely(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{
		testkit.Write(t, filepath.Join(dir, "saved.txt"), "\ufeff"+strings.ReplaceAll(dump, "\n", "\r\n")+"\r\n"),
		testkit.Write(t, filepath.Join(dir, "US.ZIP"), testkit.Zip(t, testkit.File("readme.txt", "Read me"), testkit.File("US.txt", dump))),
	} {
		found, err := Read(t.Context(), path, []string{"Cologne", "Salem", "SalemWI"})
		testkit.OK(t, err)
		if inState := found["SalemWI"]; len(inState) != 1 {
			t.Errorf("SalemWI could be any of %+v", inState)
		}
		for _, c := range []struct {
			city     string
			lat, lon float64 // a longitude of 0 for no choice
		}{{"Cologne", 50.9, 6.95}, {"Salem", 42.53, 0}, {"SalemWI", 42.53, -88.1}, {"Salem", 44.95, -123}} {
			near := slices.DeleteFunc(slices.Clone(found[c.city]), func(p Place) bool { return !p.NearLatitude(c.lat) })
			if place, sure := Choose(near, c.lat); sure != (c.lon != 0) || sure && place.Lon != c.lon {
				t.Errorf("%+v: got %+v, sure: %v", c, place, sure)
			}
		}
	}
}

func TestARegionIsNotTakenForTheTownOfItsName(t *testing.T) {
	x := newIndex([]string{"Panama", "Neukölln"})
	testkit.OK(t, x.read(strings.NewReader(
		row("Panamá", "", 8.99, -79.52, "P\tPPLC", "PA", "08", 408_000)+
			row("Republic of Panama", "Panama", 9, -80, "A\tPCLI", "PA", "00", 4_177_000)+
			row("Provincia de Panamá", "Panama", 9.08, -78.85, "A\tADM1", "PA", "08", 1_713_000)+
			row("Neukölln", "", 52.48, 13.43, "A\tADM5", "DE", "16", 165_000))))
	for city, lon := range map[string]float64{"Panama": -79.52, "Neukölln": 13.43} {
		if found := x.found[city]; len(found) != 1 || found[0].Lon != lon {
			t.Errorf("%s: got %+v", city, found)
		}
	}
}

func TestABadDumpNamesItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{"a.txt", "", "no place"},
		{"a.csv", "name,lat,lon\n", "line 1 has 1 tab-separated"},
		{"a.txt", strings.ReplaceAll(dump, "\n", "\r"), "line 1 has 109 tab-separated"},
		{"a.txt", dump[:len(dump)-40], "line 6 has"},
		{"a.txt", strings.Replace(dump, "6.95", "6,95", 1), `"6,95"`},
		{"a.txt", strings.Repeat("x", 2*maxLineBytes), "1 MiB"},
		{"a.txt", strings.Repeat(row("Salem", "", 1, 1, "P\tPPL", "US", "", 1), maxNamesakes+1), "10000 places"},
		{"a.zip", "PK", "download it again"},
		{"a.zip", string(testkit.Zip(t, testkit.File("readme.txt", "x"))), "no list"},
	} {
		_, err := Read(t.Context(), testkit.Write(t, filepath.Join(t.TempDir(), c[0]), c[1]), []string{"Salem"})
		testkit.Says(t, err, c[0], c[2])
	}
}

func FuzzRead(f *testing.F) {
	f.Add(dump)
	f.Fuzz(func(t *testing.T, text string) {
		x := newIndex([]string{"SalemMA"})
		_ = x.read(strings.NewReader(text))
		for _, p := range x.found["SalemMA"] {
			if onEarth := math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180; !onEarth || len(p.Country) > 2 {
				t.Fatalf("got %+v", p)
			}
			Choose(x.found["SalemMA"], p.Lat)
		}
	})
}

func TestAFewUsualOtherNamesAreKept(t *testing.T) {
	dump := testenv.GeoNames(t)
	want := map[string]string{
		"NYC": "New York City", "LA": "Los Angeles", "Munich": "München", "Vienna": "Wien", "Prague": "Praha",
		"Rome": "Roma", "Warsaw": "Warszawa", "Mumbai": "Bombay", "Copenhagen": "København",
	}
	found, err := Read(t.Context(), dump, slices.Collect(maps.Keys(want)))
	testkit.OK(t, err)
	for city, name := range want {
		place := slices.MaxFunc(found[city], byPopulation)
		others := place.OtherNames()
		isWanted := func(other string) bool { return names.Key(other) == names.Key(name) }
		if len(others) > maxOtherNames || !slices.ContainsFunc(append(others, place.Name), isWanted) {
			t.Errorf("%s: got %s and %q, want %s", city, place.Name, others, name)
		}
	}
}
