package installer_test

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func withVersion(host *testhost.Host, version string) installer.Options {
	opts := host.Options()
	opts.GameVersion = version
	return opts
}

func TestTheGamesVersionIsKeptUntilTheGameChanges(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.UpdateGame("the first build")
	host.Add(fixtures.PackOptions{City: "Oslo"})
	host.Add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2", GameVersion: "2027.1"})
	in := open(t, withVersion(host, ""))
	_, err := in.Install(t.Context(), city(t, in, "Oslo"), installer.GetOptions{})
	if !errors.Is(err, installer.ErrUnknownVersion) || len(host.Requests()) > 0 {
		t.Errorf("without a version: %v", err)
	}
	if got := in.GameVersions(); !slices.Equal(got, []string{"2027.1", testhost.GameVersion}) {
		t.Errorf("it offers %q", got)
	}

	open(t, host.Options())
	in = open(t, withVersion(host, ""))
	oslo := city(t, in, "Oslo")
	if in.Game().Version != testhost.GameVersion || oslo.Version != "1.0.1" {
		t.Errorf("at the next start: %+v, and Oslo %s", in.Game(), oslo.Version)
	}

	// The game is updated after the city was listed.
	fingerprint := host.UpdateGame("a later, longer build")
	_, err = in.Install(t.Context(), oslo, installer.GetOptions{})
	if game := in.Game(); !errors.Is(err, installer.ErrUnknownVersion) || game.Previous != testhost.GameVersion {
		t.Errorf("after an update: %+v, %v", game, err)
	}

	host.Catalog.AddBuilds(catalog.Build{Version: "2027.1", Fingerprint: fingerprint})
	host.Publish()
	if game := open(t, host.Options()).Game(); game.Version != "2027.1" || !game.Recognised {
		t.Errorf("the catalog must win over a wrong answer: %+v", game)
	}
}

func TestAMapOfLastYearNeitherComesBackNorIsRepaired(t *testing.T) {
	for _, list := range []string{catalog.FileName, catalog.IndexName} {
		host := testhost.New(t, t.TempDir())
		addAndInstall(t, host, fixtures.PackOptions{City: "Oslo"})
		host.Add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2", GameVersion: "2027.1"})
		host.Write(osloCredits, "")
		opts := withVersion(host, "2027.1")
		opts.Index = host.Path(list)
		in := open(t, opts)
		oslo := city(t, in, "Oslo")
		if oslo.Unfit == "" || oslo.State != installer.StateUpdateAvailable {
			t.Errorf("%s: %+v", list, oslo)
		}
		_, err := in.Repair(t.Context(), oslo, installer.RepairOptions{})
		expectKind(t, err, cause.OtherGame)
		_, err = in.Install(t.Context(), oslo, installer.GetOptions{})
		testkit.OK(t, err)
		_, err = in.Rollback(t.Context(), oslo, "")
		testkit.Says(t, err, "Oslo 1.0.1", "is for LifePlay up to 2026.12.99, and your game is 2027.1")
	}
}

func TestAnUnlistedPackHasTheRangeOfThoseMadeForItsGame(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	addAndInstall(t, host, fixtures.PackOptions{City: "Oslo"})
	host.ListOnly(host.Add(fixtures.PackOptions{City: "Rome"}, func(e *catalog.Entry) { e.GameMax = "2027.6" }))
	for version, fits := range map[string]bool{"2027.1": true, "2027.7": false} {
		if oslo := city(t, open(t, withVersion(host, version)), "Oslo"); (oslo.Unfit == "") != fits {
			t.Errorf("in %s: %q", version, oslo.Unfit)
		}
	}
}

// setGamesUnreal gives the game a global.utoc with that version number.
func setGamesUnreal(t *testing.T, host *testhost.Host, tocVersion byte) {
	files, err := fixtures.Container("global", fixtures.ContainerOptions{Packages: []string{"/Game/Main"}, Size: 100})
	testkit.OK(t, err)
	toc := files["global.utoc"]
	toc[16] = tocVersion
	host.Write("game/LifePlay/Content/Paks/global.utoc", string(toc))
}

func TestTheGamesUnrealIsReadFromItsFiles(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	setGamesUnreal(t, host, 8)
	addAndInstall(t, host, fixtures.PackOptions{City: "Oslo"})
	host.Add(fixtures.PackOptions{City: "Rome"})
	host.Add(withoutEngineVersion("Pau", "5.8", "1.0.1"))
	for tocVersion, engine := range map[byte]string{10: "6.0", 11: "one that this citymaps doesn't know"} {
		setGamesUnreal(t, host, tocVersion)
		for _, name := range []string{"Oslo", "Rome", "Pau"} {
			_, err := install(t, host.Options(), name)
			expectKind(t, err, cause.OtherEngine)
		}
		testkit.Has(t, city(t, open(t, host.Options()), "Oslo").Unfit, "the game's is "+engine)
	}
	if entries, _ := os.ReadDir(host.Path("game/LifePlay/Mods")); len(entries) != 1 {
		t.Errorf("the game has %v", entries)
	}
}

func withoutEngineVersion(city, cookedBy, version string) fixtures.PackOptions {
	id := map[string]string{"Oslo": "lpm_city_oslo", "Pau": "lpm_city_pau"}[city]
	return fixtures.PackOptions{
		City: city, Version: version, Container: &fixtures.ContainerOptions{Engine: cookedBy},
		Extra: map[string]string{"LifePlay/Mods/" + id + "/" + id + ".uplugin": `{"VersionName": "` + version + `"}`},
	}
}

func TestAPackCookedByAnotherUnrealIsRefused(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(withoutEngineVersion("Oslo", "5.5", "1.0.0"))
	_, err := install(t, host.Options(), "Oslo")
	testkit.Says(t, err, "Install failed", "cooked by Unreal 5.5, and the game's is 5.8", "get a pack made for this game")
	if safefile.Exists(host.Path("game/LifePlay/Mods")) {
		t.Error("something was written")
	}

	oldGame := host.Options()
	oldGame.EngineVersion = "5.5"
	result, err := install(t, oldGame, "Oslo")
	testkit.OK(t, err)
	testkit.Has(t, warningsOf(result.Warnings), "has no EngineVersion")
	addAndInstall(t, host, fixtures.PackOptions{City: "Oslo"})
	in := open(t, host.Options())
	_, err = in.Rollback(t.Context(), city(t, in, "Oslo"), "")
	testkit.Says(t, err, "Rollback failed", "cooked by Unreal 5.5")
}
