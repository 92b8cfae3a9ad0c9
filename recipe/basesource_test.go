package recipe

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestABaseOfAnotherSourceIsCookedAndCitesTheNewOne(t *testing.T) {
	old := newScene(t, "Oslo").city.Source.SHA256
	for name, c := range map[string]struct {
		credits string
		reissue bool
	}{
		"its own words":         {credits: "From Oslo.zip,\r\nSHA-256 " + strings.ToUpper(old) + " (Mega)\r\n"},
		"our words":             {credits: "Oslo\r\nSource: Old.zip, Others (2018-08-31), SHA-256 " + old + "\r\n"},
		"its words, reissued":   {credits: "Source: Oslo.zip sha256=" + old + "\r\n", reissue: true},
		"only its SOURCE line":  {reissue: true},
		"our words, and a line": {credits: "Source: Oslo.zip, NEW Maps, SHA-256 " + old + "\r\n", reissue: true},
	} {
		t.Run(name, func(t *testing.T) {
			base, opts := oslo, BuildOptions{}
			base.Credits = c.credits
			s := newScene(t, "Oslo", base)
			if c.reissue {
				opts = BuildOptions{Version: "1.0.3", Bases: []string{s.mustPack(s.save(opts), PackOptions{}).Path}}
			}
			uncookedRecipe := s.mustBuild(opts)
			s.convert(11, "")
			testkit.Says(t, s.compareRecipe(uncookedRecipe, opts), "was made from another source")
			_, err := s.build(opts)
			testkit.Says(t, err, "credits a source", old)

			s.recook = true
			path := s.save(opts)
			s.recook = false
			made, r := s.mustPack(path, s.engine("")), s.load(path)
			stated, err := mount.ReadStatement(t.Context(), made.Path)
			if text := credits(t, made); err != nil || stated.Source != s.city.Source || !r.cooksSource() || r.InheritedText() != "" ||
				!slices.Equal(mount.CreditedHashes(text), []string{s.city.Source.SHA256}) || strings.Contains(text, "Old.zip") {
				t.Errorf("%+v, %v: %s", stated, err, text)
			}
			testkit.OK(t, s.compareRecipe(r, opts))
			opts.Previous = r
			if !s.mustBuild(opts).cooksSource() {
				t.Error("a rebuild drops the cook")
			}

			r.stored.Steps = slices.Delete(r.stored.Steps, 1, 3)
			testkit.OK(t, r.Replace())
			_, err = s.pack(path, PackOptions{Resume: true})
			testkit.Says(t, err, "is out of date", "was made from another source")
			if stale, ok := errors.AsType[*OutOfDateError](s.compareRecipe(r, opts)); !ok || !stale.BaseChanged {
				t.Errorf("got %v", stale)
			}
		})
	}
}

func TestACookOverAClassicMapMayGiveTheSameBytes(t *testing.T) {
	s := newScene(t, "Oslo", uncooked)
	opts := BuildOptions{Version: "1.0.3", Bases: []string{s.mustPack(s.save(worded), s.engine("")).Path}}
	s.recook = true
	path := s.save(opts)
	_, err := s.pack(path, s.engine("idle"))
	testkit.Says(t, err, "all unchanged")
	if text := credits(t, s.mustPack(path, s.engine(""))); strings.Contains(text, "classic") || strings.Count(testkit.Read(t, path), `"old"`) != 1 { // only in ODbL.txt
		t.Errorf("got %s", text)
	}
	opts.ForGame = "2027.1"
	if r := s.mustBuild(opts); r.EngineSteps() != 1 {
		t.Errorf("another game alone gives %s", stepNames(r))
	}
}

func TestANewMapOnASilentBaseIsWarnedOfUntilACook(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	path := s.save(BuildOptions{})
	var made Pack
	for _, c := range []struct {
		roads         int
		date          string
		cooks, warned bool
	}{{10, "2018-08-31", false, false}, {11, "", false, true}, {11, "2019-01-01", false, true}, {11, "", true, false}, {11, "2020-01-01", false, false}} {
		s.convert(c.roads, c.date)
		s.recook = c.cooks
		testkit.OK(t, s.mustBuild(BuildOptions{Previous: s.load(path)}).Replace())
		s.recook, made = false, s.mustPack(path, replacing(s.engine("")))
		again, err := s.comparePack(s.load(path), PackOptions{})
		reissue := s.mustBuild(BuildOptions{Version: "1.0.3", Bases: []string{made.Path}})
		for _, warnings := range [][]string{made.Warnings(), again.Warnings(), reissue.warnings()} {
			if err != nil || slices.Contains(warnings, oldMapWarning) != c.warned {
				t.Errorf("%+v: %q, %v", c, warnings, err)
			}
		}
	}
}

// damageMember changes a byte in the middle of the member with that ending.
func damageMember(t *testing.T, path, ending string) {
	t.Helper()
	data := []byte(testkit.Read(t, path))
	z, err := zip.NewReader(strings.NewReader(string(data)), int64(len(data)))
	testkit.OK(t, err)
	f := z.File[slices.IndexFunc(z.File, func(f *zip.File) bool { return strings.HasSuffix(f.Name, ending) })]
	at, err := f.DataOffset()
	testkit.OK(t, err)
	data[at+int64(f.CompressedSize64/2)] ^= 1
	testkit.Write(t, path, data)
}

func TestADamagedBaseIsNamed(t *testing.T) {
	for _, base := range []fixtures.PackOptions{oslo, uncooked} {
		for _, member := range []string{".ucas", "README.txt", "CREDITS.txt"} {
			s := newScene(t, "Oslo", base)
			path := s.path("old", base.ZipName())
			damageMember(t, path, member)
			_, err := s.build(BuildOptions{})
			if err == nil {
				_, err = s.pack(s.save(BuildOptions{}), s.engine(""))
			}
			testkit.Says(t, err, member+" is damaged")
			if cause, next := hint.Split(err); !strings.HasPrefix(cause, path) || next != getBaseAgain || safefile.Exists(filepath.Join(s.city.Dir, testengine.CallsFile)) {
				t.Errorf("got %v", err)
			}
		}
	}
}

func replacing(opts PackOptions) PackOptions {
	opts.Resume, opts.SetAside = true, os.Remove
	return opts
}
