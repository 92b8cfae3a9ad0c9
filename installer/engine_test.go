package installer_test

import (
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// cookedBy returns a pack whose .uplugin has no EngineVersion.
func cookedBy(engine, version string) fixtures.PackOptions {
	return fixtures.PackOptions{
		City: "Oslo", Version: version, Container: &fixtures.ContainerOptions{Engine: engine},
		Extra: map[string]string{"LifePlay/Mods/lpm_city_oslo/lpm_city_oslo.uplugin": `{"VersionName": "` + version + `"}`},
	}
}

func TestAPackCookedByAnotherUnrealIsRefused(t *testing.T) {
	// 5.4 differs by its .utoc, and 5.5 only by the header at the end of its .ucas.
	for _, engine := range []string{"5.4", "5.5"} {
		host := testhost.New(t, t.TempDir())
		host.Add(cookedBy(engine, "1.0.1"))
		_, err := install(t, host.Options(), "Oslo")
		testkit.Says(t, err, "Install failed", "cooked by Unreal "+engine+", and the game's is 5.8", "get a pack made for this game")
		if safefile.Exists(host.Path("game/LifePlay/Mods")) {
			t.Errorf("%s: something was written", engine)
		}
	}
}

func TestABackupCookedByAnotherUnrealStaysAside(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(cookedBy("5.5", "1.0.0"))
	oldGame := host.Options()
	oldGame.EngineVersion = "5.5"
	_, err := install(t, oldGame, "Oslo")
	testkit.OK(t, err)
	host.Add(cookedBy("5.8", "1.0.1"))
	_, err = install(t, host.Options(), "Oslo")
	testkit.OK(t, err)

	in := open(t, host.Options())
	_, err = in.Rollback(t.Context(), city(t, in, "Oslo"))
	testkit.Says(t, err, "Rollback failed", "cooked by Unreal 5.5")
}
