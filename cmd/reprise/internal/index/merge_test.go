package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// indexOf reads entries such as "oslo 1.0.2 aa link1 link2, rome 1.0.1 bb link3".
func indexOf(entries string) *installer.Index {
	x := emptyIndex()
	for entry := range strings.SplitSeq(entries, ",") {
		if f := strings.Fields(entry); len(f) > 0 {
			x.Entries = append(x.Entries, installer.Entry{City: f[0], Pack: "lpm_city_" + f[0], Version: f[1], SHA256: f[2], URLs: f[3:]})
		}
	}
	return x
}

func entriesOf(x *installer.Index) string {
	var entries []string
	for _, e := range x.Entries {
		entries = append(entries, strings.Join(append([]string{e.City, e.Version, e.SHA256}, e.URLs...), " "))
	}
	slices.Sort(entries)
	return strings.Join(entries, ", ")
}

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct{ base, local, hosted, want string }{
		"each adds a city":       {"", "oslo 1 aa a", "rome 1 bb b", "oslo 1 aa a, rome 1 bb b"},
		"the local one is lost":  {"oslo 1 aa a", "", "oslo 1 aa a", "oslo 1 aa a"},
		"a link corrected here":  {"oslo 1 aa a", "oslo 1 aa b", "oslo 1 aa a", "oslo 1 aa b"},
		"a link corrected there": {"oslo 1 aa a", "oslo 1 aa a", "oslo 1 aa b", "oslo 1 aa b"},
		"both change its links":  {"oslo 1 aa a", "oslo 1 aa a b", "oslo 1 aa c", "oslo 1 aa c b"},
		"remade here":            {"oslo 1 aa a", "oslo 1 bb b", "oslo 1 aa a", "oslo 1 bb b"},
		"remade there":           {"oslo 1 aa a", "oslo 1 aa a", "oslo 1 bb b", "oslo 1 bb b"},
		"made on both sides":     {"", "oslo 1 aa a", "oslo 1 bb b", "oslo 1 bb b"},
		"a later version here":   {"oslo 1 aa a", "oslo 3 cc c", "oslo 2 bb b", "oslo 3 cc c"},
		"an old copy here":       {"oslo 2 bb b", "oslo 1 aa a", "oslo 2 bb b", "oslo 2 bb b"},
	} {
		if got := entriesOf(merge(indexOf(c.base), indexOf(c.local), indexOf(c.hosted))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestMergeKeepsEachWordingAndUnknownKey(t *testing.T) {
	parse := func(city, wording, more string) *installer.Index {
		x, err := installer.ParseIndex(fmt.Appendf(nil, `{%s "base": ["CentralLondon"], "licences": {"lifeplay_ancienne": {"titre": %q}},
			"villes": [{"ville": %[3]q, "pack": "lpm_city_%[3]s", "licences": ["lifeplay_ancienne"], "note": "of %[3]s"}]}`, more, wording, city))
		testkit.OK(t, err)
		return x
	}
	merged := merge(emptyIndex(), parse("oslo", "New words", ""), parse("rome", "Old words", `"motd": "hello",`))
	entries := byPack(merged.Entries)
	title := func(city string) string { return merged.Licences[entries[city].Licences[0]].Title }
	if title("oslo") != "New words" || title("rome") != "Old words" {
		t.Errorf("got %q and %q", title("oslo"), title("rome"))
	}
	testkit.Has(t, encoded(*merged), `"motd": "hello"`, "of oslo", "of rome")
}
