package recipe

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

var (
	uncooked    = fixtures.PackOptions{City: "Oslo", ID: "lpm_city_oslo", Version: "1.0.0"}
	fromScratch = BuildOptions{New: true, GameVersion: "2026.10.2.2a"}
)

func (s *scene) engine(fault string) PackOptions {
	s.Helper()
	testkit.Write(s, filepath.Join(s.city.Dir, testengine.FaultFile), fault)
	self, err := os.Executable()
	testkit.OK(s, err)
	return PackOptions{Engine: self, EngineArgs: []string{"a b", "$HOME;&"}}
}

func TestANewPackGoesThroughTheEngine(t *testing.T) {
	s := newScene(t, "Oslo")
	pack, err := s.pack(s.save(fromScratch), s.engine(""))
	testkit.OK(t, err)
	if calls := testkit.Read(t, s.city.Dir, testengine.CallsFile); calls != "classique|Oslo|1.0.2|a b|$HOME;&\ncuire|Oslo|1.0.2|a b|$HOME;&\n" {
		t.Errorf("the engine got %q", calls)
	}
	if pack.Files != 9 || pack.EngineBytes == nil || *pack.EngineBytes <= 0 {
		t.Errorf("got %+v", pack)
	}
	testkit.Has(t, testkit.Unzip(t, pack.Path)[module+"CREDITS.txt"],
		"Source: Oslo.zip, NEW Maps, SHA-256 "+s.city.Source.SHA256, odbl.Credit, "(2018-2022)", odbl.ClassicLine+"\r\nFrom version 1.0.2")
}

func TestAnEngineThatDoesNotDeliverFailsTheCity(t *testing.T) {
	for _, c := range []struct {
		bases       []fixtures.PackOptions
		fault, says string
	}{
		{nil, "fail", `saying "out of shaders"`},
		{nil, "idle", ".pak is missing"},
		{[]fixtures.PackOptions{uncooked}, "idle", "all unchanged"},
		{nil, "empty", ".utoc is empty"},
		{nil, "extra", "wants 9, and the pack has 10 (it added lpm_city_oslo-Windows.sig)"},
		{nil, "no lpmod", ".lpmod is missing"},
		{nil, "no module", ".lpmod is missing"},
	} {
		s := newScene(t, "Oslo", c.bases...)
		path := s.save(fromScratch)
		_, err := s.pack(path, s.engine(c.fault))
		testkit.Says(t, err, c.says)
		s.wroteNoPack()
		// The fault doesn't stick, and Explorer's files don't ship.
		if made, err := s.pack(path, s.engine("thumbs")); err != nil || made.Files != 9 {
			t.Errorf("after %s: %d files, %v", c.fault, made.Files, err)
		}
	}
}

func TestOutputThatOnlyTheControlsRefusedIsNotCookedAgain(t *testing.T) {
	s := newScene(t, "Oslo", uncooked)
	path := s.save(BuildOptions{})
	_, err := s.pack(path, s.engine("extra"))
	testkit.Says(t, err, "wants 9")
	testkit.Write(t, path, strings.Replace(testkit.Read(t, path), `installes": 9`, `installes": 10`, 1))
	_, err = s.pack(path, s.engine("fail"))
	testkit.OK(t, err)
}

func TestAFinishedEngineStepIsNotRepeated(t *testing.T) {
	s := newScene(t, "Oslo", uncooked)
	path := s.save(BuildOptions{})
	_, err := s.pack(path, s.engine("fail"))
	testkit.Says(t, err, "cuire")
	first, err := s.pack(path, s.engine(""))
	testkit.OK(t, err)
	testkit.OK(t, os.Remove(first.Path))
	second, err := s.pack(path, s.engine("fail"))
	if err != nil || second.SHA256 != first.SHA256 {
		t.Errorf("from the checkpoint: %s, %v; want %s", second.SHA256, err, first.SHA256)
	}
	const args = "|Oslo|1.0.2|a b|$HOME;&\n"
	if calls := testkit.Read(t, s.city.Dir, testengine.CallsFile); calls != "classique"+args+"cuire"+args+"cuire"+args {
		t.Errorf("the engine got %q", calls)
	}

	other := s.engine("fail")
	other.Dir, other.EngineArgs = s.path("other"), nil
	_, err = s.pack(path, other)
	testkit.Says(t, err, "out of shaders")
}

func TestTheTimeLimitEndsTheEnginesChildren(t *testing.T) {
	s := newScene(t, "Oslo")
	path, opts := s.save(fromScratch), s.engine("hang")
	pulse := filepath.Join(s.city.Dir, testengine.PulseFile)
	// On a busy machine, a short limit can fall before the child has started.
	for opts.EngineTimeout = 300 * time.Millisecond; !safefile.Exists(pulse) && !t.Failed(); opts.EngineTimeout *= 2 {
		_, err := s.pack(path, opts)
		testkit.Says(t, err, "timed out", "--engine-timeout")
	}
	for range 50 {
		before := testkit.Read(t, pulse)
		time.Sleep(200 * time.Millisecond)
		if testkit.Read(t, pulse) == before {
			return
		}
	}
	t.Error("the engine's child lives on")
}
