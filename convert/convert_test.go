package convert

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

func writeOslo(t *testing.T, m fixtures.Map) string {
	t.Helper()
	return writeZip(t, filepath.Join(t.TempDir(), "Oslo.zip"), "Oslo", m)
}

// The sample was converted by an earlier release, and is never regenerated.
func TestTheBytesAreThoseOfAnEarlierRelease(t *testing.T) {
	sample := filepath.Join("testdata", "earlier")
	city := runOne(t, ConvertOptions{Dir: t.TempDir()}, filepath.Join(sample, "Oslo.zip"))
	testkit.OK(t, city.Err)
	if got, want := testkit.Tree(t, city.Dir), testkit.Tree(t, filepath.Join(sample, "MAPDL1-Oslo")); !maps.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestADryRunAndJSONGiveTheSameConversion(t *testing.T) {
	zip := writeOslo(t, fixtures.Town(fixtures.TownOptions{Roads: 100, Buildings: 3000}))
	cities, _ := find(t, zip)
	var read int64
	city := runOne(t, ConvertOptions{Dir: t.TempDir(), Progress: func(n int) { read += int64(n) }}, zip)
	if read != cities[0].MapBytes {
		t.Errorf("the progress adds up to %d of %d", read, cities[0].MapBytes)
	}
	dry := runOne(t, ConvertOptions{Dir: t.TempDir(), DryRun: true}, zip)
	if !reflect.DeepEqual(dry.Conversion, city.Conversion) || safefile.Exists(dry.Dir) {
		t.Errorf("the dry run wrote, or gave %+v\nwant %+v", dry, city)
	}
	var text strings.Builder
	testkit.OK(t, cities[0].WriteGeoJSON(t.Context(), &text, dry.Source))
	if text.String() != testkit.Read(t, city.GeoJSON.Path(city.Dir)) {
		t.Error("WriteGeoJSON gives other bytes than the file")
	}
	stored, err := json.Marshal(city.Conversion)
	var back Conversion
	testkit.OK(t, errors.Join(err, json.Unmarshal(stored, &back)))
	if !reflect.DeepEqual(back, city.Conversion) {
		t.Errorf("%s was read back as %+v", stored, back)
	}
}

func TestAFailedConversionLeavesNothing(t *testing.T) {
	zip := writeOslo(t, fixtures.Town(fixtures.TownOptions{Roads: 6, Buildings: 5000}))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct {
		says string
		opts ConvertOptions
	}{
		{"changed during the run", ConvertOptions{Progress: func(int) { _ = os.Chtimes(zip, time.Time{}, time.Unix(1e9, 0)) }}},
		{"canceled", ConvertOptions{Progress: func(int) { cancel() }}},
	} {
		cities, _ := find(t, zip)
		c.opts.Dir = filepath.Join(t.TempDir(), "Oslo")
		_, err := cities[0].Convert(ctx, c.opts)
		testkit.Says(t, err, c.says)
		if safefile.Exists(c.opts.Dir) {
			t.Errorf("%s: the city's folder is left", c.says)
		}
	}
}

func TestALostFeatureIsAnError(t *testing.T) {
	cities, _ := find(t, writeOslo(t, fixtures.Town(fixtures.TownOptions{Roads: 6, Buildings: 50})))
	open, err := cities[0].open()
	testkit.OK(t, err)
	defer open.Close()
	// The count starts at -1, so it ends as it would if a building had not been written.
	short := &transcoder{open: open, written: odbl.Counts{Buildings: -1}}
	testkit.Says(t, short.run(t.Context(), io.Discard), "TOTAUX routes=6 batiments=50", "GEOJSON routes=6 batiments=49")
}

func TestAnEarlierConversionIsReplacedOnlyOnRequest(t *testing.T) {
	opts := ConvertOptions{Dir: t.TempDir()}
	first := runOne(t, opts, writeOslo(t, town(1)))
	before := testkit.Tree(t, first.Dir)
	zip := writeOslo(t, town(2))
	if err := runOne(t, opts, zip).Err; !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v, want fs.ErrExist", err)
	}
	aside := t.TempDir()
	opts.SetAside = func(path string) error { return os.Rename(path, filepath.Join(aside, DataFolder)) }
	again := runOne(t, opts, zip)
	_, err := Verify(t.Context(), again.Dir, again.Conversion)
	testkit.OK(t, errors.Join(again.Err, err))
	if !maps.Equal(before, testkit.Tree(t, aside)) || again.Source == first.Source {
		t.Error("the old conversion was not set aside whole, or was not replaced")
	}
}

func TestTheWordingAndTheCollectionReachBothFiles(t *testing.T) {
	wording, err := odbl.ParseTemplate("wording.txt", []byte("Ville : {{.City}}"))
	testkit.OK(t, err)
	zip := writeOslo(t, town(1))
	opts := ConvertOptions{Dir: t.TempDir(), Collection: `Les "cartes"`, CollectionURL: "https://example.org/c", Date: "2018-08-31"}
	opts.Template = wording
	fresh := runOne(t, opts, zip)
	want := "Ville : Oslo\r\n\r\nTOTAUX routes=6 batiments=30 parcs=2 eaux=1\r\nSOURCE Oslo.zip, Les \"cartes\" (2018-08-31), SHA-256 " + fresh.Source.SHA256 + "\r\n"
	if got := testkit.Read(t, fresh.Notice.Path(fresh.Dir)); got != want {
		t.Errorf("got %q", got)
	}
	testkit.Has(t, testkit.Read(t, fresh.GeoJSON.Path(fresh.Dir)), `"collection":"Les \"cartes\"","collection_url":"https://example.org/c","date":"2018-08-31"`)
}

func TestVerifyFindsEachChange(t *testing.T) {
	zip := writeOslo(t, town(1))
	for _, c := range []struct {
		file   string
		change func(text string) string // nil removes the file
		says   string
	}{
		{"desktop.ini", func(string) string { return "x" }, ""},
		{"notes.txt", func(string) string { return "x" }, "notes.txt beside its two files"},
		{"ODbL.txt", nil, "ODbL.txt is missing"},
		{"ODbL.txt", func(text string) string { return "x" + text }, "ODbL.txt: it has changed"},
		{"Oslo.geojson", func(text string) string { return strings.Replace(text, "Oslo", "Olso", 1) }, "Oslo.geojson: it has changed"},
		{"Oslo.geojson", func(text string) string { return text[:len(text)/2] }, "Oslo.geojson: line"},
		{"Oslo.geojson", func(text string) string {
			return strings.Join(slices.Delete(strings.SplitAfter(text, "\n"), 1, 2), "")
		}, "it holds routes=5"},
	} {
		city := runOne(t, ConvertOptions{Dir: t.TempDir()}, zip)
		data := filepath.Join(city.Dir, DataFolder)
		if path := filepath.Join(data, c.file); c.change == nil {
			testkit.OK(t, os.Remove(path))
		} else {
			testkit.Write(t, path, c.change(testkit.Tree(t, data)[c.file]))
		}
		if _, err := Verify(t.Context(), city.Dir, city.Conversion); c.says == "" {
			testkit.OK(t, err)
		} else {
			testkit.Says(t, err, c.says)
		}
	}
}
