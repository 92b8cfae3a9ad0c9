package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

func entry(city, version, game string) Entry {
	id := "lpm_city_" + strings.ToLower(city)
	zip := fmt.Sprintf("%s-%s-for-LifePlay-%s.zip", id, version, game)
	return Entry{City: city, Pack: id, Version: version, GameMin: game, GameMax: DefaultGameMax(game), Zip: zip,
		Size: 1, SHA256: safefile.HashBytes([]byte(zip)), Links: []Link{{URL: "https://a.test/" + zip}}}
}

func TestOffer(t *testing.T) {
	for _, tc := range []struct {
		name, game, want string
		change           func(*Catalog)
	}{
		{"the newest that fits", "2027.2", "1.0.4", func(*Catalog) {}},
		{"an older build keeps its maps", "2026.10", "1.0.3", func(*Catalog) {}},
		{"no pack for a later game", "2028.1", "", func(*Catalog) {}},
		{"a withdrawn version", "2026.10", "1.0.2", func(c *Catalog) { c.SetWithdraw([]string{"lyon@1.0.3"}) }},
		{"a withdrawn city", "2026.10", "", func(c *Catalog) { c.SetWithdraw([]string{"Lyon"}) }},
		{"a faulty pack", "2026.10", "1.0.2", func(c *Catalog) { c.Entries[2].Fault = "cut" }},
		{"a dead link", "2026.10", "1.0.2", func(c *Catalog) { c.Entries[2].Links[0].Dead = "gone" }},
	} {
		c := &Catalog{Entries: []Entry{entry("Lyon", "1.0.4", "2027.1"), entry("Lyon", "1.0.2", "2026.9"), entry("Lyon", "1.0.3", "2026.9")}}
		tc.change(c)
		got := ""
		if e := Offer(c.ByCity()["lyon"], tc.game); e != nil {
			got = e.Version
		}
		if got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
}

func TestMergeIsAUnion(t *testing.T) {
	ours := &Catalog{Entries: []Entry{entry("Lyon", "1.0.2", "2026.9")}, Withdraw: []string{"Oslo"}}
	ours.AddLicence("old", Licence{Title: "Ours"})
	theirs := &Catalog{Entries: []Entry{entry("Lyon", "1.0.2", "2026.9"), entry("Oslo", "1.0.2", "2026.9")}}
	theirs.Entries[1].Licences = []string{theirs.AddLicence("old", Licence{Title: "Theirs"})}
	theirs.Entries[1].Terms = theirs.AddTerms("Be kind.")
	theirs.Entries[0].SetLink(Link{URL: ours.Entries[0].Links[0].URL, Dead: "gone"}, time.Now())
	theirs.Entries[0].SetLink(Link{URL: "https://b.test/lyon.zip"}, time.Now())
	stale := ours.Clone()

	ours.Merge(theirs)
	ours.Merge(stale)
	data, err := ours.Encode()
	if err != nil {
		t.Fatal(err)
	}
	c := parse(t, string(data))
	lyon, oslo := c.Entries[0], c.Entries[1]
	if len(c.Entries) != 2 || !slices.Equal(lyon.URLs(), []string{"https://b.test/lyon.zip"}) {
		t.Errorf("the later verdict on a link must win:\n%s", data)
	}
	if terms, _ := c.TermsOf(oslo); !oslo.Withdrawn || c.Licences[oslo.Licences[0]].Title != "Theirs" || terms != "Be kind." {
		t.Errorf("an added entry must keep its wording, and obey our withdrawals:\n%s", data)
	}
}

func TestFingerprint(t *testing.T) {
	root := t.TempDir()
	fingerprint := func(dir, file, content string) string {
		t.Helper()
		path := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		sum, err := Fingerprint(t.Context(), filepath.Join(root, dir))
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	if fingerprint("", "README.txt", "") != "" {
		t.Error("a folder without a game has a fingerprint")
	}
	fingerprint("", "LifePlay/Binaries/Win64/LifePlay-Win64-Shipping.exe", "a")
	first := fingerprint("", "LifePlay/Content/Paks/global.utoc", "a")
	if fingerprint("LifePlay", "LifePlay/Mods/x/Content/Paks/x.utoc", "a") != first {
		t.Error("a mod, or naming the inner folder, changed the fingerprint")
	}
	if fingerprint("", "LifePlay/Binaries/Win64/LifePlay-Win64-Shipping.exe", "b") == first {
		t.Error("a new executable kept the fingerprint")
	}
}

func TestTitle(t *testing.T) {
	for city, want := range map[string]string{
		"AllentownPA": "Allentown, PA", "BatonRougeLA": "Baton Rouge, LA", "LA": "Los Angeles", "NYC": "New York City",
		"WestNewYork": "West New York", "Pre-Saint-Gervais": "Pre-Saint-Gervais", "Bali": "Bali", "McAllen": "McAllen", "São Paulo": "São Paulo",
	} {
		if got := Title(city); got != want {
			t.Errorf("%s: got %q, want %q", city, got, want)
		}
	}
}

// A catalog's limits on bytes and on JSON values must leave room for as many real entries as it may have.
func TestACatalogHoldsItsStatedNumberOfEntries(t *testing.T) {
	if testing.Short() {
		t.Skip("it encodes 20 MB")
	}
	t.Parallel()
	hash, inputs := strings.Repeat("a", 64), map[string]string{}
	for _, name := range []string{"source", "cooked-from", "first-source", "earlier-pack", "cook", "collection-url", "classic-line"} {
		inputs[name] = hash
	}
	for _, name := range []string{"city", "zip", "collection", "date", "odbl-template", "game", "engine-version", "inherited-text", "licence-text", "recipe", "cook-version"} {
		inputs[name] = hash[:16]
	}
	const zip = "lpm_city_saltlake-1.0.2-pour-2026.10.2.2a.zip"
	e := Entry{
		City: "SaltLake", Pack: "lpm_city_saltlake", Version: "1.0.2", GameMin: "2026.10.2.2a", GameMax: "2026.12.99", Zip: zip, Size: 1 << 27, SHA256: hash,
		Licences: []string{"osm", "lifeplay_ancienne"}, Terms: hash[:12], Source: "SaltLake.zip, of the collection NEW Maps, added on 2020-01-01, SHA-256 " + hash, Inputs: inputs,
		Links: []Link{
			{URL: "https://forge.example/lifeplay/maps/releases/download/lpm_city_saltlake-1.0.2-aaaaaaaaaaaa/" + zip, Proof: ProofHash, Since: time.Unix(1, 0)},
			{URL: "https://mega.nz/file/" + hash[:52], Page: true, Proof: ProofKey, Since: time.Unix(1, 0)},
		},
	}
	if _, err := (&Catalog{Entries: slices.Repeat([]Entry{e}, 10_000)}).Encode(); err != nil {
		t.Error(err)
	}
}
