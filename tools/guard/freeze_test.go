package guard

import (
	"bufio"
	"flag"
	"hash/crc32"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/frozen"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

var (
	freeze = flag.String("freeze", "", "freeze the release of this `commit`; -bin has its programs")
	source = flag.String("source", "", "the `folder` of that release's source, if its freeze.txtar calls in-source")
)

// TestFreeze runs a release's freeze.txtar with that release's programs, and keeps what they stored.
func TestFreeze(t *testing.T) {
	if *freeze == "" || *bin == "" {
		t.Skip("it runs only with -freeze and -bin")
	}
	r := frozen.Release(*freeze)
	testkit.Write(t, r.Path(t, "geojson.sha256"), realMapHashes(t, *bin))
	var forge *testforge.Forge
	commands := map[string]command{
		"town":      writeTown,
		"mega-link": printMegaLink,
		"replace":   replace,
		"window":    askWindow,
		// `forge` starts a forge that has an empty repository.
		"forge": func(ts *testscript.TestScript, _ []string) {
			forge = testforge.New(t)
			_, err := forge.NewRepository(frozen.RepositoryName)
			ts.Check(err)
			useForge(ts, frozen.NewProxy(t, forge.URL, forge.Client.Transport), forge.Token)
		},
		// `keep NAME...` freezes those files and folders, and the repository if there is one.
		"keep": func(ts *testscript.TestScript, names []string) {
			r.Freeze(t, ts.Getenv("WORK"), names...)
			if forge != nil {
				r.FreezeRepository(t, forge)
			}
		},
		// `in-source ARG...` runs the go command in the release's source, for what its programs can't be made to write.
		"in-source": func(ts *testscript.TestScript, args []string) {
			_, err := gobuild.Tree(*source).Run(t.Context(), []string{"WORK=" + ts.Getenv("WORK")}, "go", args...)
			ts.Check(err)
		},
	}
	runScripts(t, *bin, testscript.Params{Files: []string{r.Path(t, "freeze.txtar")}}, commands, func(dir string) {
		testkit.OK(t, fixtures.WriteGame(filepath.Join(dir, "game")))
	})
}

// writeTown is `town CITY [VERSION]`. It writes a tiny city's zip in maps, and its earlier pack of
// that version in old. Every town lies where Oslo does, so that a list of places can locate that one.
func writeTown(ts *testscript.TestScript, args []string) {
	city := args[0]
	town := fixtures.Town(fixtures.TownOptions{Seed: uint64(crc32.ChecksumIEEE([]byte(city))), Roads: 5, Buildings: 12, Parks: 1, Waters: 1})
	town.Roads[0].Name = `Rue de l&apos;Église &amp; "東京" <1>`
	ts.Check(os.MkdirAll(ts.MkAbs("maps"), 0o777))
	ts.Check(fixtures.WriteCityZip(ts.MkAbs("maps/"+city+".zip"), town.OnGrid(orb.Point{10.75, 59.9}), fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: city}}))
	if len(args) > 1 {
		pack := fixtures.PackOptions{City: city, Version: args[1], PayloadSize: 512, Container: &fixtures.ContainerOptions{}}
		ts.Check(os.MkdirAll(ts.MkAbs("old"), 0o777))
		ts.Check(fixtures.WritePack(ts.MkAbs("old/"+pack.ZipName()), pack))
	}
}

// printMegaLink is `mega-link FILE`. It prints the link that Mega would give that file.
func printMegaLink(ts *testscript.TestScript, args []string) {
	_, err := io.WriteString(ts.Stdout(), testmega.Link(args[0], []byte(ts.ReadFile(args[0])))+"\n")
	ts.Check(err)
}

// askWindow is `window ROUTE JSON FILE`, for what only the players' window stores. It opens the
// window, posts JSON to ROUTE as the page does, and closes the window once it has written FILE.
func askWindow(ts *testscript.TestScript, args []string) {
	window := exec.Command(filepath.Join(*bin, "citymaps"), "ui", "--no-browser")
	window.Dir = ts.Getenv("WORK")
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "HTTPS_PROXY", "SSL_CERT_FILE"} {
		window.Env = append(window.Env, name+"="+ts.Getenv(name))
	}
	out, err := window.StdoutPipe()
	ts.Check(err)
	ts.Check(window.Start())
	defer func() {
		_ = window.Process.Kill()
		_ = window.Wait()
	}()
	line, err := bufio.NewReader(out).ReadString('\n')
	ts.Check(err)
	address, err := url.Parse(strings.TrimSuffix(line, "/\n"))
	ts.Check(err)

	request, err := http.NewRequest(http.MethodPost, address.String()+args[0], strings.NewReader(args[1]))
	ts.Check(err)
	request.Header.Set("Origin", "http://"+address.Host)
	response, err := http.DefaultClient.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		answer, _ := io.ReadAll(response.Body)
		ts.Fatalf("%s answers %s: %s", args[0], response.Status, answer)
	}
	for range 100 {
		if _, err := os.Stat(ts.MkAbs(args[2])); err == nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	ts.Fatalf("the window did not write %s", args[2])
}

// replace is `replace FILE OLD NEW`. It keeps the file's time, as damage on a disk does.
func replace(ts *testscript.TestScript, args []string) {
	path, text := ts.MkAbs(args[0]), ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	info, err := os.Stat(path)
	ts.Check(err)
	ts.Check(os.WriteFile(path, []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
	ts.Check(os.Chtimes(path, time.Time{}, info.ModTime()))
}
