package catalog

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// frozenIndex must never be edited: every later version has to read it whole.
func frozenIndex(t testing.TB) string {
	data, err := os.ReadFile("testdata/index-format1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t *testing.T, text string) *Catalog {
	t.Helper()
	c, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func encodeIndex(t *testing.T, c *Catalog) string {
	t.Helper()
	data, err := c.EncodeIndex()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAnIndexSurvivesTheCatalog(t *testing.T) {
	stored, err := parse(t, frozenIndex(t)).Encode()
	if err != nil {
		t.Fatal(err)
	}
	want := strings.NewReplacer(
		`"lien": "https://mega.nz/file/example#key",`, `"lien": "https://mega.nz/file/example#key",`+"\n      "+`"page": "https://mega.nz/file/example#key",`,
		`"page": "https://a.test/sp",`, `"lien": "https://a.test/sp",`+"\n      "+`"page": "https://a.test/sp",`).Replace(frozenIndex(t))
	if got := encodeIndex(t, parse(t, string(stored))); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestIndexAsPeopleSaveIt(t *testing.T) {
	clean := frozenIndex(t)
	in := func(e encoding.Encoding) string {
		text, _ := e.NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		return text
	}
	sub := func(pattern, with string) string {
		changed := regexp.MustCompile(pattern).ReplaceAllString(clean, with)
		if changed == clean {
			t.Fatalf("%s matches nothing", pattern)
		}
		return changed
	}
	want := encodeIndex(t, parse(t, clean))
	for name, text := range map[string]string{
		"BOM":                 in(unicode.UTF8BOM),
		"UTF-16":              in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"an upper-case hash":  sub(`a{64}`, strings.Repeat("A", 64)),
		"keys in other cases": strings.NewReplacer(`"villes"`, `"Villes"`, `"sha256"`, `"SHA256"`, `"titre"`, `"Titre"`).Replace(clean),
		"a list of one, bare": sub(`\[\s*"osm"\s*\]`, `"osm"`),
		"lists as one text":   sub(`\[\s*"(osm|https://a[^"]*)",\s*"([^"]*)"\s*\]`, `"$1 $2"`),
		"a wrapped list":      sub(`(\[\s*"Central[^\]]*\])`, `{"value": $1, "Count": 2}`),
		"numbers as text":     sub(`: (1|130000000),`, `: "$1",`),
		"a size as a float":   sub(`130000000`, `1.3E8`),
		"trailing commas":     sub(`"(\s*\])`, `",$1`),
		"nulls and spaces":    sub(`"ville": "Paris"`, `"urls": null, "ville": " Paris "`),
		"empty entries":       sub(`"villes": \[`, `"villes": [null, {},`),
	} {
		c := parse(t, text)
		if got := encodeIndex(t, c); got != want {
			t.Errorf("%s became\n%s", name, got)
		}
		for _, e := range c.Entries {
			if err := e.Check(); err != nil {
				t.Errorf("%s: %s: %v", name, e.City, err)
			}
		}
	}
}

func TestAFaultyEntrySpoilsNoOther(t *testing.T) {
	for from, to := range map[string]string{
		"130000000":                    `"lots"`,
		`"pack": "lpm_city_sao_paulo"`: `"pack": "../x"`,
		`"lpm_city_sao_paulo-1.0.2-`:   `"../`,
		`"jeu_max": "2026.12.99"`:      `"jeu_max": "soon"`,
	} {
		c := parse(t, strings.Replace(frozenIndex(t), from, to, 1))
		if c.Entries[0].Check() != nil || c.Entries[1].Check() == nil {
			t.Errorf("with %s: got %v and %v", to, c.Entries[0].Check(), c.Entries[1].Check())
		}
	}
}

func TestWhatIsNoListOfCities(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "villes": 7}`:             "get a newer version",
		"{\n\"villes\": [}":                      "line 2",
		"<html>":                                 "line 1",
		`{"format": 1}`:                          `"villes"`,
		`{"villes": ["@{ville=A}"]}`:             "-Depth",
		`{"villes": [], "licences": {"a": "b"}}`: `"licences" is not`,
		`{"villes": [` + strings.Repeat(`{"ville":"a"},`, maxEntries+1) + `]}`:  "over the limit",
		`{"villes": {"ville": "` + strings.Repeat("é", maxNameLength+1) + `"}}`: "over the limit",
		strings.Repeat(" ", MaxSize+1):                                          "over the limit",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(frozenIndex(f)))
	f.Add([]byte(`{"format": 1, "packs": [{"city": "A", "links": [{"url": "https://a.test"}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Parse(data)
		if err != nil {
			return
		}
		if stored, err := c.Encode(); err == nil && len(parse(t, string(stored)).Entries) != len(c.Entries) {
			t.Errorf("entries were lost in\n%s", stored)
		}
	})
}
