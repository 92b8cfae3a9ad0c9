package installer_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

const osloCredits = "game/LifePlay/Content/Modules/lpm_city_oslo/CREDITS.txt"

func open(t *testing.T, opts installer.Options) *installer.Installer {
	t.Helper()
	in, err := installer.Open(t.Context(), opts)
	testkit.OK(t, err)
	return in
}

func city(t *testing.T, in *installer.Installer, name string) installer.City {
	t.Helper()
	c, err := in.City(name)
	testkit.OK(t, err)
	return c
}

func install(t *testing.T, opts installer.Options, name string) (installer.Result, error) {
	t.Helper()
	in := open(t, opts)
	return in.Install(t.Context(), city(t, in, name), installer.GetOptions{})
}

// addAndInstall publishes a pack, and installs its city.
func addAndInstall(t *testing.T, host *testhost.Host, pack fixtures.PackOptions) catalog.Entry {
	t.Helper()
	e := host.Add(pack)
	_, err := install(t, host.Options(), pack.City)
	testkit.OK(t, err)
	return e
}

func warningsOf(warnings []installer.Warning) (text string) {
	for _, w := range warnings {
		text += w.String() + "\n"
	}
	return text
}

func expectKind(t *testing.T, err error, want cause.Kind) {
	t.Helper()
	if err == nil || cause.Of(err) != want {
		t.Errorf("got %v (%s), want %s", err, cause.Of(err), want)
	}
}

func TestInstallInAnAwkwardFolder(t *testing.T) {
	host := testhost.New(t, filepath.Join(t.TempDir(), "Jeux vidéo [2026]", strings.Repeat("long ", 30)+"x", strings.Repeat("é", 100)))
	e := host.Add(fixtures.PackOptions{City: "Oslo"})
	opts := host.Options()
	opts.Game += string(filepath.Separator)
	result, err := install(t, opts, "oslo")
	if err != nil || result.Message != "Installed. Restart the game to play Oslo." || result.Zip != host.Path("saved", "Downloads", e.Zip) {
		t.Fatalf("%+v, %v", result, err)
	}
	if safefile.Exists(host.Path("game", "README.txt")) {
		t.Error("README.txt was installed")
	}
	testkit.Has(t, testkit.Read(t, host.Path("saved/Logs/CityMaps.log")), "\n[LPCity] INSTALL Oslo : 6 fichiers poses (Modules puis Mods)\n")

	testkit.OK(t, os.Remove(result.Zip))
	if again, err := install(t, opts, "Oslo"); err != nil || again.Changed || len(host.Requests()) != 1 {
		t.Errorf("an intact install needs no download: %+v, %v", again, err)
	}
}

func TestARefusedPackLeavesNothingInTheGame(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	for want, pack := range map[string]fixtures.PackOptions{
		"would crash the game": {City: "A", EngineVersion: "5.7.4"},
		"update the game":      {City: "B", GameVersion: "2026.10.2.2b"},
		"is outside":           {City: "C", Extra: map[string]string{"LifePlay/Binaries/Win64/x.dll": ""}},
	} {
		host.Add(pack, func(e *catalog.Entry) { e.GameMin = "" })
		_, err := install(t, host.Options(), pack.City)
		testkit.Says(t, err, "Install failed: ", want)
	}
	log := testkit.Read(t, host.Path("saved/Logs/CityMaps.log"))
	if safefile.Exists(host.Path("game/LifePlay/Mods")) || strings.Count(log, ", retour arriere ok\n") != 3 {
		t.Errorf("something was written, or not logged:\n%s", log)
	}
}

func TestTheBrowserIsOfferedThePageOrElseTheFirstLink(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	a := host.Add(fixtures.PackOptions{City: "A"}, func(e *catalog.Entry) { e.SHA256 = strings.Repeat("0", 64) })
	b := host.Add(fixtures.PackOptions{City: "B"}, func(e *catalog.Entry) {
		e.SHA256, e.Links = strings.Repeat("1", 64), append(e.Links, catalog.Link{URL: "https://pages.test/b", Page: true})
	})
	c := host.Add(fixtures.PackOptions{City: "C"}, testhost.OnMega)
	for name, link := range map[string]string{"A": a.URLs()[0], "B": b.Page(), "C": c.Page()} {
		_, err := install(t, host.Options(), name)
		browser, ok := errors.AsType[*installer.BrowserError](err)
		if !ok || browser.Link != link || (browser.Cause == nil) != (name == "C") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	want := []installer.Folder{{Path: host.Path("saved", "Downloads", "_rejet"), Size: a.Size + b.Size, Rejected: true}}
	if got := open(t, host.Options()).SetAside(); !slices.Equal(got, want) {
		t.Errorf("set aside %v, want %v", got, want)
	}
}

func TestAnotherCitysZipIsNamed(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Oslo"})
	larger := host.Add(fixtures.PackOptions{City: "HongKong", PayloadSize: 90_000})
	smaller := host.Add(fixtures.PackOptions{City: "Oslo", Version: "1.0.0", PayloadSize: 500})
	in := open(t, host.Options())
	for content, want := range map[string]string{
		testkit.Read(t, host.Path("packs", larger.Zip)):  "that file is the map of Hong Kong 1.0.1, and not of Oslo 1.0.1",
		testkit.Read(t, host.Path("packs", smaller.Zip)): "that file is the map of Oslo 1.0.0, and not of Oslo 1.0.1",
		"PK": "it is shorter",
	} {
		_, err := in.Install(t.Context(), city(t, in, "Oslo"), installer.GetOptions{File: strings.NewReader(content)})
		testkit.Says(t, err, want)
	}
}

func TestRepairFetchesTheInstalledVersion(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	first := addAndInstall(t, host, fixtures.PackOptions{City: "Oslo"})
	host.Add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2"})
	repair := func() (installer.Result, error) {
		in := open(t, host.Options())
		return in.Repair(t.Context(), city(t, in, "Oslo"), installer.RepairOptions{BrowserDir: host.Path("Downloads")})
	}
	if result, err := repair(); err != nil || result.Changed {
		t.Errorf("an intact city: %+v, %v", result, err)
	}
	damage := func() {
		host.Write(osloCredits, "")
		testkit.OK(t, os.Remove(host.Path("saved/Downloads", first.Zip)))
	}
	damage()
	result, err := repair()
	testkit.OK(t, err)
	if c := city(t, open(t, host.Options()), "Oslo"); !result.Changed || c.Damaged || c.InstalledVersion != "1.0.1" {
		t.Errorf("after the repair: %+v", c)
	}

	// A withdrawn version is not downloaded again, but the player's own zip still repairs it.
	damage()
	host.Withdraw("Oslo@1.0.1")
	_, err = repair()
	expectKind(t, err, cause.ZipGone)
	host.Write("Downloads/"+first.Zip, testkit.Read(t, host.Path("packs", first.Zip)))
	_, err = repair()
	testkit.OK(t, err)
	if got := len(host.Requests()); got != 2 {
		t.Errorf("%d requests", got)
	}
}

func TestACopiedGameRollsBackFromItsOwnBackups(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	opts := host.Options()
	opts.Saved = host.Path("game/LifePlay/Saved")
	for _, version := range []string{"1.0.1", "1.0.2"} {
		host.Add(fixtures.PackOptions{City: "Oslo", Version: version})
		_, err := install(t, opts, "Oslo")
		testkit.OK(t, err)
	}
	testkit.OK(t, os.CopyFS(host.Path("copy"), os.DirFS(host.Path("game"))))
	opts.Game, opts.Saved, opts.GameVersion = host.Path("copy"), host.Path("copy/LifePlay/Saved"), ""
	in := open(t, opts)
	result, err := in.Rollback(t.Context(), city(t, in, "Oslo"), "")
	testkit.OK(t, err)
	testkit.Has(t, result.Message, "Rolled back to 1.0.1")
}

func TestAnIntactCopyComesBackRatherThanADamagedOne(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	addAndInstall(t, host, fixtures.PackOptions{City: "Oslo"})
	in := open(t, host.Options())
	_, err := in.Uninstall(t.Context(), city(t, in, "Oslo"))
	testkit.OK(t, err)
	_, err = install(t, host.Options(), "Oslo")
	testkit.OK(t, err)
	host.Write(osloCredits, "")
	_, err = in.Uninstall(t.Context(), city(t, in, "Oslo"))
	testkit.OK(t, err)

	backups, err := in.Backups(t.Context(), city(t, in, "Oslo"))
	if err != nil || len(backups) != 1 || backups[0].Damaged {
		t.Fatalf("%+v, %v", backups, err)
	}
	_, err = in.Rollback(t.Context(), city(t, in, "Oslo"), backups[0].Path)
	testkit.OK(t, err)
	_, err = in.Verify(t.Context(), city(t, in, "Oslo"))
	testkit.OK(t, err)
	_, err = in.Rollback(t.Context(), city(t, in, "Oslo"), backups[0].Path)
	expectKind(t, err, cause.CityChanged)
}

func TestACopyThatTheGameCantLoadStaysAside(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	addAndInstall(t, host, fixtures.PackOptions{City: "Oslo"})
	host.Write("game/LifePlay/Mods/lpm_city_oslo/Content/Paks/Windows/lpm_city_oslo-Windows.utoc", "")
	addAndInstall(t, host, fixtures.PackOptions{City: "Oslo", Version: "1.0.2"})
	in := open(t, host.Options())
	_, err := in.Rollback(t.Context(), city(t, in, "Oslo"), "")
	expectKind(t, err, cause.DamagedBackup)
}
