package installer_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testshop"
)

func open(t *testing.T, opts installer.Options) *installer.Installer {
	t.Helper()
	in, err := installer.Open(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func city(t *testing.T, in *installer.Installer, name string) installer.City {
	t.Helper()
	c, err := in.City(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func install(t *testing.T, opts installer.Options, name string) (installer.Result, error) {
	t.Helper()
	in := open(t, opts)
	return in.Install(t.Context(), city(t, in, name), installer.GetOptions{})
}

func TestStates(t *testing.T) {
	shop := testshop.New(t, t.TempDir())
	for _, name := range []string{"Oslo", "Rome", "Dropped"} {
		shop.Add(fixtures.PackOptions{City: name})
		if _, err := install(t, shop.Options(), name); err != nil {
			t.Fatal(err)
		}
	}
	shop.Index.Entries = shop.Index.Entries[:2]
	shop.Add(fixtures.PackOptions{City: "Rome", Version: "1.0.2"})
	shop.Add(fixtures.PackOptions{City: "Zagreb"}, testshop.PageOnly)
	shop.Add(fixtures.PackOptions{City: "Évora"}, func(e *installer.Entry) { e.GameMin, e.GameMax = "2026.11", "2026.11.0" })
	shop.Add(fixtures.PackOptions{City: "Past"}, func(e *installer.Entry) { e.GameMax = "2026.10.99" })
	shop.Add(fixtures.PackOptions{City: "Broken"}, func(e *installer.Entry) { e.SHA256 = "?" })
	shop.Add(fixtures.PackOptions{City: "centrallondon"})
	future := shop.Add(fixtures.PackOptions{City: "Future", GameVersion: "2026.12"})
	future.City, future.Version = "zagreb", "3"
	shop.Index.Entries = append(shop.Index.Entries, future)
	shop.Publish()
	shop.Write("game/LifePlay/Mods/lpm_city_paris/lpm_city_paris.uplugin", `{"VersionName": "1.5.1"}`)
	shop.Write("game/LifePlay/Mods/lpm_hair/lpm_hair.uplugin", `{}`)

	opts := shop.Options()
	opts.GameVersion = "2026.11"
	in := open(t, opts)
	var got []string
	for _, c := range in.Cities() {
		got = append(got, fmt.Sprintf("%s|%s|%s|%.14s", c.Name, c.State, c.InstalledVersion, c.Reason))
	}
	want := []string{
		"CentralLondon|base||it comes with ",
		"Dropped|installed|1.0.1|it is not in t", "Oslo|installed|1.0.1|", "paris|installed|1.5.1|it is not in t",
		"Rome|update available|1.0.1|",
		"Évora|downloadable||", "Zagreb|downloadable||",
		"Broken|unavailable||faulty entry i", "Future|unavailable||needs LifePlay", "Past|unavailable||is for LifePla",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	for typed, want := range map[string]string{"ÉVORA": "Évora", "evora": "Évora", "LPM_CITY_OSLO": "Oslo"} {
		if got := city(t, in, typed).Name; got != want {
			t.Errorf("%s found %s", typed, got)
		}
	}
	before := len(shop.Requests())
	for _, c := range []installer.City{city(t, in, "Past"), city(t, in, "CentralLondon"), {Name: "Made up", Pack: ".."}} {
		if _, err := in.Install(t.Context(), c, installer.GetOptions{}); err == nil || len(shop.Requests()) > before {
			t.Errorf("%s: %v", c.Name, err)
		}
	}
}

func TestInstallInAnAwkwardFolder(t *testing.T) {
	shop := testshop.New(t, filepath.Join(t.TempDir(), "Jeux vidéo [2026]", strings.Repeat("long ", 30)+"x", strings.Repeat("é", 100)))
	e := shop.Add(fixtures.PackOptions{City: "Oslo"})
	opts := shop.Options()
	opts.Game += string(filepath.Separator)
	result, err := install(t, opts, "oslo")
	if err != nil || result.Message != "Installed. Restart the game to play Oslo." || result.Zip != shop.Path("saved", "Downloads", e.Zip) {
		t.Fatalf("%+v, %v", result, err)
	}
	if safefile.Exists(shop.Path("game", "README.txt")) {
		t.Error("README.txt was installed")
	}
	if log, _ := os.ReadFile(shop.Path("saved/Logs/CityMaps.log")); !strings.HasSuffix(string(log), "\n[LPCity] INSTALL Oslo : 6 fichiers poses (Modules puis Mods)\n") {
		t.Errorf("logged %s", log)
	}

	if err := os.Remove(result.Zip); err != nil {
		t.Fatal(err)
	}
	if again, err := install(t, opts, "Oslo"); err != nil || again.Changed || len(shop.Requests()) != 1 {
		t.Errorf("an intact install needs no download: %+v, %v", again, err)
	}
}

func TestTheModGuardRefusesBeforeAnythingIsWritten(t *testing.T) {
	shop := testshop.New(t, t.TempDir())
	opts := shop.Options()
	opts.GameVersion = "2026.10.2.2a"
	for want, pack := range map[string]fixtures.PackOptions{
		"would crash the game": {City: "A", EngineVersion: "5.7.4"},
		"update the game":      {City: "B", GameVersion: "2026.10.2.2b"},
		"is outside":           {City: "C", Extra: map[string]string{"LifePlay/Binaries/Win64/x.dll": ""}},
	} {
		shop.Add(pack, func(e *installer.Entry) { e.GameMin = "" })
		_, err := install(t, opts, pack.City)
		if err == nil || !strings.HasPrefix(err.Error(), "Install failed: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	log, _ := os.ReadFile(shop.Path("saved/Logs/CityMaps.log"))
	if safefile.Exists(shop.Path("game/LifePlay/Mods")) || strings.Count(string(log), ", retour arriere ok\n") != 3 {
		t.Errorf("something was written, or not logged:\n%s", log)
	}
}

func TestTheBrowserIsOfferedThePageOrElseTheFirstAddress(t *testing.T) {
	shop := testshop.New(t, t.TempDir())
	wrongHash := func(e *installer.Entry) { e.SHA256 = strings.Repeat("0", 64) }
	a := shop.Add(fixtures.PackOptions{City: "A"}, wrongHash)
	b := shop.Add(fixtures.PackOptions{City: "B"}, wrongHash, func(e *installer.Entry) { e.Page = "https://pages.test/b" })
	c := shop.Add(fixtures.PackOptions{City: "C"}, testshop.PageOnly)
	for name, link := range map[string]string{"A": a.URLs[0], "B": b.Page, "C": c.Page} {
		_, err := install(t, shop.Options(), name)
		fallback, ok := errors.AsType[*installer.BrowserError](err)
		if !ok || fallback.Link != link || errors.Is(err, installer.ErrMismatch) == (name == "C") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	in := open(t, shop.Options())
	if result, err := in.Install(t.Context(), city(t, in, "C"), installer.GetOptions{WatchDir: shop.Path("packs")}); err != nil || !result.Changed {
		t.Errorf("from the watched folder: %+v, %v", result, err)
	}
	if want := []installer.Folder{{shop.Path("saved", "Downloads", "_rejet"), a.Size + b.Size}}; !slices.Equal(in.SetAside(), want) {
		t.Errorf("set aside %v, want %v", in.SetAside(), want)
	}
}

func TestLicenceFiles(t *testing.T) {
	shop := testshop.New(t, t.TempDir())
	shop.Write("game/LifePlay/Content/both.txt", "\xff\xfeg\x00\xe9\x00")
	shop.Write("both.txt", "index")
	shop.Write("game/LifePlay/secret.txt", "secret")
	_ = os.Symlink(shop.Path("game/LifePlay/secret.txt"), shop.Path("game/LifePlay/Content/link.txt"))
	want := map[string]string{`Data\Licenses\osm.txt`: testshop.LicenceText, "./both.txt": "gé"}
	for _, file := range []string{"missing.txt", "../secret.txt", "link.txt", shop.Path("both.txt"), "/both.txt", "Data"} {
		want[file] = "Licence text not found: " + file
	}
	shop.Add(fixtures.PackOptions{City: "Oslo"}, func(e *installer.Entry) {
		e.Licences = []string{"undefined", "OSM"}
		for file := range want {
			shop.Index.Licences[file], e.Licences = installer.Licence{File: file}, append(e.Licences, file)
		}
	})
	want["undefined (a licence that the index doesn't define)"] = "Licence text not found: undefined"
	want[testshop.LicenceTitle] = testshop.LicenceText
	online := shop.Options()
	online.Index = shop.Server.URL + "/" + installer.IndexName
	shop.Serve(func(w http.ResponseWriter, r *http.Request) {
		if data, err := os.ReadFile(shop.Path(r.URL.Path)); err == nil {
			_, _ = w.Write(data)
		} else {
			http.NotFound(w, r)
		}
	})
	for _, opts := range []installer.Options{shop.Options(), online} {
		in := open(t, opts)
		texts := in.Licences(t.Context(), city(t, in, "Oslo"))
		for _, l := range texts {
			if l.Text != want[l.Title] || l.Found == strings.Contains(l.Text, "not found") || len(texts) != len(want) {
				t.Errorf("%s: %+v", opts.Index, l)
			}
		}
	}
}
