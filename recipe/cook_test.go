package recipe_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/recipe"
)

var uncooked = fixtures.PackOptions{Version: "1.0.0"}

func (c *city) setFault(fault string) { testkit.Write(c, c.path(testengine.FaultFile), fault) }

func (c *city) engineRan(want string) {
	c.Helper()
	if got := strings.Join(testengine.TakeCalls(c.order.Dir), " "); got != want {
		c.Errorf("the engine ran %q; want %q", got, want)
	}
}

func TestAnEngineThatDoesNotDeliverLeavesNoFinishedCheckpoint(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ fault, says, retry string }{
		{testengine.Fail, "out of shaders", "cuire"},
		{testengine.Idle, "all unchanged", "classique cuire"},
		{testengine.NoLpmod, "lpmod is missing", "classique cuire"},
		{testengine.Empty, "utoc", "classique cuire"},
		{testengine.CutUcas, "ucas", "classique cuire"},
		{testengine.OtherCity, "/lpm_city_oslo/StreetMap", "classique cuire"},
		{testengine.OtherUnreal, "5.8", "classique cuire"},
		{testengine.Extra, "the engine added lpm_city_oslo-Windows.sig", "classique cuire"},
	} {
		t.Run(row.fault, func(t *testing.T) {
			t.Parallel()
			c := newCity(t, uncooked)
			c.setFault(row.fault)
			_, err := c.run(c.build())
			testkit.Says(t, err, row.says, "cuire.log")
			if !errors.As(err, new(*recipe.EngineError)) {
				t.Errorf("%v is not blamed on the engine", err)
			}
			c.engineRan("classique cuire")
			c.setFault("")
			c.makePack()
			c.engineRan(row.retry)
		})
	}
}

func TestASourceThatChangesDuringACookGivesNoPack(t *testing.T) {
	t.Parallel()
	c := newCity(t, uncooked)
	c.setFault(testengine.TouchSource)
	_, err := c.run(c.build())
	testkit.Says(t, err, "while the engine worked", "Oslo.zip")
}

func TestTheTimeLimitEndsAStep(t *testing.T) {
	t.Parallel()
	c := newCity(t, fixtures.PackOptions{})
	c.order.EngineSteps, c.opts.Engine.Timeout = []string{recipe.Cuire}, 200*time.Millisecond
	c.setFault(testengine.Hang)
	_, err := c.run(c.build())
	testkit.Says(t, err, "cuire", "200ms")
}

func TestACheckpointServesEveryVersionAndWordingOfOneGame(t *testing.T) {
	t.Parallel()
	c := newCity(t, uncooked)
	c.setFault(testengine.Thumbs)
	first := c.makePack()
	c.engineRan("classique cuire")
	if first.Files != 9 || !recipe.HasEngineOutput(first.Path) || recipe.HasEngineOutput(c.order.Base.Path) {
		t.Errorf("got %+v", first)
	}

	engine := c.opts.Engine
	c.order.Pack.Version, c.order.Wording.Licence, c.opts.Engine = "1.0.3", "New terms.", recipe.Engine{}
	c.makePack()

	c.order.Pack.GameVersion, c.opts.Engine = "2027.1.5", engine
	made := c.makePack()
	c.engineRan("classique cuire")
	testkit.Has(t, testkit.Unzip(t, made.Path)[module+"lpm_city_oslo.lpmod"], "MODULE_GAME_VERSION: 2027.1.5")
}

func TestAFixedScriptStartsAnUnfinishedCookAgain(t *testing.T) {
	t.Parallel()
	c := newCity(t, uncooked)
	c.opts.Engine.Args = []string{testkit.Write(t, c.path("cook.ps1"), "wrong")}
	c.setFault(testengine.Fail)
	_, err := c.run(c.build())
	testkit.Says(t, err, "out of shaders")
	c.engineRan("classique cuire")

	testkit.Write(t, c.path("cook.ps1"), "right")
	c.setFault("")
	c.makePack()
	c.engineRan("classique cuire")
	if left := recipe.Checkpoints(c.order.Dir); len(left) != 1 {
		t.Errorf("the finished cook left %q", left)
	}
}

func TestOutputThatOnlyTheControlsRefusedIsNotCookedAgain(t *testing.T) {
	t.Parallel()
	c := newCity(t, uncooked)
	c.setFault(testengine.Extra)
	_, err := c.run(c.build())
	testkit.Says(t, err, "wants 9")
	c.engineRan("classique cuire")
	_, err = c.run(c.edited(c.build(), `installes": 9`, `installes": 10`))
	testkit.OK(t, err)
	c.engineRan("")
}

func TestADamagedCheckpointIsNamed(t *testing.T) {
	t.Parallel()
	c := newCity(t, uncooked)
	c.makePack()
	checkpoint := recipe.Checkpoints(c.order.Dir)[0]
	testkit.OK(t, os.Truncate(checkpoint, 1000))
	_, err := c.run(c.build())
	testkit.Says(t, err, filepath.Base(checkpoint), "delete this checkpoint")
}
