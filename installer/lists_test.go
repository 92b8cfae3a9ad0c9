package installer_test

import (
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// asPlayer finds its lists as a player's citymaps does.
func asPlayer(host *testhost.Host) installer.Options {
	opts := host.Options()
	opts.Index = ""
	return opts
}

func copyIndexTo(t *testing.T, host *testhost.Host, dir string) string {
	return testkit.Write(t, host.Path(dir, catalog.IndexName), testkit.Read(t, host.Path(catalog.IndexName)))
}

// offersAfterAsking starts as citymaps does, and returns what can be downloaded.
func offersAfterAsking(t *testing.T, host *testhost.Host) string {
	in := open(t, asPlayer(host))
	in.AskHosts(t.Context())
	var offers []string
	for _, c := range in.Cities() {
		if c.Reason == "" {
			offers = append(offers, c.Name+"@"+c.Version)
		}
	}
	return strings.Join(offers, " ")
}

func botWall(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, "<!doctype html><title>Making sure you're not a bot</title>")
}

func TestEachCityGetsItsNewestEntryOfAllLists(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "HongKong"})
	host.Add(fixtures.PackOptions{City: "Rome", Version: "1.0.3"})
	oslo := host.Add(fixtures.PackOptions{City: "Oslo"}, testhost.OnMega)
	games := copyIndexTo(t, host, "game/LifePlay/Content/Data")
	oslo.Links = []catalog.Link{{URL: "https://newer.test/", Page: true}}
	host.ListOnly(oslo)
	host.Add(fixtures.PackOptions{City: "Hong Kong", ID: "lpm_city_hongkong", Version: "1.0.2"})
	host.Add(fixtures.PackOptions{City: "Rome", Version: "1.0.2"})
	players := copyIndexTo(t, host, "game")

	opts := asPlayer(host)
	opts.ExtraIndex = host.Path("gone.json")
	in := open(t, opts)
	var got []string
	for _, c := range in.Cities()[1:] {
		got = append(got, c.Name+" "+c.Version+" "+c.Page)
	}
	if want := []string{"Hong Kong 1.0.2 ", "Oslo 1.0.1 https://newer.test/", "Rome 1.0.3 "}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if !slices.Equal(in.Lists(), []string{players, games}) {
		t.Errorf("read %q", in.Lists())
	}
	testkit.Has(t, warningsOf(in.Warnings()), "One list of cities can't be read", "gone.json")
}

func TestAWithdrawalHoldsAgainstEveryList(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Agen"})
	host.Add(fixtures.PackOptions{City: "Lyon"})
	host.Add(fixtures.PackOptions{City: "Lyon", Version: "1.0.2"})
	copyIndexTo(t, host, "game/LifePlay/Config")
	host.Bundle("game")
	expect := func(when, want string) {
		t.Helper()
		if got := offersAfterAsking(t, host); got != want {
			t.Errorf("%s: %s", when, got)
		}
	}
	expect("at first", "Agen@1.0.1 Lyon@1.0.2")
	host.Withdraw("Agen", "Lyon@1.0.2")
	expect("after the withdrawal", "Lyon@1.0.1")
	for name, failure := range map[string]http.HandlerFunc{
		"a bot wall": botWall,
		"no catalog": func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, catalog.FileName) {
				http.NotFound(w, r)
				return
			}
			http.ServeFile(w, r, host.Path(r.URL.Path))
		},
	} {
		host.Serve(failure)
		expect("with "+name, "Lyon@1.0.1")
	}

	// The player extracts another bundle, which knows of no withdrawal, while the host is down.
	host.Serve(botWall)
	host.Add(fixtures.PackOptions{City: "Pau"})
	host.Withdraw()
	host.Bundle("game")
	expect("with another bundle", "Lyon@1.0.1 Pau@1.0.1")
	host.Serve(nil)
	expect("once the host has lifted it", "Agen@1.0.1 Lyon@1.0.2 Pau@1.0.1")
}

func TestARepositoryAndABundleWithoutACatalog(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Agen"})
	host.Bundle("game")
	testkit.OK(t, os.Remove(host.Path("game", catalog.FileName)))
	host.ListOnly(host.Add(fixtures.PackOptions{City: "Oslo"}))
	testkit.OK(t, os.Remove(host.Path(catalog.FileName)))
	if got := offersAfterAsking(t, host); got != "Oslo@1.0.1" {
		t.Errorf("got %s", got)
	}

	// The repository gets its catalog, in which this game has an earlier pack.
	host.Add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2", GameVersion: "2027.1"})
	if got := offersAfterAsking(t, host); got != "Oslo@1.0.1" {
		t.Errorf("with a catalog: %s", got)
	}
}

func TestARepositoryWithoutACatalogWithdrawsAgainstTheGamesList(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Agen"})
	oslo := host.Add(fixtures.PackOptions{City: "Oslo"})
	copyIndexTo(t, host, "game/LifePlay/Config")
	host.Bundle("game")
	host.ListOnly(oslo)
	testkit.OK(t, os.Remove(host.Path(catalog.FileName)))
	host.Write("withdrawn.json", `{"format": 1, "cities": ["Agen"]}`)
	if got := offersAfterAsking(t, host); got != "Oslo@1.0.1" {
		t.Errorf("got %s", got)
	}
	host.Write("withdrawn.json", "{")
	if got := offersAfterAsking(t, host); got != "Oslo@1.0.1" {
		t.Errorf("with a damaged withdrawn.json: %s", got)
	}
}

func TestAPackThatIsWithdrawnWhileItDownloadsIsNotInstalled(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Oslo"})
	in := open(t, host.Options())
	withdraw := sync.OnceFunc(func() { host.Withdraw("Oslo") })
	_, err := in.Install(t.Context(), city(t, in, "Oslo"), installer.GetOptions{Progress: func(string, int64, int64) { withdraw() }})
	testkit.Says(t, err, "withdrawn")
	if city(t, in, "Oslo").IsInstalled() {
		t.Error("it was installed")
	}
}

func TestIndexMayNameEitherKindOfList(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Oslo"})
	for _, place := range []string{
		host.Dir, host.Path(catalog.FileName), host.Path(catalog.IndexName),
		host.Server.URL + "/" + catalog.FileName, host.Server.URL + "/" + catalog.IndexName,
	} {
		opts := host.Options()
		opts.Index = place
		in := open(t, opts)
		if c := city(t, in, "Oslo"); c.State != installer.StateDownloadable || len(in.Warnings()) > 0 {
			t.Errorf("%s: %+v, %v", place, c, in.Warnings())
		}
	}
	opts := host.Options()
	opts.Index = host.Server.URL + "/nowhere.json"
	testkit.Says(t, open(t, opts).CheckLists(), "nowhere.json", "404")
}
