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
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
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
	host := testhost.New(t, t.TempDir())
	for _, name := range []string{"Oslo", "Rome", "Dropped"} {
		host.Add(fixtures.PackOptions{City: name})
		if _, err := install(t, host.Options(), name); err != nil {
			t.Fatal(err)
		}
	}
	host.Index.Entries = host.Index.Entries[:2]
	host.Add(fixtures.PackOptions{City: "Rome", Version: "1.0.2"})
	host.Add(fixtures.PackOptions{City: "Zagreb"}, testhost.PageOnly)
	host.Add(fixtures.PackOptions{City: "Évora"}, func(e *installer.Entry) { e.GameMin, e.GameMax = "2026.11", "2026.11.0" })
	host.Add(fixtures.PackOptions{City: "Past"}, func(e *installer.Entry) { e.GameMax = "2026.10.99" })
	host.Add(fixtures.PackOptions{City: "Broken"}, func(e *installer.Entry) { e.SHA256 = "?" })
	host.Add(fixtures.PackOptions{City: "centrallondon"})
	future := host.Add(fixtures.PackOptions{City: "Future", GameVersion: "2026.12"})
	future.City, future.Version = "zagreb", "3"
	host.Index.Entries = append(host.Index.Entries, future)
	host.Publish()
	host.Write("game/LifePlay/Mods/lpm_city_paris/lpm_city_paris.uplugin", `{"VersionName": "1.5.1"}`)
	host.Write("game/LifePlay/Mods/lpm_hair/lpm_hair.uplugin", `{}`)

	opts := host.Options()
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
	before := len(host.Requests())
	for _, c := range []installer.City{city(t, in, "Past"), city(t, in, "CentralLondon"), {Name: "Made up", Pack: ".."}} {
		if _, err := in.Install(t.Context(), c, installer.GetOptions{}); err == nil || len(host.Requests()) > before {
			t.Errorf("%s: %v", c.Name, err)
		}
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
	if log, _ := os.ReadFile(host.Path("saved/Logs/CityMaps.log")); !strings.HasSuffix(string(log), "\n[LPCity] INSTALL Oslo : 6 fichiers poses (Modules puis Mods)\n") {
		t.Errorf("logged %s", log)
	}

	if err := os.Remove(result.Zip); err != nil {
		t.Fatal(err)
	}
	if again, err := install(t, opts, "Oslo"); err != nil || again.Changed || len(host.Requests()) != 1 {
		t.Errorf("an intact install needs no download: %+v, %v", again, err)
	}
}

func TestTheModGuardRefusesBeforeAnythingIsWritten(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	opts := host.Options()
	opts.GameVersion = "2026.10.2.2a"
	for want, pack := range map[string]fixtures.PackOptions{
		"would crash the game": {City: "A", EngineVersion: "5.7.4"},
		"update the game":      {City: "B", GameVersion: "2026.10.2.2b"},
		"is outside":           {City: "C", Extra: map[string]string{"LifePlay/Binaries/Win64/x.dll": ""}},
	} {
		host.Add(pack, func(e *installer.Entry) { e.GameMin = "" })
		_, err := install(t, opts, pack.City)
		if err == nil || !strings.HasPrefix(err.Error(), "Install failed: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	log, _ := os.ReadFile(host.Path("saved/Logs/CityMaps.log"))
	if safefile.Exists(host.Path("game/LifePlay/Mods")) || strings.Count(string(log), ", retour arriere ok\n") != 3 {
		t.Errorf("something was written, or not logged:\n%s", log)
	}
}

func TestTheBrowserIsOfferedThePageOrElseTheFirstAddress(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	wrongHash := func(e *installer.Entry) { e.SHA256 = strings.Repeat("0", 64) }
	a := host.Add(fixtures.PackOptions{City: "A"}, wrongHash)
	b := host.Add(fixtures.PackOptions{City: "B"}, wrongHash, func(e *installer.Entry) { e.Page = "https://pages.test/b" })
	c := host.Add(fixtures.PackOptions{City: "C"}, testhost.PageOnly)
	for name, link := range map[string]string{"A": a.URLs[0], "B": b.Page, "C": c.Page} {
		_, err := install(t, host.Options(), name)
		fallback, ok := errors.AsType[*installer.BrowserError](err)
		if !ok || fallback.Link != link || errors.Is(err, installer.ErrMismatch) == (name == "C") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	in := open(t, host.Options())
	if result, err := in.Install(t.Context(), city(t, in, "C"), installer.GetOptions{WatchDir: host.Path("packs")}); err != nil || !result.Changed {
		t.Errorf("from the watched folder: %+v, %v", result, err)
	}
	if want := []installer.Folder{{host.Path("saved", "Downloads", "_rejet"), a.Size + b.Size}}; !slices.Equal(in.SetAside(), want) {
		t.Errorf("set aside %v, want %v", in.SetAside(), want)
	}
}

func TestLicenceFiles(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Write("game/LifePlay/Content/both.txt", "\xff\xfeg\x00\xe9\x00")
	host.Write("both.txt", "index")
	host.Write("game/LifePlay/secret.txt", "secret")
	_ = os.Symlink(host.Path("game/LifePlay/secret.txt"), host.Path("game/LifePlay/Content/link.txt"))
	want := map[string]string{`Data\Licenses\osm.txt`: testhost.LicenceText, "./both.txt": "gé"}
	for _, file := range []string{"missing.txt", "../secret.txt", "link.txt", host.Path("both.txt"), "/both.txt", "Data"} {
		want[file] = "Licence text not found: " + file
	}
	host.Add(fixtures.PackOptions{City: "Oslo"}, func(e *installer.Entry) {
		e.Licences = []string{"undefined", "OSM"}
		for file := range want {
			host.Index.Licences[file], e.Licences = installer.Licence{File: file}, append(e.Licences, file)
		}
	})
	want["undefined (a licence that the index doesn't define)"] = "Licence text not found: undefined"
	want[testhost.LicenceTitle] = testhost.LicenceText
	online := host.Options()
	online.Index = host.Server.URL + "/" + installer.IndexName
	host.Serve(func(w http.ResponseWriter, r *http.Request) {
		if data, err := os.ReadFile(host.Path(r.URL.Path)); err == nil {
			_, _ = w.Write(data)
		} else {
			http.NotFound(w, r)
		}
	})
	for _, opts := range []installer.Options{host.Options(), online} {
		in := open(t, opts)
		texts := in.Licences(t.Context(), city(t, in, "Oslo"))
		for _, l := range texts {
			if l.Text != want[l.Title] || l.Found == strings.Contains(l.Text, "not found") || len(texts) != len(want) {
				t.Errorf("%s: %+v", opts.Index, l)
			}
		}
	}
}
