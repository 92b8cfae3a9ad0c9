package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// A world is a maintainer's folder: maps, earlier packs, lists, an engine's script, and the output "night".
type world struct {
	*testing.T
	dir string
	env []string // added to each command's environment
}

const script = "cook" + testengine.ScriptExt

// newWorld is writeWorld for a test of one rule. With -short, the model test stands for all of those.
func newWorld(t *testing.T, bases map[string]string) world {
	t.Helper()
	if testing.Short() {
		t.Skip("starts reprise many times")
	}
	return writeWorld(t, bases)
}

// writeWorld gives each city a base of that version, or none for "".
func writeWorld(t *testing.T, bases map[string]string) world {
	t.Helper()
	w := world{T: t, dir: t.TempDir()}
	testkit.OK(t, os.Mkdir(w.path("old"), 0o777))
	for city, version := range bases {
		w.city(city+".zip", city, 3)
		if version != "" {
			w.base(fixtures.PackOptions{City: city, Version: version})
		}
	}
	w.write("dates.csv", "zip;date\nOslo.zip;2018-08-31\nPau.zip;2018-08-31\nRiga.zip;2018-08-31\n")
	w.write("notice.tmpl", "{{.Credit}} {{.LicenceURI}}")
	w.write(script, "first")
	return w
}

func (w world) path(name string) string { return filepath.Join(w.dir, name) }

func (w world) read(name string) string { return testkit.Read(w, w.path(name)) }

func (w world) write(name, text string) { testkit.Write(w, w.path(name), text) }

func (w world) edit(name, old, replacement string) {
	w.Helper()
	testkit.Has(w, w.read(name), old)
	w.write(name, strings.Replace(w.read(name), old, replacement, 1))
}

func (w world) city(zip, name string, buildings int) {
	_ = os.Remove(w.path("maps/" + zip))
	testkit.OK(w, writeCity(w.path("maps/"+zip), name, buildings))
}

func (w world) base(pack fixtures.PackOptions) {
	_ = os.Remove(w.path("old/" + pack.ZipName()))
	testkit.OK(w, writePack(w.path("old"), pack))
}

// citingBase gives a city a 1.0.1 base that credits its zip as it is now, as real packs do.
func (w world) citingBase(city string) {
	w.base(fixtures.PackOptions{City: city, Credits: city + " city map for LifePlay\r\n" +
		"Source: " + city + ".zip, NEW Maps (2018-08-31), SHA-256 " + w.hash("maps/"+city+".zip") + "\r\n" +
		"Map data (c) OpenStreetMap contributors, ODbL 1.0\r\nFrom version 1.0.1: classic 3D buildings.\r\n"})
}

func (w world) hash(name string) string { return safefile.HashBytes([]byte(w.read(name))) }

func (w world) exists(name string) bool { return safefile.Exists(w.path(name)) }

func (w world) remove(names ...string) {
	w.Helper()
	for _, name := range names {
		if !w.exists(name) {
			w.Fatalf("there is no %s to remove", name)
		}
		testkit.OK(w, safefile.RemoveAll(w.path(name)))
	}
}

func packOf(city string) string { return packAt(city, "1.0.2") }

func packAt(city, version string) string {
	return "night/packs/" + fixtures.PackOptions{City: city, Version: version}.ZipName()
}

func workOf(city, name string) string { return "night/work/MAPDL1-" + city + "/" + name }

func recipeOf(city string) string { return workOf(city, "recette-1.0.2.json") }

// member returns the file whose name ends so in the pack that status gives for a city.
func (w world) member(city, suffix string) string {
	w.Helper()
	return w.memberOf("night/packs/"+w.status()[city].Pack, suffix)
}

func (w world) memberOf(pack, suffix string) string {
	w.Helper()
	for name, content := range testkit.Unzip(w, w.path(pack)) {
		if strings.HasSuffix(name, suffix) {
			return content
		}
	}
	w.Fatalf("%s has no %s", pack, suffix)
	return ""
}

var anyHash = regexp.MustCompile(`[0-9a-f]{64}`)

// hasOneSource checks that a pack's data, credits and cook name the city's zip as it is now, and no other.
// The stand-in engine writes its source's hash into the .pak.
func (w world) hasOneSource(city, pack string) {
	w.Helper()
	want := w.hash("maps/" + city + ".zip")
	testkit.Has(w, w.memberOf(pack, "ODbL.txt"), want)
	for _, name := range []string{"ODbL.txt", "CREDITS.txt", ".pak"} {
		for _, got := range anyHash.FindAllString(w.memberOf(pack, name), -1) {
			if got != want {
				w.Errorf("the %s of %s is from %.8s, and the map is %.8s", name, pack, got, want)
			}
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

// damage changes one byte in the middle of a file.
func (w world) damage(name string) {
	data := []byte(w.read(name))
	data[len(data)/2]++
	w.write(name, string(data))
}

func (w world) command(args ...string) *exec.Cmd {
	cmd := exec.Command("reprise", args...)
	cmd.Dir = w.dir
	cmd.Env = append(cmd.Environ(), w.env...)
	return cmd
}

// run returns all that reprise prints, which must end with that exit code.
func (w world) run(code int, args ...string) string {
	w.Helper()
	cmd := w.command(args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		w.Fatalf("%q ended with %v, want exit status %d:\n%s", args, err, code, out)
	}
	return string(out)
}

func night(more ...string) []string {
	return append([]string{
		"produce", "maps", "-o", "night", "--packs", "old", "--sources", "dates.csv", "--odbl-template", "notice.tmpl", "--new",
		"--game-version", "2026.10.2.2a", "--engine", "engine", "--engine-arg", script, "--base-url", "https://packs.example", "--same-links",
	}, more...)
}

// plain is night without the options that a folder remembers.
func plain(more ...string) []string {
	return append([]string{
		"produce", "maps", "-o", "night", "--engine", "engine", "--engine-arg", script, "--base-url", "https://packs.example", "--same-links",
	}, more...)
}

func (w world) engineCalls(city string) int {
	calls, _ := os.ReadFile(w.path(workOf(city, testengine.CallsFile)))
	return bytes.Count(calls, []byte("\n"))
}

// startUntilCook starts reprise, and returns once the engine is in a city's cuire. Removing the city's FaultFile lets it go on.
func (w world) startUntilCook(city string, args ...string) *exec.Cmd {
	w.Helper()
	w.write(workOf(city, testengine.FaultFile), "wait")
	cooking := w.engineCalls(city) + 2
	cmd := w.command(args...)
	testkit.OK(w, cmd.Start())
	w.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	for deadline := time.Now().Add(30 * time.Second); w.engineCalls(city) < cooking; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("%q didn't cook %s", args, city)
		}
	}
	return cmd
}

func (w world) folderStatus() (status statusJSON) {
	w.Helper()
	var stderr strings.Builder
	cmd := w.command("status", "night", "--json")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.Fatalf("status ended with %v:\n%s", err, &stderr)
	}
	testkit.OK(w, json.Unmarshal(out, &status))
	return status
}

func (w world) status() map[string]cityStatusJSON {
	w.Helper()
	return byCity(w.folderStatus())
}

func isSound(s state.State) bool { return s == state.Packed || s == state.Published }

func isRefused(s state.State) bool { return s == state.OutOfDate || s == state.Failed }

func byCity(status statusJSON) map[string]cityStatusJSON {
	cities := map[string]cityStatusJSON{}
	for _, c := range status.Cities {
		cities[c.City] = c
	}
	return cities
}

func (w world) is(city string, want state.State, why ...string) {
	w.Helper()
	got := w.status()[city]
	testkit.Has(w, got.Why, why...)
	if got.State != want {
		w.Errorf("%s is %q (%s), want %q", city, got.State, got.Why, want)
	}
}

// table returns the cells of PRODUCTION.csv by city and column.
func (w world) table() map[string]map[string]string {
	w.Helper()
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(w.read("night/PRODUCTION.csv"), "\ufeff")))
	reader.Comma = ';'
	lines, err := reader.ReadAll()
	testkit.OK(w, err)
	rows := map[string]map[string]string{}
	for _, line := range lines[1:] {
		rows[line[0]] = map[string]string{}
		for i, column := range lines[0] {
			rows[line[0]][column] = line[i]
		}
	}
	return rows
}

var card = regexp.MustCompile(`(?s)<article[^>]* data-state="([^"]*)".*?<h3[^>]*>(.*?)</h3>`)

var tag = regexp.MustCompile(`<[^>]*>`)

func (w world) reportStates() map[string]string {
	states := map[string]string{}
	for _, m := range card.FindAllStringSubmatch(w.read("night/report.html"), -1) {
		states[html.UnescapeString(tag.ReplaceAllString(m[2], ""))] = m[1]
	}
	return states
}

func (w world) entry(city string) installer.Entry {
	w.Helper()
	x, err := index.Read(w.path("night/" + installer.IndexName))
	testkit.OK(w, err)
	if i := slices.IndexFunc(x.Entries, func(e installer.Entry) bool { return e.City == city }); i >= 0 {
		return x.Entries[i]
	}
	return installer.Entry{}
}

// viewsAgree checks the table, the report and the index of a night that has just ended against status.
func (w world) viewsAgree(status map[string]cityStatusJSON) {
	w.Helper()
	table, report := w.table(), w.reportStates()
	for name, c := range status {
		row := table[name]
		if row == nil && (c.State == state.NotStarted || c.State == state.Base) {
			continue
		}
		if shown, ok := report[name]; row["status"] != string(c.State) || row["geojson_sha256"] != "" && (!ok || shown != string(c.State)) {
			w.Errorf("%s is %q in status, %q in the table and %q in the report", name, c.State, row["status"], shown)
		}
		if !isSound(c.State) {
			continue
		}
		if !w.exists("night/packs/" + c.Pack) {
			if c.State != state.Published || w.entry(name).Zip != c.Pack || row["published"] != "yes" {
				w.Errorf("%s is %s without its pack; the table has %v, and the index %q", name, c.State, row, w.entry(name).Zip)
			}
			continue
		}
		sum := safefile.HashBytes([]byte(w.read("night/packs/" + c.Pack)))
		if inIndex := w.entry(name).SHA256 == sum; row["pack_sha256"] != sum || inIndex != (c.State == state.Published) || inIndex != (row["published"] == "yes") {
			w.Errorf("%s is %s with %s; the table has %v, and the index %s", name, c.State, sum, row, w.entry(name).SHA256)
		}
	}
}

var keptFile = regexp.MustCompile(`(/ODbL/[^/]*|/conversion\.json|/recette-[^/]*|packs/lpm_[^/]*)$`)

// made returns a name for the hash of each pack, recipe and conversion below the output, set aside or not.
func (w world) made() map[string]string {
	files := map[string]string{}
	for name, content := range testkit.Tree(w, w.path("night")) {
		if keptFile.MatchString(name) && !strings.Contains(name, ".reprise-draft") {
			files[safefile.HashBytes([]byte(content))] = name
		}
	}
	return files
}

func (w world) lostNothingOf(before map[string]string) {
	w.Helper()
	after := w.made()
	for sum, name := range before {
		if after[sum] == "" {
			w.Errorf("%s is lost", name)
		}
	}
}

// fresh returns the pack that an empty folder makes of a city, with the script that cooked the
// one in the output, and with its recipe if that was edited.
func (w world) fresh(city string, edited bool, more ...string) string {
	w.Helper()
	fresh := "fresh"
	defer func() { testkit.OK(w, safefile.RemoveAll(w.path(fresh))) }()
	cookedBy := "first"
	for name, content := range testkit.Unzip(w, w.path(packOf(city))) {
		if text, _, ok := strings.Cut(content, testengine.ScriptEnd); ok && strings.HasSuffix(name, ".pak") {
			cookedBy = text
		}
	}
	w.write(fresh+"/"+script, cookedBy)
	args := night(append(more, "--only", city, "--redo")...)
	args[slices.Index(args, "night")], args[slices.Index(args, script)] = fresh, fresh+"/"+script
	inFresh := func(name string) string { return fresh + strings.TrimPrefix(name, "night") }
	if edited {
		w.run(0, append([]string{"convert", "maps", "-o", fresh + "/work", "--only", city, "--sources", "dates.csv", "--odbl-template", "notice.tmpl"}, more...)...)
		w.write(inFresh(recipeOf(city)), w.read(recipeOf(city)))
		args = []string{"pack", inFresh(recipeOf(city)), "-o", fresh + "/packs", "--packs", "old", "--engine", "engine", "--engine-arg", fresh + "/" + script}
	}
	w.run(0, args...)
	return w.read(inFresh(packOf(city)))
}

func (w world) wantCalls(city string, want int) {
	w.Helper()
	if got := w.engineCalls(city); got != want {
		w.Errorf("the engine ran %d times for %s, want %d", got, city, want)
	}
}

func (w world) wantFile(name, hash string) {
	w.Helper()
	if !w.exists(name) || w.hash(name) != hash {
		w.Errorf("%s is gone, or has changed", name)
	}
}
