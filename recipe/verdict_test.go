package recipe

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestACookThatTheGameCannotUseLeavesNoCheckpoint(t *testing.T) {
	for fault, says := range map[string]string{
		testengine.OtherCity:   "the packages of /lpm_city_tokyo/",
		testengine.CutUcas:     ".ucas is too short",
		testengine.OtherUnreal: "cooked by Unreal 5.5",
	} {
		s := newScene(t, "Oslo", uncooked)
		path := s.save(BuildOptions{})
		_, err := s.pack(path, s.engine(fault))
		testkit.Says(t, err, "cuire: after the engine", says)
		s.wroteNoPack()
		if left, _ := filepath.Glob(filepath.Join(s.city.Dir, engineFolder, "*"+checkpointExt)); len(left) > 0 {
			t.Errorf("%s left %v", fault, left)
		}
		made, err := s.pack(path, s.engine(testengine.Container))
		if err != nil || strings.Contains(strings.Join(made.Warnings(), "\n"), cooked.NotRead) {
			t.Errorf("after %s: %q, %v", fault, made.Warnings(), err)
		}
		if calls := testkit.Read(t, s.city.Dir, testengine.CallsFile); strings.Count(calls, "classique") != 2 {
			t.Errorf("after %s, the engine got %q", fault, calls)
		}
	}
}

func TestABaseThatTheGameCannotUseIsOnlyCookedOver(t *testing.T) {
	for says, base := range unusable {
		s := newScene(t, "Oslo", base)
		_, err := s.build(BuildOptions{})
		testkit.Says(t, err, base.ZipName(), says, "--only Oslo --recook")
		s.recook = true
		s.mustPack(s.save(BuildOptions{}), s.engine(testengine.Container))
	}
}

func TestPackJudgesTheCookedFilesThatItWouldShip(t *testing.T) {
	s := newScene(t, "Oslo", oslo)
	path := s.save(BuildOptions{}, `"etape": "version"`,
		`"etape": "version"}, {"etape": "poser", "texte": "cut", "cible": "${Monte}/Content/Paks/Windows/lpm_city_oslo-Windows.ucas"`)
	_, err := s.pack(path, PackOptions{})
	testkit.Says(t, err, ".ucas is too short")
	s.wroteNoPack()

	// The recipe of a release, which didn't look inside its base.
	base := unusable["cooked by Unreal 5.5"]
	s = newScene(t, "Oslo", base)
	s.recook = true
	r := s.mustBuild(BuildOptions{})
	r.stored.Steps = append(r.stored.Steps[:1], r.stored.Steps[3:]...)
	testkit.OK(t, r.Save())
	for _, dryRun := range []bool{true, false} {
		if _, err := s.pack(r.Path(), PackOptions{DryRun: dryRun}); !errors.As(err, new(*cooked.Error)) {
			t.Errorf("got %v", err)
		}
	}
	s.wroteNoPack()
}
