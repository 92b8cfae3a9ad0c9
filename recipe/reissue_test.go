package recipe

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

func TestARespelledCityHasOneGeoJSON(t *testing.T) {
	first := newScene(t, "Zürich", fixtures.PackOptions{City: "Zürich", ID: "lpm_city_zurich"})
	base, err := first.pack(first.save(BuildOptions{}), PackOptions{})
	testkit.OK(t, err)
	s := newScene(t, "Zurich")
	s.recook = true // its zip is another source
	made, err := s.pack(s.save(BuildOptions{Version: "1.0.3", Bases: []string{base.Path}}), s.engine(""))
	testkit.OK(t, err)
	_, err = Check(t.Context(), made.Path, CheckOptions{Scratch: t.TempDir()})
	testkit.OK(t, err)
	credits := testkit.Unzip(t, made.Path)["LifePlay/Content/Modules/lpm_city_zurich/CREDITS.txt"]
	testkit.Has(t, credits, "ODbL/Zurich.geojson")
	if made.Files != 9 || strings.Contains(credits, "Zürich.geojson") {
		t.Errorf("%d files, and these credits: %s", made.Files, credits)
	}
}

func TestEachNewWordingReplacesTheLast(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	var made Pack
	for _, c := range [][2]string{{"1.0.2", ""}, {"1.0.3", "First author."}, {"1.0.4", "Second author,\non two lines."}} {
		var err error
		made, err = s.pack(s.save(BuildOptions{Version: c[0], InheritedText: c[1], Bases: []string{made.Path}}), PackOptions{})
		testkit.OK(t, err)
	}
	credits := testkit.Unzip(t, made.Path)[module+"CREDITS.txt"]
	testkit.Has(t, credits, "buildings.\r\nSecond author,\r\non two lines.\r\nFrom version 1.0.2")

	other := newScene(t, "Oslo")
	_, err := other.build(BuildOptions{Version: "1.0.5", InheritedText: "Third author.", Bases: []string{made.Path}})
	testkit.Says(t, err, "a wording that this work folder doesn't know")
}

func TestACookMustBeForTheEngineThatIsAskedFor(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	if _, _, err := s.choose(BuildOptions{EngineVersion: "5.9"}); err == nil {
		t.Error("a pack for 5.8 passes for 5.9 without a cook")
	}
	_, err := s.pack(s.save(BuildOptions{ForGame: "2027.1", EngineVersion: "5.9"}), s.engine(""))
	testkit.Says(t, err, "after the engine", "EngineVersion is 5.8.0")

	s = newScene(t, "Oslo")
	made, err := s.pack(s.save(BuildOptions{New: true, ForGame: "2027.1", EngineVersion: "5.9"}), s.engine(""))
	testkit.OK(t, err)
	_, err = Check(t.Context(), made.Path, CheckOptions{Scratch: t.TempDir(), EngineVersion: "5.9"})
	testkit.OK(t, err)
}

func TestCheckComparesTheNameWithTheManifestAndReadsTheNotice(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	made, err := s.pack(s.save(BuildOptions{}), PackOptions{})
	testkit.OK(t, err)
	check := func(game string, change func(map[string]string)) (Checked, error) {
		path := testkit.Write(t, filepath.Join(t.TempDir(), "lpm_city_oslo-1.0.2-for-LifePlay-"+game+".zip"), testkit.Read(t, made.Path))
		rezip(t, path, change)
		return Check(t.Context(), path, CheckOptions{Scratch: t.TempDir()})
	}
	_, err = check("2026.9", func(map[string]string) {})
	testkit.Says(t, err, "needs LifePlay 2026.10.2.2a")
	_, err = check("2027.1", func(m map[string]string) { m[module+"ODbL/Olso.geojson"] = "" })
	testkit.Says(t, err, "one GeoJSON")
	checked, err := check("2027.1", func(m map[string]string) {
		m[module+"ODbL/ODbL.txt"] = "TOTAUX " + s.city.Totals.String()
		m[plugin] = `{"VersionName": "1.0.2"}`
	})
	testkit.OK(t, err)
	testkit.Has(t, strings.Join(checked.Warnings(), "\n"), "no EngineVersion", "its name says LifePlay 2027.1", "OpenStreetMap credit", "licence's address")
}

func TestAnEditedRecipeCannotMakeAPackThatFailsCheck(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	_, err := s.pack(s.save(BuildOptions{}, `"source": "ODbL/ODbL.txt",`, `"texte": "TOTAUX routes=1 batiments=1 parcs=0 eaux=0",`), PackOptions{})
	testkit.Says(t, err, "says TOTAUX routes=1")
	s.wroteNoPack()
}

func TestAnEditedRecipeIsOutOfDateOnlyByItsPins(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	r, err := Load(s.save(BuildOptions{}, "Personal use. ", ""))
	testkit.OK(t, err)
	b, choice, err := s.choose(BuildOptions{Bytes: [2]int64{1, 2}})
	testkit.OK(t, err)
	if ignored, err := b.Compare(t.Context(), r, s.city, choice); err != nil || len(ignored) != 1 || !errors.Is(r.Save(), ErrExists) {
		t.Errorf("got %q, %v", ignored, err)
	}
	rezip(t, choice.Base, func(map[string]string) {})
	_, err = b.Compare(t.Context(), r, s.city, choice)
	if stale, ok := errors.AsType[*OutOfDateError](err); !ok || !stale.BaseChanged {
		t.Errorf("got %v", err)
	}
}

func TestAZip64BaseGivesAPackThat7ZipAccepts(t *testing.T) {
	zipTool, sevenZip := testenv.Program(t, "zip"), testenv.Program(t, "7z", "7zz")
	s := newScene(t, "Oslo", oslo)
	base := s.path("old", oslo.ZipName())
	for name, content := range testkit.Unzip(t, base) {
		testkit.Write(t, s.path("tree", name), content)
	}
	testkit.OK(t, os.Remove(base))
	force := exec.Command(zipTool, "-qr", "-fz", base, ".")
	force.Dir = s.path("tree")
	testkit.OK(t, force.Run())
	made, err := s.pack(s.save(BuildOptions{Bytes: [2]int64{1, 1 << 20}}), PackOptions{})
	testkit.OK(t, err)
	if out, err := exec.Command(sevenZip, "t", made.Path).CombinedOutput(); err != nil || bytes.Contains(out, []byte("Headers Error")) {
		t.Errorf("%v: %s", err, out)
	}
}

func TestWhatBuildCompressedGivesTheSamePack(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	r, err := s.build(BuildOptions{KeepCompressed: true})
	testkit.OK(t, err)
	packer, err := NewPacker(PackOptions{Dir: s.path("kept")})
	testkit.OK(t, err)
	defer packer.Close()
	kept, err := packer.Pack(t.Context(), r)
	testkit.OK(t, err)
	if again, err := s.pack(s.save(BuildOptions{}), PackOptions{}); err != nil || again.SHA256 != kept.SHA256 {
		t.Errorf("got %s, %v; want %s", again.SHA256, err, kept.SHA256)
	}
}

func TestTheNoticeAgreesWithTheCreditsOnTheAuthor(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	var made Pack
	for _, c := range []struct{ version, paragraph, says, not string }{
		{"1.0.2", "", odbl.AuthorNotRecorded, odbl.AuthorInCredits},
		{"1.0.3", "By Ann.", odbl.AuthorInCredits, odbl.AuthorNotRecorded},
		{"1.0.4", "", odbl.AuthorInCredits, odbl.AuthorNotRecorded}, // it keeps its base's paragraph
		{"1.0.5", odbl.InheritedMap, odbl.AuthorNotRecorded, odbl.AuthorInCredits},
	} {
		var err error
		made, err = s.pack(s.save(BuildOptions{Version: c.version, InheritedText: c.paragraph, Bases: []string{made.Path}}), PackOptions{})
		testkit.OK(t, err)
		if notice := testkit.Unzip(t, made.Path)[module+"ODbL/ODbL.txt"]; !strings.Contains(notice, c.says) || strings.Contains(notice, c.not) {
			t.Errorf("%s has this notice: %s", c.version, notice)
		}
	}
}
