package convert

import (
	"archive/zip"
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

var dryRun = Options{DryRun: true}

func TestRivalsForOneCity(t *testing.T) {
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
			plan, err := Find(t.Context(), []string{dir}, FindOptions{})
			testkit.OK(t, err)
			if len(plan.Cities) != 1 || !strings.EqualFold(plan.Cities[0].Name, "Biysk") {
				t.Fatalf("got %+v", plan.Cities)
			}
			if c.winner == "" {
				testkit.Says(t, plan.Cities[0].Err, "a.zip", "b.zip", "different maps")
				return
			}
			if got := filepath.Base(plan.Cities[0].Input); got != c.winner || len(plan.Notes) != 1 {
				t.Fatalf("chose %s, with notes %v", got, plan.Notes)
			}
			testkit.Has(t, plan.Notes[0].Text, c.inputs[0].file, c.note)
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
	_, err := Find(t.Context(), []string{dir}, FindOptions{})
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
