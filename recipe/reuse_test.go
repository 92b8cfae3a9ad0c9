package recipe

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func (s *scene) wantSteps(path string, opts PackOptions, want int) {
	s.Helper()
	_, err := s.comparePack(s.load(path), opts)
	if pending, ok := errors.AsType[*cook.Pending](err); !ok || pending.Steps != want {
		s.Errorf("got %#v, want %d steps", err, want)
	}
}

func TestAFinishedPackIsItsOwnCheckpoint(t *testing.T) {
	for name, c := range map[string]struct {
		bases      []fixtures.PackOptions
		fault      string
		unrecorded bool
	}{
		"no base":                      {},
		"a base":                       {bases: []fixtures.PackOptions{uncooked}},
		"the engine's credits":         {fault: "credits"},
		"no record":                    {bases: []fixtures.PackOptions{uncooked}, unrecorded: true},
		"its credits, and no record":   {bases: []fixtures.PackOptions{uncooked}, fault: "credits", unrecorded: true},
		"no base, credits, nor record": {fault: "credits", unrecorded: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, "Oslo", c.bases...)
			path := s.save(fromScratch, `"etape": "remplacer"`, `"etape": "poser", "cible": "${Monte}\\extra.txt", "texte": "x"}, {"etape": "remplacer"`, `installes": 9`, `installes": 10`)
			r := s.load(path)
			r.stored.Controls.Bytes[1] += 1000
			testkit.OK(t, r.Replace())
			s.mustPack(path, s.engine(c.fault))
			if c.unrecorded {
				s.forget(DefaultVersion)
			}
			s.convert(10, "2018-08-31")
			previous := s.load(path)
			r = s.mustBuild(worded.and(func(o *BuildOptions) { o.Previous = previous }))
			_, err := s.comparePack(previous, PackOptions{})
			testkit.OK(t, errors.Join(err, r.Replace()))

			elsewhere := s.engine("fail")
			elsewhere.Dir = s.path("elsewhere")
			want := s.mustPack(path, elsewhere)
			engine := filepath.Join(s.city.Dir, engineFolder)
			testkit.OK(t, os.RemoveAll(engine))
			s.wantSteps(path, PackOptions{}, 0)
			got := s.mustPack(path, replacing(PackOptions{}))
			if got.SHA256 != want.SHA256 || safefile.Exists(engine) || strings.Contains(credits(t, got), "Trees") != (c.fault != "") {
				t.Errorf("got %q, want %q", testkit.Unzip(t, got.Path), testkit.Unzip(t, want.Path))
			}

			damageMember(t, got.Path, ".ucas")
			s.wantSteps(path, PackOptions{}, 2)
			_, err = s.pack(path, replacing(PackOptions{}))
			testkit.Says(t, err, "--engine")
		})
	}
}

func TestTheCheckpointOfAPackThatIsGoneOutlivesItsScript(t *testing.T) {
	s := newScene(t, "Oslo", uncooked)
	path := s.save(BuildOptions{})
	s.wantSteps(path, s.engine(""), 2)
	_, err := s.pack(path, s.engine("fail"))
	testkit.Says(t, err, "cuire")
	s.wantSteps(path, s.engine(""), 1)
	first := s.mustPack(path, s.engine(""))
	testkit.OK(t, os.Remove(first.Path))
	s.wantSteps(path, PackOptions{}, 0)
	if again := s.mustPack(path, PackOptions{}); again.SHA256 != first.SHA256 {
		t.Errorf("got %s, want %s", again.SHA256, first.SHA256)
	}
}

func TestTwoCitiesFailAlikeInTheEngine(t *testing.T) {
	causes := map[string]bool{}
	for _, city := range []string{"Oslo", "Hong Kong"} {
		s := newScene(t, city)
		path := s.save(fromScratch)
		for _, fault := range []string{"fail in mount", "idle"} {
			_, err := s.pack(path, s.engine(fault))
			failure, ok := errors.AsType[*cook.Failure](err)
			if !ok || failure.Step != "cuire" || strings.Contains(err.Error(), safefile.DraftName("")[:12]) {
				t.Fatalf("got %v", err)
			}
			causes[failure.Cause] = true
		}
	}
	if len(causes) != 2 {
		t.Errorf("got %v", causes)
	}
}
