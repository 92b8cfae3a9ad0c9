package cooked_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

const (
	lyonMap    = "/lpm_city_lyon/StreetMap/Lyon"
	lyonStatic = "/lpm_city_lyon/StreetMap/Static/Lyon"
	tokyoMap   = "/lpm_city_tokyo/StreetMap/Tokyo"
)

var lyon = cooked.Want{Pack: "lpm_city_lyon", City: "Lyon"}

type (
	options = fixtures.ContainerOptions
	folder  = map[string][]byte
)

func container(t *testing.T, name string, opts options) folder {
	t.Helper()
	if opts.Packages == nil {
		opts.Packages = []string{lyonMap, lyonStatic}
	}
	files, err := fixtures.Container(name, opts)
	testkit.OK(t, err)
	return files
}

func filesOf(contents folder) (files []cooked.File) {
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, cooked.File{Name: "Paks/" + name, Content: mount.Bytes(contents[name])})
	}
	return files
}

// judge also checks that stored facts give the same verdict.
func judge(t *testing.T, files []cooked.File, want cooked.Want) cooked.Verdict {
	t.Helper()
	facts, err := cooked.Read(t.Context(), want.Pack, files)
	testkit.OK(t, err)
	data, err := json.Marshal(facts)
	testkit.OK(t, err)
	var stored cooked.Facts
	testkit.OK(t, json.Unmarshal(data, &stored))
	v := facts.Judge(want)
	if again := stored.Judge(want); !reflect.DeepEqual(v, again) {
		t.Errorf("fresh facts give %+v, stored ones %+v", v, again)
	}
	return v
}

func says(t *testing.T, got []string, want string) {
	t.Helper()
	if len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVerdicts(t *testing.T) {
	flip := func(name string, at int) func(folder) {
		return func(f folder) { f[name][(at+len(f[name]))%len(f[name])] ^= 1 }
	}
	cut := func(name string) func(folder) { return func(f folder) { f[name] = f[name][:len(f[name])-1] } }
	tokyo := []string{tokyoMap}
	for name, tc := range map[string]struct {
		opts           options
		change         func(folder)
		engine         string
		fails, warns   string
		unread, hidden bool // hidden: the map is not found
	}{
		"good":                  {},
		"good in parts":         {opts: options{Parts: 3, Size: 400_000}},
		"good for 5.8.1":        {engine: "5.8.1"},
		"good for 5.1":          {opts: options{Engine: "5.1"}, engine: "5.1"},
		"5.7 can't be told":     {opts: options{Engine: "5.7"}},
		"names in another case": {opts: options{Packages: []string{strings.ToUpper(lyonMap), lyonStatic}}},
		"encrypted, both ids":   {opts: options{Encrypted: true}},
		"beside another":        {change: func(f folder) { maps.Copy(f, container(t, "b", options{Packages: tokyo})) }},

		"another city":      {opts: options{Packages: tokyo}, hidden: true, fails: "no package under /lpm_city_lyon/StreetMap/: they hold the packages of /lpm_city_tokyo/"},
		"another folder":    {opts: options{Packages: []string{"/lpm_city_lyon/Maps/Lyon"}}, hidden: true, fails: "they hold /lpm_city_lyon/Maps/Lyon"},
		"no .ucas":          {change: func(f folder) { delete(f, "c.ucas") }, fails: "c.ucas is missing"},
		"a part missing":    {opts: options{Parts: 3, Size: 400_000}, change: func(f folder) { delete(f, "c_s1.ucas") }, fails: "c_s1.ucas is missing"},
		"short .ucas":       {change: cut("c.ucas"), fails: "c.ucas is too short"},
		"short .utoc":       {change: cut("c.utoc"), hidden: true, fails: "c.utoc is damaged: it is cut short"},
		"wrong chunk":       {change: flip("c.ucas", 100), fails: "the hash is wrong for 1 of its chunks"},
		"another cook":      {change: func(f folder) { f["c.ucas"] = container(t, "c", options{Seed: 9})["c.ucas"] }, fails: "from another cook"},
		"wrong .pak index":  {change: flip("c.pak", -222), fails: "c.pak is damaged: its index differs"},
		"older .utoc":       {opts: options{Engine: "5.4"}, fails: "c.utoc was cooked by Unreal 5.4, and the game's is 5.8"},
		"older header":      {opts: options{Engine: "5.5"}, fails: "cooked by Unreal 5.5,"},
		"newer than wanted": {engine: "5.5", fails: "cooked by Unreal 5.7 to 5.8, and the game's is 5.5"},

		"no Static":         {opts: options{Packages: []string{lyonMap}}, warns: "lack Static/Lyon under /lpm_city_lyon/StreetMap/, where they have Lyon"},
		"other assets":      {opts: options{Packages: []string{lyonMap + "2"}}, hidden: true, warns: "lack Lyon and Static/Lyon under /lpm_city_lyon/StreetMap/, where they have Lyon2"},
		"encrypted, one id": {opts: options{Packages: []string{lyonMap}, Encrypted: true}, warns: "lack Static/Lyon"},
		"older .pak":        {opts: options{Engine: "5.6"}, warns: "c.pak has version 11, that of an older Unreal"},
		"long .ucas":        {change: func(f folder) { f["c.ucas"] = append(f["c.ucas"], 0) }, warns: "c.ucas is too long"},
		"unknown engine":    {engine: "5.9", warns: "what Unreal 5.9 writes is not known"},

		"not a container":  {change: flip("c.utoc", 0), unread: true, hidden: true, warns: "c.utoc: not a container"},
		"unknown version":  {change: flip("c.utoc", 16), unread: true, hidden: true, warns: "c.utoc: unknown version 9"},
		"not a .pak":       {change: cut("c.pak"), unread: true, warns: "c.pak: not a .pak"},
		"no .utoc":         {change: func(f folder) { delete(f, "c.utoc") }, unread: true, hidden: true, warns: "there is no .utoc"},
		"encrypted, no id": {opts: options{Packages: tokyo, Encrypted: true}, unread: true, hidden: true, warns: "it is encrypted"},
		"the map may be in an unread one": {opts: options{Packages: tokyo}, change: func(f folder) { f["b.utoc"] = nil },
			unread: true, hidden: true, warns: "b.utoc: not a container"},
	} {
		t.Run(name, func(t *testing.T) {
			contents := container(t, "c", tc.opts)
			if tc.change != nil {
				tc.change(contents)
			}
			want := lyon
			want.Engine = tc.engine
			v := judge(t, filesOf(contents), want)
			says(t, v.Failures, tc.fails)
			says(t, v.Warnings, tc.warns)
			if v.Read == tc.unread || v.MapFound == tc.hidden || (v.Err() == nil) != (tc.fails == "") || tc.unread && !strings.HasPrefix(v.Warnings[0], cooked.NotRead) {
				t.Errorf("%+v", v)
			}
			refusal := cooked.CheckEngine(t.Context(), filesOf(contents), tc.engine)
			if (refusal != nil) != strings.Contains(tc.fails, "cooked by Unreal") {
				t.Errorf("CheckEngine: %v", refusal)
			}
		})
	}
}

func TestWithoutACityThePackNamesIt(t *testing.T) {
	files := filesOf(container(t, "c", options{Packages: []string{"/lpm_city_sao_paulo/StreetMap/São-Paulo", "/lpm_city_sao_paulo/StreetMap/Static/São-Paulo"}}))
	if v := judge(t, files, cooked.Want{Pack: "lpm_city_sao_paulo"}); !v.MapFound || len(v.Warnings) > 0 {
		t.Errorf("%+v", v)
	}
}

func TestRealContainers(t *testing.T) {
	for dir, tc := range map[string]struct{ engine, fails, warns string }{
		"patchtest-chunk":  {"5.1 to 5.2", "cooked by Unreal 5.1 to 5.2", ""},
		"squad-calc":       {"5.5", "cooked by Unreal 5.5", ""},
		"squad-modpack":    {"5.5", "cooked by Unreal 5.5", ""},
		"ue58-encrypted":   {"5.5 to 5.8", "", ""},
		"ue58-oodle":       {"5.6 to 5.8", "", ""},
		"ue58-partitioned": {"5.6 to 5.8", "", ""},
		"ue58-zlib":        {"5.6 to 5.8", "", ""},
		"ue60-tiny":        {"", "", "unknown version 10"},
	} {
		tocs, _ := filepath.Glob(testenv.Shared(t, "cooked", dir, "*.utoc"))
		files, err := cooked.Beside(tocs[0])
		testkit.OK(t, err)
		v := judge(t, files, cooked.Want{})
		says(t, v.Failures, tc.fails)
		says(t, v.Warnings, tc.warns)
		if v.Engine != tc.engine || len(v.Containers) != 1 || len(v.Containers[0].Problems) != len(v.Failures)+len(v.Warnings) {
			t.Errorf("%s: %+v", dir, v)
		}
	}
	files, err := cooked.InFolder(testenv.Shared(t, "cooked", "squad-calc"))
	testkit.OK(t, err)
	says(t, judge(t, files, cooked.Want{Pack: lyon.Pack, Engine: "5.5"}).Failures, "the packages of /SquadCalcDataExporter/")
}

func TestEachFileIsReadOnce(t *testing.T) {
	contents := container(t, "c", options{Parts: 2, Size: 200_000})
	contents["stray.ucas"] = []byte("x")
	files, reads := filesOf(contents), map[string]int{}
	for i, f := range files {
		files[i].Content = func(ctx context.Context, w io.Writer) error {
			reads[f.Name]++
			return f.Content(ctx, w)
		}
	}
	judge(t, files, lyon)
	for _, f := range files {
		if reads[f.Name] != 1 {
			t.Errorf("%s was read %d times", f.Name, reads[f.Name])
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	files[0].Content = func(ctx context.Context, _ io.Writer) error { return ctx.Err() }
	if _, err := cooked.Read(ctx, "", files); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFromAZip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lyon.zip")
	testkit.OK(t, fixtures.WritePack(path, fixtures.PackOptions{City: "Lyon", PayloadSize: 2 << 20, Container: &options{}}))
	m, err := mount.Open(path, pack.Name{}, "")
	testkit.OK(t, err)
	v := judge(t, cooked.InMount(m), lyon)
	m.Close()
	want := cooked.Verdict{Read: true, Engine: "5.7 to 5.8", MapFound: true, Containers: []cooked.Report{
		{File: "lpm_city_lyon-Windows.utoc", Engine: "5.7 to 5.8", Packages: []string{lyonMap, lyonStatic}, Problems: []string{}, CheckedShare: 1}}}
	if !reflect.DeepEqual(v, want) {
		t.Errorf("got %+v", v)
	}

	data, err := os.ReadFile(path)
	testkit.OK(t, err)
	data[len(data)/2] ^= 1
	p, err := pack.Open(testkit.Write(t, path, data), "")
	testkit.OK(t, err)
	defer p.Close()
	_, err = cooked.Read(t.Context(), p.ID, cooked.InArchive(p))
	testkit.Says(t, err, "lpm_city_lyon-Windows.ucas is damaged", "checksum")
}
