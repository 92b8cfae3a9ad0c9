package recipe

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestMain(m *testing.M) {
	if testengine.Called() {
		testengine.Main()
	}
	os.Exit(m.Run())
}

// A scene is a folder with a converted city, its earlier packs and its output.
type scene struct {
	testing.TB
	dir    string
	city   convert.City
	recook bool // the choice is made to need the engine
}

func newScene(t testing.TB, name string, packs ...fixtures.PackOptions) *scene {
	t.Helper()
	s := &scene{TB: t, dir: t.TempDir()}
	testkit.OK(t, os.Mkdir(s.path("old"), 0o777))
	for _, pack := range packs {
		testkit.OK(t, fixtures.WritePack(s.path("old", pack.ZipName()), pack))
	}
	s.city.Name = name
	s.convert(10, "")
	return s
}

// convert gives the city a map of that many roads, and converts it in place of any earlier one.
func (s *scene) convert(roads int, date string) {
	s.Helper()
	name := s.city.Name
	zip := s.path(name + ".zip")
	testkit.OK(s, os.RemoveAll(zip))
	testkit.OK(s, os.RemoveAll(s.path("work", "MAPDL1-"+name, "ODbL")))
	town := fixtures.Town(fixtures.TownOptions{Roads: roads, Buildings: 100})
	testkit.OK(s, fixtures.WriteCityZip(zip, town, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: name}}))
	plan, err := convert.FindPlan(s.Context(), []string{zip}, convert.FindOptions{})
	testkit.OK(s, err)
	opts := convert.Options{Dir: s.path("work")}
	if date != "" {
		opts.SourcesFile = testkit.Write(s, s.path("sources.csv"), name+".zip;"+date)
	}
	cities, err := convert.Run(s.Context(), plan, opts)
	testkit.OK(s, err)
	testkit.OK(s, cities[0].Err)
	s.city = cities[0]
}

func (s *scene) path(elem ...string) string {
	return filepath.Join(append([]string{s.dir}, elem...)...)
}

func (s *scene) choose(opts BuildOptions) (*Builder, Choice, error) {
	s.Helper()
	opts.Packs = append(opts.Packs, s.path("old"))
	b, err := NewBuilder(opts)
	testkit.OK(s, err)
	choice, err := b.Choose(s.Context(), s.city.Name)
	return b, choice, err
}

func (s *scene) build(opts BuildOptions) (*Recipe, error) {
	s.Helper()
	b, choice, err := s.choose(opts)
	testkit.OK(s, err)
	choice.NeedsEngine = choice.NeedsEngine || s.recook
	r, _, err := b.Build(s.Context(), s.city, choice)
	return r, err
}

// save builds the recipe, and saves it with each old text in edits replaced by the one after it.
func (s *scene) save(opts BuildOptions, edits ...string) string {
	s.Helper()
	r, err := s.build(opts)
	testkit.OK(s, err)
	testkit.OK(s, r.Save())
	text := testkit.Read(s, r.Path())
	for i := 0; i < len(edits); i += 2 {
		testkit.Has(s, text, edits[i])
		text = strings.Replace(text, edits[i], edits[i+1], 1)
	}
	return testkit.Write(s, r.Path(), text)
}

func (s *scene) pack(path string, opts PackOptions) (Pack, error) {
	s.Helper()
	if opts.Dir == "" {
		opts.Dir = s.path("new")
	}
	packer, err := NewPacker(opts)
	testkit.OK(s, err)
	defer packer.Close()
	r, err := Load(path)
	testkit.OK(s, err)
	return packer.Pack(s.Context(), r)
}

func (s *scene) wroteNoPack() {
	s.Helper()
	if entries, _ := os.ReadDir(s.path("new")); len(entries) > 0 {
		s.Errorf("left %v", entries)
	}
}
