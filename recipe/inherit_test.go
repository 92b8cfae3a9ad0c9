package recipe

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

var (
	worded  = BuildOptions{LicenceText: "Ours.\nAll of it.", InheritedText: "By Ann,\non two lines.", ClassicLine: "In 3D."}
	cleared = BuildOptions{
		LicenceText: odbl.PackLicence, InheritedText: odbl.InheritedMap, ClassicLine: odbl.ClassicLine,
		EngineVersion: "5.8", ForGame: "2026.10.2.2a", Bytes: defaultBytes,
	}
)

func (o BuildOptions) and(change func(*BuildOptions)) BuildOptions {
	change(&o)
	return o
}

func (s *scene) load(path string) *Recipe {
	s.Helper()
	r, err := Load(path)
	testkit.OK(s, err)
	return r
}

func (s *scene) mustBuild(opts BuildOptions) *Recipe {
	s.Helper()
	r, err := s.build(opts)
	testkit.OK(s, err)
	return r
}

func (s *scene) mustPack(path string, opts PackOptions) Pack {
	s.Helper()
	made, err := s.pack(path, opts)
	testkit.OK(s, err)
	return made
}

func (s *scene) compareRecipe(r *Recipe, opts BuildOptions) error {
	s.Helper()
	opts.Previous = r
	b, choice, _ := s.choose(opts)
	_, err := b.Compare(s.Context(), r, s.city, choice)
	return err
}

func (s *scene) comparePack(r *Recipe, opts PackOptions) (Pack, error) {
	s.Helper()
	opts.Dir = s.path("new")
	packer, err := NewPacker(opts)
	testkit.OK(s, err)
	defer packer.Close()
	return packer.Compare(s.Context(), r)
}

func (s *scene) forget(version string) {
	s.Helper()
	testkit.OK(s, os.Remove(recordPath(s.city.Dir, version)))
}

func TestARecipesOptionsAreReadFromItsSteps(t *testing.T) {
	withParagraph := uncooked
	withParagraph.Credits = "Oslo\r\n" + odbl.InheritedMap + "\r\nThe end\r\n"
	for _, bases := range [][]fixtures.PackOptions{nil, {uncooked}, {oslo}, {withParagraph}} {
		s := newScene(t, "Oslo", bases...)
		s.city.Placeholder = "a guess"
		path := s.save(worded.and(func(o *BuildOptions) { o.New, o.ForGame, o.AllowPlaceholder = true, "2027.1", true }), "By Ann", "By Bob")
		edited := s.load(path)
		s.forget(DefaultVersion)
		for _, r := range []*Recipe{edited, s.load(path)} {
			if again := s.mustBuild(BuildOptions{Previous: r}); again.wording() != r.wording() || again.Pack() != r.Pack() || stepNames(again) != stepNames(r) {
				t.Errorf("%q became %q", r.Steps(), again.Steps())
			}
			next := s.mustBuild(BuildOptions{Version: "1.0.3", Skipped: []*Recipe{r}})
			want := wording{worded.LicenceText, "By Bob,\non two lines.", ""}
			if next.addsClassicMap() {
				want.classic = worded.ClassicLine
			}
			if next.wording() != want || next.InheritedText() != want.inherited || next.Pack().GameVersion != "2027.1" {
				t.Errorf("got %q", next.Steps())
			}
		}
		testkit.OK(t, s.compareRecipe(s.load(path), BuildOptions{LicenceText: worded.LicenceText, ClassicLine: worded.ClassicLine}))
		testkit.Says(t, s.compareRecipe(s.load(path), cleared), "licence text", "inherited-map text", "build of the game")
	}
}

func TestAFinishedPackGivesItsRecipeBack(t *testing.T) {
	for name, c := range map[string]struct {
		bases   []fixtures.PackOptions
		opts    BuildOptions
		recook  bool
		reissue bool
	}{
		"plain":          {bases: []fixtures.PackOptions{oslo}},
		"worded":         {bases: []fixtures.PackOptions{uncooked, oslo}, opts: worded},
		"cooked":         {bases: []fixtures.PackOptions{uncooked}, opts: worded},
		"cooked again":   {bases: []fixtures.PackOptions{oslo}, opts: worded, recook: true},
		"another game":   {bases: []fixtures.PackOptions{oslo}, opts: BuildOptions{ForGame: "2027.1"}},
		"no base":        {opts: worded.and(func(o *BuildOptions) { o.New, o.GameVersion, o.EngineVersion = true, "2027.1", "5.9" })},
		"worded reissue": {bases: []fixtures.PackOptions{oslo}, opts: worded, reissue: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, "Oslo", c.bases...)
			if c.reissue {
				c.opts.Version, c.opts.Bases = "1.0.3", []string{s.mustPack(s.save(BuildOptions{}), PackOptions{}).Path}
				testkit.OK(t, os.Remove(s.path("old", oslo.ZipName())))
			}
			s.recook = c.recook
			path := s.save(c.opts)
			first, made := s.load(path), s.mustPack(path, s.engine(""))
			s.recook = false
			testkit.OK(t, os.RemoveAll(s.path("work")))
			s.convert(10, "")
			r := s.load(s.save(BuildOptions{Version: c.opts.Version, Bases: append(c.opts.Bases, made.Path)}))
			if _, err := s.comparePack(r, PackOptions{}); err != nil || stepNames(r) != stepNames(first) {
				t.Errorf("%v: %q", err, r.Steps())
			}
			testkit.OK(t, s.compareRecipe(r, c.opts))
		})
	}
}

func TestWithoutARecordThePackTellsItsUnreal(t *testing.T) {
	s := newScene(t, "Oslo")
	path := s.save(fromScratch.and(func(o *BuildOptions) { o.EngineVersion = "5.9" }))
	made := s.mustPack(path, s.engine(""))
	s.forget(DefaultVersion)
	if r := s.mustBuild(BuildOptions{Previous: s.load(path), Bases: []string{made.Path}}); !sameEngine(r.built().EngineVersion, "5.9") {
		t.Errorf("it is built for %q", r.built().EngineVersion)
	}
	_, err := s.comparePack(s.load(path), PackOptions{EngineVersion: "5.8"})
	testkit.Says(t, err, "5.9")
	_, err = s.comparePack(s.load(path), PackOptions{})
	testkit.OK(t, err)
	testkit.OK(t, s.compareRecipe(s.load(path), BuildOptions{EngineVersion: "5.9"}))
}

func TestAParagraphIsFoundInThePackItself(t *testing.T) {
	for _, c := range []struct {
		bases, kept []fixtures.PackOptions
		text        string
	}{
		{[]fixtures.PackOptions{oslo}, []fixtures.PackOptions{oslo}, worded.InheritedText},
		{[]fixtures.PackOptions{uncooked}, []fixtures.PackOptions{uncooked}, worded.InheritedText},
		{nil, nil, worded.InheritedText},
		{[]fixtures.PackOptions{oslo}, nil, "By Ann."},
		{[]fixtures.PackOptions{uncooked}, nil, "By Ann."},
	} {
		first, s := newScene(t, "Oslo", c.bases...), newScene(t, "Oslo", c.kept...)
		base := first.mustPack(first.save(fromScratch.and(func(o *BuildOptions) { o.InheritedText = c.text })), first.engine(""))
		made := s.mustPack(s.save(BuildOptions{Version: "1.0.3", InheritedText: "By Bob.", Bases: []string{base.Path}}), PackOptions{})
		if got, want := credits(t, made), strings.Replace(credits(t, base), strings.ReplaceAll(c.text, "\n", "\r\n"), "By Bob.", 1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func credits(t *testing.T, made Pack) string {
	t.Helper()
	return testkit.Unzip(t, made.Path)[module+"CREDITS.txt"]
}

func TestTheBuiltInValuesClearTheOptions(t *testing.T) {
	s := newScene(t, "Oslo", uncooked)
	plain := s.mustBuild(BuildOptions{})
	testkit.OK(t, s.compareRecipe(plain, cleared))
	given := s.mustBuild(worded.and(func(o *BuildOptions) { o.Bytes, o.ForGame, o.EngineVersion = [2]int64{1, 2}, "2027.1", "5.9" }))
	testkit.Says(t, s.compareRecipe(given, cleared), "range of bytes", "classic line", "inherited-map text", "licence text", "build of the game", "engine version")
	if r := s.mustBuild(cleared.and(func(o *BuildOptions) { o.Previous = given })); r.digest() != plain.digest() || r.InheritedText() != "" {
		t.Errorf("got %q, want %q", r.Steps(), plain.Steps())
	}

	s = newScene(t, "Oslo", oslo)
	want := testkit.Unzip(t, s.mustPack(s.save(BuildOptions{}), PackOptions{Dir: s.path("plain")}).Path)
	onPlain := s.mustBuild(BuildOptions{Version: "1.0.3", Packs: []string{s.path("plain")}})
	testkit.OK(t, s.compareRecipe(onPlain, cleared.and(func(o *BuildOptions) { o.Version, o.Packs = "1.0.3", []string{s.path("plain")} })))
	testkit.OK(t, s.mustBuild(worded).Replace())
	reissue := BuildOptions{Version: "1.0.3", Bases: []string{s.mustPack(PathFor(s.city.Dir, DefaultVersion), PackOptions{}).Path}}
	reissued := func(o *BuildOptions) { o.Version, o.Bases = reissue.Version, reissue.Bases }
	testkit.OK(t, s.compareRecipe(s.mustBuild(reissue), worded.and(reissued)))
	testkit.Says(t, s.compareRecipe(s.mustBuild(reissue), cleared.and(reissued)), "inherited-map text", "licence text")
	reissue.Previous = s.mustBuild(cleared.and(reissued))
	got := testkit.Unzip(t, s.mustPack(s.save(reissue), PackOptions{}).Path)
	for _, name := range []string{module + "CREDITS.txt", module + "LICENCE.txt"} {
		if got[name] != want[name] {
			t.Errorf("got %q, want %q", got[name], want[name])
		}
	}
}

func TestADamagedRecordIsSaidOnceAndMadeAgain(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	path, record := s.save(BuildOptions{}), recordPath(s.city.Dir, DefaultVersion)
	made := s.mustPack(path, PackOptions{})
	for _, damage := range []string{"", "{", "\x00\x00", `{"format": 1, "packs": 7}`} {
		testkit.Write(t, record, damage)
		s.mustBuild(BuildOptions{})
		for _, want := range []int{1, 0} {
			if again, err := s.comparePack(s.load(path), PackOptions{}); err != nil || len(again.Warnings()) != want {
				t.Errorf("%q: %q, %v", damage, again.Warnings(), err)
			}
		}
	}
	testkit.Write(t, record, "")
	sound := testkit.Read(t, path)
	_, err := s.comparePack(s.load(testkit.Write(t, path, strings.Replace(sound, "Personal use. ", "", 1))), PackOptions{})
	testkit.Says(t, err, "LICENCE.txt differs")
	damageMember(t, made.Path, ".ucas")
	_, err = s.comparePack(s.load(testkit.Write(t, path, sound)), PackOptions{})
	testkit.Says(t, err, ".ucas is damaged")

	testkit.Write(t, record, `{"format": 2}`)
	if _, err := Load(path); !errors.Is(err, jsonfile.ErrNewer) {
		t.Errorf("got %v", err)
	}
}
