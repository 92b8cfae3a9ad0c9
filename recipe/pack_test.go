package recipe

import (
	"archive/zip"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	module = "LifePlay/Content/Modules/lpm_city_oslo/"
	plugin = "LifePlay/Mods/lpm_city_oslo/lpm_city_oslo.uplugin"
)

var oslo = fixtures.PackOptions{City: "Oslo", ID: "lpm_city_oslo", Container: &fixtures.ContainerOptions{}}

func TestAPackIsItsBaseWithExactlyTheseChanges(t *testing.T) {
	base := oslo
	base.Credits, base.Extra = "Oslo\nOSM\n", map[string]string{"README.txt": "Unzip " + oslo.ZipName() + "\r\n"}
	s := newScene(t, "Oslo", base)
	path := s.save(BuildOptions{})
	pack, err := s.pack(path, PackOptions{})
	testkit.OK(t, err)

	want := testkit.Unzip(t, s.path("old", base.ZipName()))
	want["README.txt"] = "Unzip lpm_city_oslo-1.0.2-for-LifePlay-2026.10.2.2a.zip\r\n"
	want[plugin] = strings.Replace(want[plugin], `"1.0.1"`, `"1.0.2"`, 1)
	want[module+"ODbL/Oslo.geojson"] = testkit.Read(t, s.city.GeoJSON.Path)
	want[module+"ODbL/ODbL.txt"] = testkit.Read(t, s.city.Notice.Path)
	want[module+"LICENCE.txt"] = "Free pack for LifePlay. Personal use. You may not sell this pack or charge for access to it. " +
		"You may share it unmodified and free of charge. Third-party content keeps its own licence (OpenStreetMap data: ODbL 1.0; models: see CREDITS.txt).\r\n"
	want[module+"CREDITS.txt"] += strings.Replace(odbl.InheritedMap, "2018–2022", "2018-2022", 1) +
		"\nFrom version 1.0.2: the map data is included in ODbL/Oslo.geojson (ODbL 1.0, see ODbL/ODbL.txt); licence of this pack: LICENCE.txt.\n"
	got := testkit.Unzip(t, pack.Path)
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s is %.400q, want %.400q", name, got[name], want[name])
		}
	}
	if len(got) != len(want) || pack.Files != 9 {
		t.Errorf("%d members, %d installed", len(got), pack.Files)
	}

	again, err := s.pack(path, PackOptions{Dir: s.path("again")})
	if err != nil || again.SHA256 != pack.SHA256 {
		t.Errorf("a second run gave %s, %v; want %s", again.SHA256, err, pack.SHA256)
	}
	checked, err := Check(t.Context(), pack.Path, CheckOptions{Scratch: t.TempDir()})
	if err != nil || *checked.Totals != s.city.Totals || checked.SHA256 != pack.SHA256 {
		t.Errorf("check gave %+v, %v", checked, err)
	}
}

// rezip writes a pack again with stored members, after change has had its way with them.
func rezip(t *testing.T, path string, change func(members map[string]string)) {
	t.Helper()
	files := testkit.Unzip(t, path)
	change(files)
	members := []testkit.Member{testkit.File("LifePlay/", "")}
	for name, data := range files {
		members = append(members, testkit.File(name, data))
	}
	testkit.Write(t, path, testkit.Zip(t, members...))
}

func TestUnchangedMembersAreNotRecompressed(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	rezip(t, s.path("old", oslo.ZipName()), func(map[string]string) {})
	pack, err := s.pack(s.save(BuildOptions{}), PackOptions{})
	testkit.OK(t, err)
	z, err := zip.OpenReader(pack.Path)
	testkit.OK(t, err)
	defer z.Close()
	for _, f := range z.File {
		if strings.Contains(f.Name, "/Paks/") && f.Method != zip.Store {
			t.Errorf("%s was recompressed", f.Name)
		}
	}
}

func TestALaterVersionAddsNothingTwice(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	first, err := s.pack(s.save(BuildOptions{}), PackOptions{})
	testkit.OK(t, err)
	second, err := s.pack(s.save(BuildOptions{Version: "1.0.3", Packs: []string{s.path("new")}}), PackOptions{})
	testkit.OK(t, err)
	if second.Files != 9 || testkit.Unzip(t, second.Path)[module+"CREDITS.txt"] != testkit.Unzip(t, first.Path)[module+"CREDITS.txt"] {
		t.Errorf("%d files, or other credits", second.Files)
	}
}

func TestADryRunListsEveryProblemAtOnce(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	path := s.save(BuildOptions{},
		`"etape": "version"`, `"etape": "demonter"}, {"etape": "cuir"}, {"etape": "cuire", "force": true}, {"etape": "version"`,
		`"ville"`, `"villes": [], "ville"`,
		`"source": "ODbL/ODbL.txt"`, `"source": "gone.txt"`,
		`\\Module\\LICENCE.txt`, `\\..\\LICENCE.txt`,
		`"anchor": "`, `"anchor": "not `)
	testkit.Write(t, s.city.GeoJSON.Path, "edited")
	before := testkit.Tree(t, s.dir)
	_, err := s.pack(path, PackOptions{DryRun: true})
	testkit.Says(t, err, `unknown step "cuir"; did you mean cuire?`, `unknown key "force"`, `unknown key "villes"`, "out of order",
		"gone.txt is missing", "stale hash", "leaves the pack", "is not in the file", "--engine")
	if !maps.Equal(before, testkit.Tree(t, s.dir)) {
		t.Error("the dry run wrote")
	}
}

func TestAFaultyRecipeWritesNoPack(t *testing.T) {
	for says, edit := range map[string][2]string{
		"fichiers installes wants 8": {`"fichiers installes": 9`, `"fichiers installes": 8`},
		"octets":                     {`"octets": [`, `"octets": [1, 2], "old": [`},
		"must ship LICENCE.txt":      {`LICENCE.txt",`, `OTHER.txt",`},
		"must start with ${Monte}":   {`${Monte}\\Module\\LICENCE`, `C:\\LICENCE`},
		"a file and a folder":        {`Module\\LICENCE.txt`, `Module\\ODbL`},
		"no name for a pack":         {`"game_version": "`, `"game_version": "../`},
		"is given twice":             {`"ville"`, `"ville": "Pau", "ville"`},
		"the step version is":        {`"etape": "version"`, `"etape": "monter"`},
	} {
		s := newScene(t, "Oslo", oslo)
		_, err := s.pack(s.save(BuildOptions{}, edit[0], edit[1]), PackOptions{})
		testkit.Says(t, err, says)
		s.wroteNoPack()
	}
	s := newScene(t, "Oslo", oslo)
	_, err := s.pack(s.save(BuildOptions{Bytes: [2]int64{1, 2}}), PackOptions{})
	testkit.Says(t, err, "the control octets")
	s.wroteNoPack()
}

func TestTheBaseIsFoundByNameAndPinnedByHash(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	path := s.save(BuildOptions{})
	testkit.OK(t, os.Rename(s.path("old"), s.path("moved")))
	_, err := s.pack(path, PackOptions{DryRun: true})
	testkit.Says(t, err, "is missing", "--packs")

	opts := PackOptions{DryRun: true, Packs: []string{s.path("moved")}}
	_, err = s.pack(path, opts)
	testkit.OK(t, err)
	rezip(t, s.path("moved", oslo.ZipName()), func(map[string]string) {})
	_, err = s.pack(path, opts)
	testkit.Says(t, err, "that the recipe pins")
}

func TestAnExistingPackIsNeverOverwritten(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	path := s.save(BuildOptions{})
	pack, err := s.pack(path, PackOptions{})
	testkit.OK(t, err)
	_, err = s.pack(path, PackOptions{})
	testkit.Says(t, err, "exists")
	again, err := s.pack(path, PackOptions{Resume: true})
	if err != nil || !again.Existed || again.SHA256 != pack.SHA256 || again.Posed != pack.Posed {
		t.Errorf("got %+v, %v; want %+v", again, err, pack)
	}
	rezip(t, pack.Path, func(m map[string]string) { m[module+"ODbL/Oslo.geojson"] += " " })
	_, err = s.pack(path, PackOptions{Resume: true})
	testkit.Says(t, err, "not what its recipe makes", "has changed since it was made")
	testkit.OK(t, os.Remove(recordPath(s.city.Dir, DefaultVersion)))
	_, err = s.pack(path, PackOptions{Resume: true})
	testkit.Says(t, err, "not what its recipe makes", "Oslo.geojson")
}
