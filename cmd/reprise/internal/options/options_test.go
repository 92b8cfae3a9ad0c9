package options

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func parsed(t *testing.T, line string) Values {
	t.Helper()
	v, flags := Values{}, pflag.NewFlagSet("", pflag.ContinueOnError)
	v.AddFlags(flags, OfProduce...)
	testkit.OK(t, flags.Parse(Split(line)))
	if flags.NArg() > 0 {
		v.Set(Inputs, flags.Args()...)
	}
	return v
}

func TestResolve(t *testing.T) {
	chosen, found := Role{Found: true, Chosen: true}, Role{Found: true}
	for name, c := range map[string]struct {
		was, given string
		role       Role
		want       string
	}{
		"what is given replaces":          {"--collection A --packs a --packs b", "--collection B --packs c", chosen, "--collection B --packs c"},
		"what is left out stays":          {"--sources d.csv --new --version 1.0.3", "--collection B", chosen, "--sources d.csv --new --version 1.0.3 --collection B"},
		"an empty value clears":           {"--sources d.csv --packs a --licence-text t", "--sources= --packs= --licence-text=", chosen, "--sources= --packs= --licence-text="},
		"provenance is for the folder":    {"old --collection A", "new --collection B --packs c", Role{}, "old --collection B --packs c"},
		"the rest is for the chosen":      {"old --version 1.0.3", "new --version 1.0.4 --new --licence-text t", found, "new --version 1.0.3"},
		"a list without its row":          {"--sources one.csv", "--sources two.csv", Role{Chosen: true, Unlisted: true}, "--sources one.csv"},
		"one run's options aren't kept":   {"", "-o night --only A --limit 1 --redo --same-links", chosen, ""},
		"its own engine is advised":       {"--engine a", "--engine b --game-max 2030", found, "--engine a --game-max 2030"},
		"a later version keeps wording":   {"--version 1.0.3 --licence-text t --bytes 1:2", "--version 1.0.4", chosen, "--version 1.0.4 --licence-text t"},
		"the same version keeps its size": {"--bytes 1:2", "--version 1.0.2", chosen, "--version 1.0.2 --bytes 1:2"},
		"an earlier one calls it off":     {"--version 1.0.3 --for-game 2027.1 --new", "--version 1.0.2 --licence-text t", chosen, "--version 1.0.2 --licence-text t --new"},
		"and so does none":                {"--version 1.0.3 --inherited-text t", "--version=", chosen, "--version="},
	} {
		was := parsed(t, c.was)
		if got := Resolve(was, parsed(t, c.given), c.role); !maps.EqualFunc(got, parsed(t, c.want), slices.Equal) {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
		if !maps.EqualFunc(was, parsed(t, c.was), slices.Equal) {
			t.Errorf("%s: the earlier options were changed", name)
		}
	}
}

func TestAFlagReplacesItsKeyAndTheOtherWayOfChoosing(t *testing.T) {
	got := Call{Flags: parsed(t, "--only A,B --only C --packs c --new=false"), Settings: parsed(t, "maps --lot l.txt --packs a --packs b --new")}.Given()
	if got.Has(Lot) || got.On(New) || strings.Join(slices.Concat(got.List(Inputs), got.List(Only), got.List(Packs)), " ") != "maps A B C c" {
		t.Errorf("got %v", got)
	}
}

func TestACommandLeavesOutWhatTheSettingsGive(t *testing.T) {
	values := parsed(t, `"NEW Maps" -o night --engine pwsh --engine-arg -File --engine-arg '$it''s' --links=`)
	want := `reprise produce "NEW Maps" --engine-arg -File --engine-arg '$it''s'`
	if got := Command("produce", values, parsed(t, "other -o ./night/ --engine pwsh")); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAQuotedArgumentStaysText(t *testing.T) {
	for word, want := range map[string]string{
		`D:\Łódź`: `D:\Łódź`, "NEW Maps": `"NEW Maps"`, "Oslo,Pau": `"Oslo,Pau"`, "": `""`, "$(x)'s": `'$(x)''s'`, "a’`b": "'a’’`b'",
	} {
		if got := Quote(word); got != want {
			t.Errorf("Quote(%q) = %s, want %s", word, got, want)
		}
	}
}

func TestATimeOfDayIsTheNextOne(t *testing.T) {
	now := time.Date(2026, 12, 25, 22, 0, 0, 0, time.UTC)
	for text, want := range map[string]time.Duration{"07:00": 9 * time.Hour, "7h30": 570 * time.Minute, "23:15": 75 * time.Minute, "7 am": 0} {
		if got, err := nextTime(text, now); want != 0 && got.Sub(now) != want || (want == 0) != (err != nil) {
			t.Errorf("%s gives %v, %v", text, got, err)
		}
	}
}
