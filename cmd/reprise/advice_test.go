package main

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

var (
	advisedCommand = regexp.MustCompile(`run: reprise (produce .*)$`)
	quotedWord     = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
)

// advised returns the arguments of the command that ends a hint, or nil.
func advised(hint string) (args []string) {
	match := advisedCommand.FindStringSubmatch(hint)
	if match == nil {
		return nil
	}
	for _, word := range quotedWord.FindAllString(match[1], -1) {
		args = append(args, strings.Trim(word, `"'`))
	}
	return args
}

// follow runs the command that ends a hint. It must clear the cities that it names, and make no other out of date.
func (w world) follow(hint string) {
	w.Helper()
	args := advised(hint)
	only := slices.Index(args, "--only")
	if only < 0 {
		w.Fatalf("%q advises no command for some cities", hint)
	}
	named, before := strings.Split(args[only+1], ","), w.status()
	w.run(0, args...)
	for city, now := range w.status() {
		spoiled := now.State == state.OutOfDate && before[city].State != state.OutOfDate
		if spoiled || slices.Contains(named, city) && !isSound(now.State) {
			w.Errorf("after %q, %s is %s: %s", args, city, now.State, now.Why)
		}
	}
}

// agreesWithDryRun checks that a dry run refuses just the cities that status calls out of date or failed.
// No failure of an earlier run may stand, since a run would try that city again.
func (w world) agreesWithDryRun(status map[string]cityStatusJSON) {
	w.Helper()
	var stderr strings.Builder
	cmd := w.command(plain("--dry-run", "--json")...)
	cmd.Stderr = &stderr
	out, exit := cmd.Output()
	var dryRun citiesJSON
	if err := json.Unmarshal(out, &dryRun); err != nil || (exit != nil) != (len(dryRun.Failures) > 0) {
		w.Fatalf("the dry run ended with %v:\n%s%s", exit, out, &stderr)
	}
	causes := map[string]string{}
	for _, f := range dryRun.Failures {
		causes[f.Name] = f.Cause
	}
	for city, c := range status {
		// status converts nothing, so it can't compare the recipe or the base of a city that has no conversion.
		unknown := c.State == state.NotStarted && strings.Contains(causes[city], "out of date")
		// Until a run has failed it, a city keeps its state, and its reasons say what is in the way.
		foreseen := causes[city] != "" && strings.Contains(c.Why, causes[city])
		if isRefused(c.State) != (causes[city] != "") && !unknown && !foreseen {
			w.Errorf("%s is %s in status (%s), and the dry run's failure is %q", city, c.State, c.Why, causes[city])
		}
	}
}

func TestTheAdviceNeverGoesRoundInCircles(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Hong Kong": "1.0.1", "Pau": "1.0.1"})
	w.run(0, night("--only", "Hong Kong", "--collection", "One")...)
	w.run(0, night("--only", "Pau", "--collection", "Two")...)
	w.is("Hong Kong", state.OutOfDate, "Two")
	w.follow(w.folderStatus().Next)
	for _, city := range []string{"Hong Kong", "Pau"} {
		testkit.Has(t, w.member(city, "ODbL.txt"), ", Two")
	}
}

func TestTheAdviceCarriesOnlyWhatTheFolderDoesNotRemember(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0"})
	w.run(0, night("--classic-line", "In 3D.", "--game-max", "2028.1")...)
	w.city("Oslo.zip", "Oslo", 50)
	w.city("Pau.zip", "Pau", 50)
	status := w.folderStatus()
	testkit.Has(t, status.Next, `--only "Oslo,Pau" --redo`)
	for _, hint := range []string{status.Next, byCity(status)["Pau"].Next} {
		testkit.Has(t, hint, "produce maps", "-o night", "--engine engine", "--engine-arg "+script, "--base-url", "--game-max 2028.1")
		lacks(t, hint, "--packs", "--sources", "--odbl-template", "--new", "--game-version", "--classic-line", "--same-links")
	}
	w.follow(status.Next)
	testkit.Has(t, w.member("Pau", "CREDITS.txt"), "In 3D.")
	testkit.Has(t, w.member("Pau", "ODbL.txt"), "2018-08-31")
}

func TestStatusJudgesAPlanByTheSettingsAsTheyAreNow(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Riga": ""})
	const settings = "inputs = ['maps']\noutput = 'night'\npacks = ['old']\n"
	w.write("reprise.toml", settings)
	w.run(1, "produce")
	testkit.Has(t, w.folderStatus().Next, "--new")

	w.write("reprise.toml", settings+"new = true\n")
	w.is("Riga", state.Failed)
	lacks(t, w.run(0, "status"), "--new")
	testkit.Has(t, w.folderStatus().Next, "--engine")

	w.write("reprise.toml", settings+"new = true\nengine = 'engine'\n")
	if riga := w.status()["Riga"]; isRefused(riga.State) {
		t.Errorf("Riga is %s: %s", riga.State, riga.Why)
	}
	w.agreesWithDryRun(w.status())
	w.run(0, "produce")
}
