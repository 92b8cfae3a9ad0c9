package pack_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	lyon       = "lpm_city_lyon"
	lyonMap    = "/lpm_city_lyon/StreetMap/Lyon"
	lyonMods   = "LifePlay/Mods/lpm_city_lyon/"
	lyonModule = "LifePlay/Content/Modules/lpm_city_lyon/"
	lyonCooked = lyonMods + "Content/Paks/Windows/lpm_city_lyon-Windows"
	lyonData   = lyonModule + "ODbL/Lyon.geojson"
	lyonNotice = lyonModule + "ODbL/ODbL.txt"
)

type (
	packOptions = fixtures.PackOptions
	container   = fixtures.ContainerOptions
	extra       = map[string]string
)

func writeLyon(t testing.TB, opts packOptions) string {
	t.Helper()
	opts.City = "Lyon"
	path := filepath.Join(t.TempDir(), "lyon.zip")
	testkit.OK(t, fixtures.WritePack(path, opts))
	return path
}

func unzip(t *testing.T, path string) (dir string) {
	t.Helper()
	z, err := zip.OpenReader(path)
	testkit.OK(t, err)
	defer z.Close()
	dir = t.TempDir()
	testkit.OK(t, os.CopyFS(dir, z))
	return dir
}

func wantFault(t *testing.T, err error, kind pack.FaultKind, says string) {
	t.Helper()
	fault, ok := errors.AsType[*pack.Fault](err)
	if !ok || fault.Kind != kind || !strings.Contains(err.Error(), says) {
		t.Fatalf("got %#v: %v\nwant a fault of kind %d that says %q", fault, err, kind, says)
	}
	if _, next := hint.Split(err); next == "" {
		t.Errorf("%v has no hint", err)
	}
}

func TestEveryFaultyPackIsRefused(t *testing.T) {
	want := map[fixtures.PackFault]struct {
		kind pack.FaultKind
		says string
	}{
		fixtures.NoCookedFiles:     {pack.BadCookedFiles, "it has no .utoc"},
		fixtures.NoUtoc:            {pack.BadCookedFiles, "it has no .utoc"},
		fixtures.NoUcas:            {pack.BadCookedFiles, "Windows.ucas is missing"},
		fixtures.NoPak:             {pack.BadCookedFiles, "Windows.pak is missing"},
		fixtures.EmptyUtoc:         {pack.BadCookedFiles, "Windows.utoc is empty"},
		fixtures.EmptyUcas:         {pack.BadCookedFiles, "Windows.ucas is empty"},
		fixtures.EmptyPak:          {pack.BadCookedFiles, "Windows.pak is empty"},
		fixtures.CutUtoc:           {pack.BadCookedFiles, "Windows.utoc is damaged: it is cut short"},
		fixtures.CutUcas:           {pack.BadCookedFiles, "Windows.ucas is too short"},
		fixtures.CutPak:            {pack.BadCookedFiles, "Windows.pak is damaged"},
		fixtures.ChangedUcas:       {pack.BadCookedFiles, "the hash is wrong for 1 of its chunks"},
		fixtures.LFSPointers:       {pack.BadCookedFiles, "Git LFS pointer"},
		fixtures.OtherCitysMap:     {pack.BadCookedFiles, "no package under /lpm_city_lyon/StreetMap/: they hold the packages of /lpm_city_atlantis/"},
		fixtures.InflatesTo30GB:    {pack.BadCookedFiles, "inflate to 30000 MiB, over the limit of 4 GiB"},
		fixtures.CookedByUnreal55:  {pack.OtherUnreal, "cooked by Unreal 5.5, and the game's is 5.8"},
		fixtures.CookedByUnreal6:   {pack.OtherUnreal, "cooked by Unreal 6.0, and the game's is 5.8"},
		fixtures.GameModuleID:      {pack.BadZip, `"vin_Base" is not a city's`},
		fixtures.BinariesFolder:    {pack.BadZip, "no program, and this one has Mods/lpm_city_lyon/Binaries/"},
		fixtures.PluginWithModules: {pack.BadZip, `the "Modules" of lpm_city_lyon.uplugin`},
		fixtures.BatchFile:         {pack.BadZip, "Install.BAT"},
		fixtures.CutGeoJSON:        {pack.BadData, "Lyon.geojson: "},
		fixtures.WrongTotals:       {pack.BadData, "holds routes=1 batiments=0 parcs=0 eaux=0, but ODbL.txt says TOTAUX routes=2"},
	}
	for _, fault := range fixtures.PackFaults() {
		t.Run(string(fault), func(t *testing.T) {
			path := writeLyon(t, packOptions{Fault: fault})
			_, err := pack.Check(t.Context(), path, pack.CheckOptions{})
			wantFault(t, err, want[fault].kind, want[fault].says)
			testkit.Says(t, err, path)
			if fault == fixtures.GameModuleID {
				return
			}
			// Unzipped, the pack gets the same verdict.
			dir := unzip(t, path)
			_, err = pack.CheckUnzipped(t.Context(), lyon, filepath.Join(dir, lyonMods), filepath.Join(dir, lyonModule), pack.CheckOptions{})
			wantFault(t, err, want[fault].kind, want[fault].says)
			if want[fault].kind == pack.BadCookedFiles || want[fault].kind == pack.OtherUnreal {
				_, err = pack.CheckCooked(t.Context(), filepath.Join(dir, lyonMods), pack.CheckOptions{Name: pack.Name{ID: lyon}})
				wantFault(t, err, want[fault].kind, want[fault].says)
			}
		})
	}
}

func TestVerdictsThatDependOnOptionsOrDetails(t *testing.T) {
	type options = pack.CheckOptions
	foreignNotice := odbl.Attribution + " " + odbl.LicenceURI
	for name, tc := range map[string]struct {
		pack         packOptions
		opts         options
		kind         pack.FaultKind
		fails, warns string
	}{
		"an earlier pack":           {},
		"in twelve parts":           {pack: packOptions{Container: &container{Parts: 12, Size: 1 << 20}}},
		"for 5.8.1":                 {opts: options{Unreal: "5.8.1"}},
		"for 5.1":                   {pack: packOptions{EngineVersion: "5.1.0"}, opts: options{Unreal: "5.1"}},
		"5.7 looks like 5.8":        {pack: packOptions{Container: &container{Engine: "5.7"}}},
		"names in another case":     {pack: packOptions{Container: &container{Packages: []string{strings.ToUpper(lyonMap), "/lpm_city_lyon/streetmap/static/lyon"}}}},
		"an empty Modules":          {pack: packOptions{Extra: extra{lyonMods + "other.uplugin": `{"Modules": []}`}}},
		"a GeoJSON that is skipped": {pack: packOptions{Fault: fixtures.CutGeoJSON}, opts: options{SkipGeoJSON: true}},

		"another id":      {opts: options{Name: pack.Name{ID: "lpm_city_rome"}}, fails: "is outside LifePlay/Mods/lpm_city_rome/"},
		"another version": {opts: options{Name: pack.Name{Version: "1.0.2"}}, fails: `VersionName "1.0.1"`},
		"another hash":    {opts: options{SHA256: strings.Repeat("0", 64)}, fails: "not the expected file"},
		"a second plugin": {pack: packOptions{Extra: extra{lyonMods + "a/b.UPLUGIN": `{"modules": [{}]}`}}, fails: `"Modules" of b.UPLUGIN`},
		"an older game":   {opts: options{GameVersion: "2026.10.2.2"}, kind: pack.NewerGame, fails: "needs LifePlay 2026.10.2.2a"},

		"another manifest":  {opts: options{Unreal: "5.9"}, kind: pack.OtherUnreal, fails: "EngineVersion is 5.8.0"},
		"an older .utoc":    {pack: packOptions{Container: &container{Engine: "5.4"}}, kind: pack.OtherUnreal, fails: "cooked by Unreal 5.4,"},
		"an older .pak":     {pack: packOptions{Container: &container{Engine: "5.6"}}, kind: pack.OtherUnreal, fails: "cooked by Unreal 5.6,"},
		"the game moved on": {opts: options{GameFormat: pack.ContainerFormat{TOC: 9}}, kind: pack.OtherUnreal, fails: "the game's is an unknown Unreal (.utoc version 9)"},
		"6.0 for 6.0":       {pack: packOptions{EngineVersion: "6.0"}, opts: options{Unreal: "6.0"}, kind: pack.BadCookedFiles, fails: "a newer release of this program"},
		"a stray .pak":      {pack: packOptions{Extra: extra{lyonMods + "b.pak": "noise"}}, kind: pack.BadCookedFiles, fails: "b.pak is damaged"},
		"another folder":    {pack: packOptions{Container: &container{Packages: []string{"/lpm_city_lyon/Maps/Lyon"}}}, kind: pack.BadCookedFiles, fails: "they hold /lpm_city_lyon/Maps/Lyon"},

		"data is required":    {opts: options{RequireData: true}, kind: pack.BadData, fails: "lacks ODbL/<City>.geojson and ODbL/ODbL.txt and LICENCE.txt"},
		"legacy at 1.0.2":     {pack: packOptions{Version: "1.0.2", Credits: odbl.InheritedMap}, kind: pack.BadData, fails: "lacks ODbL/<City>.geojson"},
		"two GeoJSON files":   {pack: packOptions{Data: true, Extra: extra{lyonModule + "ODbL/b.geojson": "{}"}}, kind: pack.BadData, fails: "holds one GeoJSON"},
		"cut, without TOTAUX": {pack: packOptions{Fault: fixtures.CutGeoJSON, Extra: extra{lyonNotice: foreignNotice}}, kind: pack.BadData, fails: "cut short"},

		"no TOTAUX":         {pack: packOptions{Data: true, Extra: extra{lyonNotice: foreignNotice, lyonData: "\ufeff{\n\"features\": [\n]\n}"}}, warns: "no TOTAUX line"},
		"encrypted":         {pack: packOptions{Container: &container{Encrypted: true}}, warns: "not read, because it is encrypted"},
		"no Static":         {pack: packOptions{Container: &container{Packages: []string{lyonMap}}}, warns: "lack Static/Lyon under /lpm_city_lyon/StreetMap/, where they have Lyon"},
		"another asset":     {opts: options{City: "Lyons"}, warns: "lack Lyons and Static/Lyons"},
		"a stray .ucas":     {pack: packOptions{Extra: extra{lyonMods + "b.ucas": "x"}}, warns: "b.ucas belongs to no .utoc"},
		"an unknown Unreal": {pack: packOptions{EngineVersion: "5.9.0"}, opts: options{Unreal: "5.9"}, warns: "what Unreal 5.9 writes is not known"},
		"a newer name":      {opts: options{Name: pack.Name{GameVersion: "2027"}}, warns: "its name says LifePlay 2027"},
		"shared folders":    {pack: packOptions{Extra: extra{"LifePlay/": "", "LifePlay/Mods/": "", lyonMods: ""}}, warns: "the folder LifePlay/ and LifePlay/Mods/, which"},
	} {
		t.Run(name, func(t *testing.T) {
			checked, err := pack.Check(t.Context(), writeLyon(t, tc.pack), tc.opts)
			if tc.fails != "" {
				wantFault(t, err, tc.kind, tc.fails)
				return
			}
			testkit.OK(t, err)
			if len(checked.Warnings) != min(len(tc.warns), 1) || !strings.Contains(strings.Join(checked.Warnings, ""), tc.warns) {
				t.Errorf("the warnings are %q, want %q", checked.Warnings, tc.warns)
			}
		})
	}
}

func TestASoundPackIsDescribedAndGoesThroughTheSinkOnce(t *testing.T) {
	path := writeLyon(t, packOptions{Version: "1.0.2", Data: true, Credits: "Lyon", Container: &container{Parts: 12, Size: 1 << 20}})
	sum, size, err := safefile.Hash(t.Context(), path)
	testkit.OK(t, err)
	dir := unzip(t, path)
	var sunk []string
	sink := func(f pack.File, write func(io.Writer) error) error {
		var got bytes.Buffer
		testkit.OK(t, write(&got))
		if got.String() != testkit.Read(t, filepath.Join(dir, "LifePlay", f.Path)) || slices.Contains(sunk, f.Path) {
			t.Errorf("%s came twice, or with other bytes", f.Path)
		}
		sunk = append(sunk, f.Path)
		return nil
	}
	// A hash that differs makes Check read the GeoJSON a second time, but not into the sink.
	checked, err := pack.Check(t.Context(), path, pack.CheckOptions{
		SHA256: strings.ToUpper(sum), RequireData: true, Sink: sink, Counted: pack.CountedGeoJSON{SHA256: sum},
	})
	testkit.OK(t, err)
	want := pack.Checked{
		Texts: pack.Texts{
			Name: pack.Name{ID: lyon, Version: "1.0.2", GameVersion: "2026.10.2.2a"}, Title: "Lyon", EngineVersion: "5.8.0", City: "Lyon",
			Credits: "Lyon", Licence: "Free pack for LifePlay.\r\n", Notice: testkit.Read(t, filepath.Join(dir, lyonNotice)), Legacy: true,
		},
		SHA256: sum, Bytes: size, Files: 20, Unreal: "5.7 to 5.8",
		HasData: true, Totals: &odbl.Counts{Roads: 1},
	}
	data, err := json.Marshal(checked)
	testkit.OK(t, err)
	var stored pack.Checked
	testkit.OK(t, json.Unmarshal(data, &stored))
	texts, err := pack.ReadTexts(t.Context(), path)
	testkit.OK(t, err)
	if !reflect.DeepEqual(checked, want) || !reflect.DeepEqual(stored, want) || !reflect.DeepEqual(texts, want.Texts) || len(sunk) != want.Files {
		t.Errorf("got  %+v\nwant %+v\nstored %+v\ntexts %+v\nsunk %q", checked, want, stored, texts, sunk)
	}
}

func TestACountedGeoJSONIsNotParsedButIsHeldToItsTotals(t *testing.T) {
	const unparsable = "counted elsewhere"
	path := writeLyon(t, packOptions{Data: true, Extra: extra{lyonData: unparsable}})
	counted := pack.CountedGeoJSON{SHA256: safefile.HashBytes([]byte(unparsable)), Totals: odbl.Counts{Roads: 1}}
	_, err := pack.Check(t.Context(), path, pack.CheckOptions{Counted: counted})
	testkit.OK(t, err)
	counted.Totals.Roads = 7
	_, err = pack.Check(t.Context(), path, pack.CheckOptions{Counted: counted})
	wantFault(t, err, pack.BadData, "holds routes=7")
}

func TestDamageInTheZipIsBlamedOnTheZip(t *testing.T) {
	path := writeLyon(t, packOptions{Data: true})
	sound := []byte(testkit.Read(t, path))
	z, err := zip.NewReader(bytes.NewReader(sound), int64(len(sound)))
	testkit.OK(t, err)
	for _, member := range z.File {
		offset, err := member.DataOffset()
		testkit.OK(t, err)
		damaged := slices.Clone(sound)
		damaged[offset+int64(member.CompressedSize64/2)] ^= 0x10
		_, err = pack.Check(t.Context(), testkit.Write(t, path, damaged), pack.CheckOptions{})
		wantFault(t, err, pack.BadZip, filepath.Base(member.Name))
	}
}

func TestOnlyThePackIsEverAtFault(t *testing.T) {
	path := writeLyon(t, packOptions{Data: true})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, errCancelled := pack.Check(cancelled, path, pack.CheckOptions{})
	_, errMissing := pack.Check(t.Context(), path+".gone", pack.CheckOptions{})
	got := map[error]error{errCancelled: context.Canceled, errMissing: os.ErrNotExist}
	for _, ext := range []string{".geojson", ".ucas", ".pak", ".txt"} {
		_, err := pack.Check(t.Context(), path, pack.CheckOptions{Sink: func(f pack.File, write func(io.Writer) error) error {
			if filepath.Ext(f.Path) != ext {
				return write(io.Discard)
			}
			r, w := io.Pipe()
			_ = r.Close()
			return write(w)
		}})
		got[err] = io.ErrClosedPipe
	}
	for err, want := range got {
		if !errors.Is(err, want) || errors.As(err, new(*pack.Fault)) {
			t.Errorf("got %v, want %v and no fault", err, want)
		}
	}
}

func TestABrokenLinkHidesNoFileOfAnUnzippedPack(t *testing.T) {
	dir := unzip(t, writeLyon(t, packOptions{Extra: extra{lyonModule + "zz.bat": "echo"}}))
	link := filepath.Join(dir, lyonModule, "z")
	if err := os.Symlink("gone", link); err != nil || !safefile.Exists(link) {
		t.Skip("this system makes no links:", err)
	}
	_, err := pack.CheckUnzipped(t.Context(), lyon, filepath.Join(dir, lyonMods), filepath.Join(dir, lyonModule), pack.CheckOptions{})
	testkit.Says(t, err, link)
}

func TestTheReferencePacksAreSoundAndLackTheirData(t *testing.T) {
	paths, _ := filepath.Glob(testenv.Shared(t, "packs", "*.zip"))
	if len(paths) == 0 {
		t.Fatal("no reference packs")
	}
	for _, path := range paths {
		name, err := pack.ParseName(filepath.Base(path))
		testkit.OK(t, err)
		checked, err := pack.Check(t.Context(), path, pack.CheckOptions{Name: name})
		if err != nil || checked.Name != name || !checked.Legacy || checked.HasData || len(checked.Warnings) > 0 {
			t.Errorf("%s: %+v, %v", path, checked, err)
		}
		inspection, err := pack.Inspect(t.Context(), path, "")
		if err != nil || inspection.Fault != nil || inspection.Containers[0].CheckedShare != 1 || len(inspection.Containers[0].Packages) < 2 {
			t.Errorf("%s: %+v, %v", path, inspection, err)
		}
	}
}

func TestRealContainers(t *testing.T) {
	for dir, want := range map[string]struct{ ofTOC, ofAll, problem string }{
		"patchtest-chunk":  {"5.0 to 5.3", "5.1 to 5.2", "cooked by Unreal 5.1 to 5.2"},
		"squad-calc":       {"5.5 to 5.8", "5.5", "cooked by Unreal 5.5"},
		"squad-modpack":    {"5.5 to 5.8", "5.5", "cooked by Unreal 5.5"},
		"ue58-encrypted":   {"5.5 to 5.8", "5.5 to 5.8", "because it is encrypted"},
		"ue58-oodle":       {"5.5 to 5.8", "5.6 to 5.8", ""},
		"ue58-partitioned": {"5.5 to 5.8", "5.6 to 5.8", ""},
		"ue58-tiny":        {"5.5 to 5.8", "5.6 to 5.8", ""},
		"ue58-tiny-p":      {"5.5 to 5.8", "5.6 to 5.8", ""},
		"ue58-zlib":        {"5.5 to 5.8", "5.6 to 5.8", ""},
		"ue60-tiny":        {"6.0", "6.0", "cooked by Unreal 6.0"},
	} {
		tocs, _ := filepath.Glob(testenv.Shared(t, "cooked", dir, "*.utoc"))
		format, err := pack.ReadContainerFormat(tocs[0])
		if err != nil || format.Unreal() != want.ofTOC {
			t.Errorf("%s: its .utoc is of %q, %v", dir, format.Unreal(), err)
		}
		inspection, err := pack.Inspect(t.Context(), tocs[0], "")
		testkit.OK(t, err)
		report := inspection.Containers[0]
		if report.Engine != want.ofAll || len(report.Problems) != min(len(want.problem), 1) || !strings.Contains(strings.Join(report.Problems, ""), want.problem) ||
			(inspection.Fault != nil) != strings.HasPrefix(want.problem, "cooked by") {
			t.Errorf("%s: %q, %q, %v", dir, report.Engine, report.Problems, inspection.Fault)
		}
	}
}

func TestAGameTellsItsUnreal(t *testing.T) {
	dir := t.TempDir()
	testkit.OK(t, fixtures.WriteGame(dir))
	path := writeLyon(t, packOptions{})
	for release, fits := range map[string]bool{"5.4": false, "5.8": true, "6.0": false} {
		testkit.OK(t, fixtures.SetGameUnreal(dir, release))
		format, err := pack.ReadContainerFormat(filepath.Join(dir, "LifePlay/Content/Paks/global.utoc"))
		testkit.OK(t, err)
		_, err = pack.Check(t.Context(), path, pack.CheckOptions{GameFormat: format})
		if !slices.Contains(format.Unreals(), release) || (err == nil) != fits {
			t.Errorf("%s: read as %v, and Check gave %v", release, format.Unreals(), err)
		}
	}
}

// FuzzCheck replaces the members that Check parses, which a fuzzer of the zip's bytes would never reach past their CRCs.
func FuzzCheck(f *testing.F) {
	files, err := fixtures.Container("c", container{Packages: []string{lyonMap}, Size: 64})
	testkit.OK(f, err)
	f.Add(files["c.utoc"], files["c.ucas"], files["c.pak"], `{"type":"FeatureCollection","features":[`+"\n]}\n", "TOTAUX routes=0 batiments=0 parcs=0 eaux=0")
	f.Add(files["c.utoc"], files["c.ucas"], files["c.pak"], `{"name": "Lyon"}`, "SOURCE Lyon.zip")
	f.Fuzz(func(t *testing.T, utoc, ucas, pak []byte, geoJSON, notice string) {
		path := writeLyon(t, packOptions{PayloadSize: 2, Extra: extra{
			lyonCooked + ".utoc": string(utoc), lyonCooked + ".ucas": string(ucas), lyonCooked + ".pak": string(pak), lyonData: geoJSON, lyonNotice: notice,
		}})
		if _, err := pack.Check(t.Context(), path, pack.CheckOptions{}); err != nil && !errors.As(err, new(*pack.Fault)) {
			t.Errorf("an error that is no fault: %v", err)
		}
	})
}

// The pack is as large as Tokyo's, and is the worst case: nothing is under Oodle, so every byte of the .ucas is hashed.
func BenchmarkCheck(b *testing.B) {
	path := writeLyon(b, packOptions{PayloadSize: 130e6})
	b.Run("baseline: SHA-256 only", func(b *testing.B) {
		for b.Loop() {
			_, _, err := safefile.Hash(b.Context(), path)
			testkit.OK(b, err)
		}
	})
	b.Run("check", func(b *testing.B) {
		for b.Loop() {
			_, err := pack.Check(b.Context(), path, pack.CheckOptions{})
			testkit.OK(b, err)
		}
	})
}
