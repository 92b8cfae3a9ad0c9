package convert

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/uasset"
)

func TestTheSameBytesAtAnyJobsAndInADryRun(t *testing.T) {
	in := t.TempDir()
	for i, name := range []string{"a", "B", "c"} {
		writeZip(t, filepath.Join(in, name+".zip"), name, fixtures.Town(fixtures.TownOptions{Roads: 100, Buildings: 1500 * (i + 1)}))
	}
	var first []string
	for _, opts := range []Options{{Jobs: 1}, {Jobs: 8}, {DryRun: true}} {
		var lines []string
		opts.Dir = filepath.Join(t.TempDir(), "out")
		opts.InOrder = func(c City) {
			var text strings.Builder
			testkit.OK(t, errors.Join(c.Err, c.GeoJSON.CopyTo(t.Context(), &text), c.Notice.CopyTo(t.Context(), &text)))
			lines = append(lines, c.Name+c.GeoJSON.SHA256+text.String())
		}
		run(t, opts, in)
		if first == nil {
			first = lines
		}
		if len(lines) != 3 || !slices.Equal(lines, first) || lines[1][0] != 'B' {
			t.Errorf("jobs %d, dry run %v: other bytes, or another order", opts.Jobs, opts.DryRun)
		}
		if _, err := os.Stat(opts.Dir); opts.DryRun && err == nil {
			t.Error("the dry run wrote")
		}
	}
}

func TestALostFeatureFailsItsCityAlone(t *testing.T) {
	in, dir := t.TempDir(), t.TempDir()
	writeZip(t, filepath.Join(in, "Oslo.zip"), "Oslo", town(1))
	writeZip(t, filepath.Join(in, "Pau.zip"), "Pau", fixtures.Town(fixtures.TownOptions{Buildings: 3}))
	cities := run(t, Options{Dir: dir, lose: func(f *uasset.Feature) bool { return f.Index == 29 }}, in)
	testkit.Says(t, cities[0].Err, "TOTAUX routes=6 batiments=30", "GEOJSON routes=6 batiments=29")
	want := []string{"MAPDL1-Pau/ODbL/ODbL.txt", "MAPDL1-Pau/ODbL/Pau.geojson", "MAPDL1-Pau/conversion.json", "run.json"}
	if got := slices.Sorted(maps.Keys(testkit.Tree(t, dir))); !slices.Equal(got, want) {
		t.Errorf("wrote %v", got)
	}
	failed, _, err := LastRun(dir)
	if err != nil || len(failed) != 1 || failed[0].Err.Error() != cities[0].Err.Error() {
		t.Errorf("run.json gives %v, %v", failed, err)
	}
}

func TestResume(t *testing.T) {
	type scene struct {
		zip, city string
		opts      *Options
	}
	for name, c := range map[string]struct {
		change func(*testing.T, scene)
		says   string
	}{
		"unchanged": {func(*testing.T, scene) {}, ""},
		"touched":   {func(t *testing.T, s scene) { testkit.OK(t, os.Chtimes(s.zip, time.Time{}, time.Unix(1e9, 0))) }, ""},
		"not asked": {func(_ *testing.T, s scene) { s.opts.Resume = false }, "--resume"},
		"another map": {func(t *testing.T, s scene) {
			testkit.OK(t, os.Remove(s.zip))
			writeZip(t, s.zip, "Oslo", town(2))
		}, "differs"},
		"another option": {func(_ *testing.T, s scene) { s.opts.Collection = "Mine" }, "another --collection"},
		"kept options":   {func(_ *testing.T, s scene) { s.opts.Collection, s.opts.KeepOptions = "Mine", true }, ""},
		"edited output": {func(t *testing.T, s scene) {
			path := filepath.Join(s.city, "ODbL", "Oslo.geojson")
			testkit.Write(t, path, strings.Replace(testkit.Read(t, path), "Oslo", "Olso", 1))
		}, "Oslo.geojson: it changed"},
		"edited hash": {func(t *testing.T, s scene) {
			sum, path := safefile.HashBytes([]byte(testkit.Read(t, s.city, "ODbL", "Oslo.geojson"))), filepath.Join(s.city, recordName)
			testkit.Write(t, path, strings.Replace(testkit.Read(t, path), sum, strings.Repeat("0", 64), 1))
		}, "Oslo.geojson: it changed"},
		"edited notice":   {func(t *testing.T, s scene) { testkit.Write(t, filepath.Join(s.city, "ODbL", "ODbL.txt"), "x") }, "ODbL.txt: it changed"},
		"a third file":    {func(t *testing.T, s scene) { testkit.Write(t, filepath.Join(s.city, "ODbL", "x.txt"), "x") }, "x.txt"},
		"Explorer's file": {func(t *testing.T, s scene) { testkit.Write(t, filepath.Join(s.city, "ODbL", "desktop.ini"), "x") }, ""},
		"cut record":      {func(t *testing.T, s scene) { testkit.Write(t, filepath.Join(s.city, recordName), `{"form`) }, "conversion.json is damaged"},
		"no record":       {func(t *testing.T, s scene) { testkit.OK(t, os.Remove(filepath.Join(s.city, recordName))) }, "conversion.json is missing"},
		"newer record":    {func(t *testing.T, s scene) { testkit.Write(t, filepath.Join(s.city, recordName), `{"format":2}`) }, "newer reprise"},
	} {
		t.Run(name, func(t *testing.T) {
			opts := Options{Dir: t.TempDir(), Resume: true}
			s := scene{writeZip(t, filepath.Join(t.TempDir(), "Oslo.zip"), "Oslo", town(1)), filepath.Join(opts.Dir, "MAPDL1-Oslo"), &opts}
			first := runOne(t, opts, s.zip)
			c.change(t, s)
			before := testkit.Tree(t, s.city)
			again := runOne(t, opts, s.zip)
			if c.says != "" {
				testkit.Says(t, again.Err, c.says)
			} else if !again.Resumed || again.GeoJSON.SHA256 != first.GeoJSON.SHA256 || again.Totals != first.Totals || again.Source != first.Source {
				t.Errorf("got %+v\nwant %+v", again, first)
			}
			if !maps.Equal(before, testkit.Tree(t, s.city)) {
				t.Error("the city's folder changed")
			}
		})
	}
}

func TestAnOutOfDateCityListsEveryChangeAndIsReplacedOnRequest(t *testing.T) {
	opts, in := Options{Dir: t.TempDir()}, t.TempDir()
	first := runOne(t, opts, writeZip(t, filepath.Join(in, "oslo.zip"), "oslo", town(1)))
	zip := writeZip(t, filepath.Join(in, "Oslo_Fixed.zip"), "Oslo", town(2))
	if err := runOne(t, opts, zip).Err; !errors.Is(err, ErrExists) {
		t.Errorf("got %v, want ErrExists", err)
	}
	opts.Resume, opts.Collection = true, "Mine"
	stale, ok := errors.AsType[*OutOfDateError](runOne(t, opts, zip).Err)
	if !ok || len(stale.Reasons) != 3 {
		t.Fatalf("got %v, want the source, the spelling and the collection", stale)
	}
	before, aside := testkit.Tree(t, first.Dir), t.TempDir()
	opts.SetAside = func(path string) error { return os.Rename(path, filepath.Join(aside, filepath.Base(path))) }
	if again := runOne(t, opts, zip); again.Err != nil || again.Resumed || again.Source.File != "Oslo_Fixed.zip" {
		t.Errorf("got %+v", again)
	}
	if !maps.Equal(before, testkit.Tree(t, aside)) || !runOne(t, opts, zip).Resumed {
		t.Error("the old conversion was not set aside whole, or the new one is out of date")
	}
}

func TestASourceThatChangesDuringItsConversionGivesNone(t *testing.T) {
	zip := writeZip(t, filepath.Join(t.TempDir(), "Oslo.zip"), "Oslo", town(1))
	city := runOne(t, Options{Dir: t.TempDir(), Progress: func(Progress) { _ = os.Chtimes(zip, time.Time{}, time.Unix(1e9, 0)) }}, zip)
	testkit.Says(t, city.Err, "changed during the run")
}

func TestARecordWithoutItsDataIsNotDone(t *testing.T) {
	opts := Options{Dir: t.TempDir()}
	zip := writeZip(t, filepath.Join(t.TempDir(), "Oslo.zip"), "Oslo", town(1))
	city := runOne(t, opts, zip)
	testkit.Write(t, filepath.Join(city.Dir, "my notes.txt"), "keep")
	before := testkit.Tree(t, opts.Dir)
	testkit.OK(t, os.RemoveAll(filepath.Dir(city.GeoJSON.Path)))
	cities, err := Verify(t.Context(), opts.Dir, VerifyOptions{})
	testkit.OK(t, err)
	testkit.Says(t, cities[0].Err, "didn't finish")

	testkit.OK(t, runOne(t, opts, zip).Err)
	if !maps.Equal(before, testkit.Tree(t, opts.Dir)) {
		t.Error("converting again gave other files")
	}
}

func TestAnInterruptedRunLeavesOnlyItsLog(t *testing.T) {
	zip := writeZip(t, filepath.Join(t.TempDir(), "Oslo.zip"), "Oslo", fixtures.Town(fixtures.TownOptions{Buildings: 5000}))
	plan, err := Find(t.Context(), []string{zip}, FindOptions{})
	testkit.OK(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opts := Options{Dir: t.TempDir(), Progress: func(p Progress) {
		if p.Bytes > p.TotalBytes/3 {
			cancel()
		}
	}}
	cities, err := Run(ctx, plan, opts)
	if entries, _ := os.ReadDir(opts.Dir); !errors.Is(err, context.Canceled) || len(cities) > 0 || len(entries) != 1 {
		t.Errorf("got %v, %v, and files %v", cities, err, entries)
	}
}

func TestProvenanceOptionsReachBothFiles(t *testing.T) {
	in := t.TempDir()
	city := runOne(t, Options{
		Dir: t.TempDir(), Collection: `Les "cartes"`, CollectionURL: "https://example.org/c",
		SourcesFile:  testkit.Write(t, filepath.Join(in, "dates.csv"), "zip;date\nOSLO.zip;2018-08-31\n"),
		TemplateFile: testkit.Write(t, filepath.Join(in, "wording.txt"), "Ville : {{.City}}"),
	}, writeZip(t, filepath.Join(in, "Oslo.zip"), "Oslo", town(1)))
	testkit.OK(t, city.Err)
	want := "Ville : Oslo\r\n\r\nTOTAUX routes=6 batiments=30 parcs=2 eaux=1\r\nSOURCE Oslo.zip, Les \"cartes\" (2018-08-31), SHA-256 " + city.Source.SHA256 + "\r\n"
	if got := testkit.Read(t, city.Notice.Path); got != want {
		t.Errorf("got %q", got)
	}
	testkit.Has(t, testkit.Read(t, city.GeoJSON.Path), `"collection":"Les \"cartes\"","collection_url":"https://example.org/c","date":"2018-08-31"`)
}

func TestVerifyCountsTheFeaturesItself(t *testing.T) {
	dir := t.TempDir()
	city := runOne(t, Options{Dir: dir}, writeZip(t, filepath.Join(t.TempDir(), "Oslo.zip"), "Oslo", town(1)))
	lines := strings.SplitAfter(testkit.Read(t, city.GeoJSON.Path), "\n")
	testkit.Write(t, city.GeoJSON.Path, strings.Join(slices.Delete(lines, 1, 2), ""))
	cities, err := Verify(t.Context(), dir, VerifyOptions{})
	testkit.OK(t, err)
	testkit.Says(t, cities[0].Err, "it holds routes=5", "TOTAUX routes=6")
}

// The sample is never regenerated: later versions must go on reading it.
func TestFormat1StillOpens(t *testing.T) {
	dir := filepath.Join("testdata", "format1")
	city := runOne(t, Options{Dir: dir, Resume: true, DryRun: true}, filepath.Join(dir, "Oslo.zip"))
	if !city.Resumed || city.Totals != (odbl.Counts{Roads: 1, Buildings: 9}) || city.Placeholder == "" || city.Warnings != 1 || city.Extent.IsZero() {
		t.Errorf("got %+v", city)
	}
	cities, err := Verify(t.Context(), dir, VerifyOptions{})
	testkit.OK(t, errors.Join(err, cities[0].Err))
	failed, notes, err := LastRun(dir)
	if err != nil || len(failed) != 1 || failed[0].Name != "Pau" || len(notes) != 1 || notes[0].City != "Oslo" {
		t.Errorf("run.json gives %v, %v, %v", failed, notes, err)
	}
}
