package convert

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestTwoInputsForOneCity(t *testing.T) {
	dummy := fixtures.Town(fixtures.TownOptions{Buildings: 9})
	type input struct {
		file, asset string
		m           fixtures.Map
	}
	for name, c := range map[string]struct {
		inputs       []input
		winner, note string
	}{
		"fixed":       {[]input{{"Biysk.zip", "Biysk", town(1)}, {"Biysk_Fixed.zip", "BIYSK_Fixed", town(2)}}, "Biysk_Fixed.zip", "the fixed one"},
		"placeholder": {[]input{{"a.zip", "Biysk_DEFAULT", dummy}, {"longer.zip", "Biysk", town(1)}}, "longer.zip", "no placeholder"},
		"identical":   {[]input{{"Biysk (1).zip", "Biysk", town(1)}, {"Biysk.zip", "Biysk", town(1)}}, "Biysk.zip", "the same map"},
		"different":   {inputs: []input{{"a.zip", "Biysk", town(1)}, {"b.zip", "biysk", town(2)}}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, in := range c.inputs {
				writeZip(t, filepath.Join(dir, in.file), in.asset, in.m)
			}
			cities, notes := find(t, dir)
			if len(cities) != 1 || !strings.EqualFold(cities[0].Name, "Biysk") {
				t.Fatalf("got %+v", cities)
			}
			if c.winner == "" {
				testkit.Says(t, cities[0].Err, "a.zip", "b.zip", "different maps")
				return
			}
			if got := filepath.Base(cities[0].Input); got != c.winner || len(notes) != 1 {
				t.Fatalf("chose %s, with notes %v", got, notes)
			}
			testkit.Has(t, notes[0].Text, c.inputs[0].file, c.note)
		})
	}
}

func TestABrokenFixedZipIsNotReplacedByTheOldOne(t *testing.T) {
	dir := t.TempDir()
	writeZip(t, filepath.Join(dir, "Biysk.zip"), "Biysk", town(1))
	testkit.Write(t, filepath.Join(dir, "Biysk_Fixed.zip"), "PK\x03\x04")
	testkit.Says(t, runOne(t, dryRun, dir).Err, "Biysk_Fixed.zip", "unfinished download")
}

func TestTheMapIsChosenByItsClass(t *testing.T) {
	head, body := fixtures.Asset(town(1), fixtures.AssetOptions{Name: "Oslo"})
	meshHead, meshBody := fixtures.Mesh("Oslo", 10)
	archive := testkit.Zip(t,
		testkit.File("Oslo.uasset", meshHead), testkit.File("Oslo.uexp", meshBody), testkit.File("__MACOSX/._Oslo.uasset", "x"),
		testkit.File(`x\STATIC\oslo.UEXP`, body), testkit.File(`x\Static\Oslo.UASSET`, head))
	// The mesh's body is never read, so its CRC can't matter.
	archive[bytes.Index(archive, meshBody)] ^= 1
	city := runOne(t, dryRun, testkit.Write(t, filepath.Join(t.TempDir(), "any.ZIP"), archive))
	if city.Err != nil || city.Name != "Oslo" || city.Totals.Buildings != 30 {
		t.Errorf("got %+v", city)
	}
}

func TestAFolderPassesOverWhatIsNoMap(t *testing.T) {
	dir := t.TempDir()
	head, body := fixtures.Asset(town(1), fixtures.AssetOptions{})
	meshHead, meshBody := fixtures.Mesh("Oslo", 10)
	for name, data := range map[string][]byte{
		"Static/Oslo.uasset": meshHead, "Static/Oslo.uexp": meshBody, "notes.txt": nil, "text.uasset": []byte("hello"),
	} {
		testkit.Write(t, filepath.Join(dir, name), data)
	}
	_, _, err := Find(t.Context(), []string{dir}, FindOptions{})
	testkit.Says(t, err, "found no city")

	testkit.Write(t, filepath.Join(dir, "deep", "Oslo.uasset"), head)
	uexp := testkit.Write(t, filepath.Join(dir, "deep", "OSLO.UEXP"), body)
	city := runOne(t, dryRun, dir, uexp)
	if city.Err != nil || city.Source.Collection != "" || city.Source.SHA256 != safefile.HashBytes(slices.Concat(head, body)) {
		t.Errorf("got %+v", city)
	}
}

func TestABadInputSaysWhatItIs(t *testing.T) {
	head, body := fixtures.Asset(town(1), fixtures.AssetOptions{})
	untagged, _ := fixtures.Asset(town(1), fixtures.AssetOptions{Untagged: true, SingleFile: true})
	meshHead, _ := fixtures.Mesh("Oslo", 10)
	pair := func(stem string) []byte {
		return testkit.Zip(t, testkit.File(stem+".uasset", head), testkit.File(stem+".uexp", body))
	}
	wrongCRC := pair("Oslo")
	wrongCRC[bytes.Index(wrongCRC, body)+len(body)-1] ^= 1
	encrypted := testkit.Member{FileHeader: zip.FileHeader{Name: "Oslo.uasset", Flags: 1}, Data: head}
	for _, c := range []struct {
		file string
		data []byte
		says string
	}{
		{"a.zip", []byte("\ufeff<!DOCTYPE html><title>MEGA</title>"), "web page"},
		{"a.zip", pair("Oslo")[:2000], "unfinished download"},
		{"a.zip", nil, "unfinished download"},
		{"a.zip", make([]byte, 5000), "unfinished download"},
		{"a.zip", testkit.Zip(t, encrypted), "encrypted"},
		{"a.zip", testkit.Zip(t, testkit.File("Static/Oslo.uasset", meshHead)), "Static/Oslo.uasset is a mesh"},
		{"a.zip", testkit.Zip(t, testkit.File("Oslo.pak", "x")), ".pak archive"},
		{"a.zip", testkit.Zip(t, testkit.File("Oslo.uasset", head)), "Oslo.uexp, is missing"},
		{"a.zip", testkit.Zip(t, testkit.File("Oslo.uexp", body)), "Oslo.uasset is missing"},
		{"a.zip", testkit.Zip(t), "no city map"},
		{"a.zip", wrongCRC, "checksum"},
		{"a.zip", pair("aux"), "reserves"},
		{"a.zip", pair("a:b"), "forbids"},
		{"a.zip", pair(".."), "ends with a dot"},
		{"Oslo.uasset", head, "Oslo.uexp, is missing"},
		{"Oslo.uexp", body, "Oslo.uasset, is missing"},
		{"Oslo.uasset", untagged, "untagged"},
		{"Oslo.pak", []byte("anything"), ".pak archive"},
		{"map.xml", []byte(`<?xml version="1.0"?><osm version="0.6">`), ".osm export"},
	} {
		path := testkit.Write(t, filepath.Join(t.TempDir(), c.file), c.data)
		testkit.Says(t, runOne(t, dryRun, path).Err, path, c.says, "; ")
	}
}

func TestANameThatIsNotUTF8GivesWayToTheExports(t *testing.T) {
	var members []testkit.Member
	// Windows-1252, then two names of one length in Windows-1251.
	for i, name := range [][2]string{{"Orl\xe9ans", "Orléans"}, {"\xce\xec\xf1\xea", "Омск"}, {"\xce\xf0\xf1\xea", "Орск_Fixed"}} {
		head, body := fixtures.Asset(fixtures.Town(fixtures.TownOptions{Roads: i + 1}), fixtures.AssetOptions{Name: name[1]})
		members = append(members, testkit.File(name[0]+".uasset", head), testkit.File(name[0]+".uexp", body),
			testkit.File("Static/"+name[0]+".uasset", head[:50]))
	}
	var got []string
	for _, city := range run(t, dryRun, testkit.Write(t, filepath.Join(t.TempDir(), "a.zip"), testkit.Zip(t, members...))) {
		got = append(got, fmt.Sprint(city.Name, " ", city.Totals.Roads, city.Err))
	}
	if want := []string{"Orléans 1 <nil>", "Омск 2 <nil>", "Орск 3 <nil>"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestZipsInAZipAreReadInPlace(t *testing.T) {
	dir := t.TempDir()
	oslo := writeZip(t, filepath.Join(dir, "Oslo_Fixed.zip"), "Oslo", town(1))
	inner, old := testkit.Read(t, oslo), testkit.Read(t, writeZip(t, filepath.Join(dir, "Oslo.zip"), "Oslo", town(2)))
	deflated := testkit.File("NEW Maps/Rome.zip", inner)
	deflated.Method = zip.Deflate
	archive := testkit.Zip(t, testkit.File("NEW Maps/Oslo.zip", old), testkit.File("NEW Maps/Oslo_Fixed.zip", inner),
		testkit.File("NEW Maps/Cut.zip", inner[:2000]), deflated, testkit.File("NEW Maps/Bern.rar", "Rar!"))
	outer := testkit.Write(t, filepath.Join(dir, "NEW Maps.zip"), archive)

	cities, notes := find(t, outer)
	if len(cities) != 3 || cities[0].File != "Cut.zip" {
		t.Fatalf("got %+v", cities)
	}
	testkit.Says(t, cities[0].Err, outer, "Cut.zip", "unfinished download")
	testkit.Says(t, cities[2].Err, outer, "Rome.zip", "unpack the outer zip")
	testkit.Has(t, fmt.Sprint(notes), "Bern.rar: it is a RAR or 7z archive; unpack it", "Oslo.zip is superseded")
	var copied strings.Builder
	nested := cities[1]
	testkit.OK(t, nested.CopySource(t.Context(), &copied))
	if copied.String() != inner || nested.InnerZip != "Oslo_Fixed.zip" || nested.Input != outer {
		t.Errorf("%+v gave %d bytes of %d", nested, copied.Len(), len(inner))
	}
	got, want := run(t, dryRun, outer)[1], runOne(t, dryRun, oslo)
	if got.Err != nil || got.Source != want.Source || got.GeoJSON.SHA256 != want.GeoJSON.SHA256 {
		t.Errorf("nested: %+v\nalone: %+v", got, want)
	}

	if sum, err := nested.SHA256(t.Context()); err != nil || sum != safefile.HashBytes([]byte(inner)) || sum != got.Source.SHA256 {
		t.Errorf("the inner zip's hash is %s, %v", sum, err)
	}

	// Damage to the mesh would give a wrong hash for the source.
	archive[bytes.Index(archive, []byte(inner))+1500] ^= 1
	testkit.Says(t, run(t, dryRun, testkit.Write(t, outer, archive))[1].Err, "Oslo_Fixed.zip", "checksum")
}

func TestExtraArchivesGetANote(t *testing.T) {
	dir := t.TempDir()
	head, body := fixtures.Asset(town(1), fixtures.AssetOptions{})
	testkit.Write(t, filepath.Join(dir, "Oslo.zip"),
		testkit.Zip(t, testkit.File("Oslo.uasset", head), testkit.File("Oslo.uexp", body), testkit.File("photos.zip", testkit.Zip(t))))
	testkit.Write(t, filepath.Join(dir, "Bern.7z"), "7z")
	testkit.Write(t, filepath.Join(dir, "Rome.RAR"), "Rar!")
	cities, notes := find(t, dir)
	testkit.Has(t, fmt.Sprint(notes), "Bern.7z", "Rome.RAR", "unpack it and convert the folder", "photos.zip")
	if len(cities) != 1 || cities[0].Err != nil {
		t.Errorf("got %+v", cities)
	}
}

func TestALoosePairIsAsNewAsItsLaterFile(t *testing.T) {
	dir, later := t.TempDir(), time.Now().Add(time.Hour).Truncate(time.Second)
	head, body := fixtures.Asset(town(1), fixtures.AssetOptions{})
	testkit.Write(t, filepath.Join(dir, "Oslo.uasset"), head)
	testkit.OK(t, os.Chtimes(testkit.Write(t, filepath.Join(dir, "Oslo.uexp"), body), later, later))
	cities, _ := find(t, dir)
	if got := cities[0].Modified; !got.Equal(later) {
		t.Errorf("got %v, want %v", got, later)
	}
}

func TestMatchNameGoesByLettersAndDigits(t *testing.T) {
	for typed, want := range map[string]string{
		"Hong Kong":     "HongKong <nil>",
		"lodz_fixed":    "Łódź <nil>",
		"st_louis":      "St_Louis <nil>",
		"STLOUIS":       "StLouis <nil>",
		"St. Louis":     `St. Louis "St. Louis" could be StLouis or St_Louis; spell it as the one that you mean`,
		"Hong Kog":      `Hong Kog no city named "Hong Kog" was found in the inputs; did you mean HongKong?`,
		"New York City": `New York City no city named "New York City" was found in the inputs; check that its zip is among them`,
	} {
		name, err := MatchName(typed, []string{"HongKong", "Łódź", "StLouis", "St_Louis"})
		if got := fmt.Sprint(name, " ", err); got != want {
			t.Errorf("%q gave %s, want %s", typed, got, want)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	nine := fixtures.Town(fixtures.TownOptions{Buildings: 9})
	for _, c := range []struct {
		m    fixtures.Map
		opts fixtures.AssetOptions
		want string
	}{
		{nine, fixtures.AssetOptions{Editor: true, ImportSource: `C:\Maps\000Dummy.OSM`}, "it was imported from 000Dummy.OSM"},
		{nine, fixtures.AssetOptions{Editor: true, ImportSource: "hamlet.osm"}, ""},
		{nine, fixtures.AssetOptions{}, "a guess, from its having exactly 9 buildings"},
		{town(1), fixtures.AssetOptions{Name: "000Dummy"}, "a guess, from the name 000Dummy"},
		{town(1), fixtures.AssetOptions{}, ""},
	} {
		path := filepath.Join(t.TempDir(), "a.zip")
		testkit.OK(t, fixtures.WriteCityZip(path, c.m, fixtures.ZipOptions{Asset: c.opts}))
		if city := runOne(t, dryRun, path); city.Err != nil || city.Placeholder != c.want {
			t.Errorf("%+v: got %q, %v; want %q", c.opts, city.Placeholder, city.Err, c.want)
		}
	}
}

// FuzzCityZip checks that any file gives cities whose counts agree, or errors that name it.
func FuzzCityZip(f *testing.F) {
	small := fixtures.Town(fixtures.TownOptions{Roads: 1, Buildings: 1})
	head, body := fixtures.Asset(small, fixtures.AssetOptions{})
	f.Add(testkit.Zip(f, testkit.File(`a\T.uasset`, head), testkit.File("a/T.uexp", body)))
	f.Add([]byte(testkit.Read(f, writeZip(f, filepath.Join(f.TempDir(), "a.zip"), "T", small))))
	f.Add(slices.Concat(head, body))
	f.Add(testkit.Zip(f, testkit.File("T.zip", testkit.Zip(f, testkit.File("T.uasset", head), testkit.File("T.uexp", body)))))
	path := filepath.Join(f.TempDir(), "input.zip")
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, city := range run(t, dryRun, testkit.Write(t, path, data)) {
			if city.Err != nil {
				testkit.Says(t, city.Err, "input.")
			} else if city.Written != city.Totals {
				t.Errorf("wrote %v of %v", city.Written, city.Totals)
			}
		}
	})
}
