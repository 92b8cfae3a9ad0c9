package installer

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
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

func parse(t *testing.T, text string) *Index {
	t.Helper()
	x, err := ParseIndex([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func encode(t *testing.T, x *Index) string {
	t.Helper()
	data, err := x.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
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
	for name, text := range map[string]string{
		"as it is":            clean,
		"BOM":                 in(unicode.UTF8BOM),
		"UTF-16":              in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"Windows-1252":        in(charmap.Windows1252),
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
		x := parse(t, text)
		if got := encode(t, x); got != clean {
			t.Errorf("%s became\n%s", name, got)
		}
		for _, e := range x.Entries {
			if err := e.Check(); err != nil {
				t.Errorf("%s: %s: %v", name, e.City, err)
			}
		}
	}
	if x := parse(t, `{"villes": {"ville": "Alone", "urls": "https://a.test/x y.zip"}, "base": "Bath"}`); len(x.Entries) != 1 ||
		!slices.Equal(x.Entries[0].URLs, []string{"https://a.test/x y.zip"}) || !slices.Equal(x.Base, []string{"Bath"}) {
		t.Errorf("bare values: %+v", x)
	}
}

func TestChangingAnIndexKeepsTheRest(t *testing.T) {
	x := parse(t, strings.Replace(frozenIndex(t), "130000000", `"lots"`, 1))
	if paris := x.Entries[0]; paris.Page != "https://mega.nz/file/example#key" || len(paris.URLs) > 0 {
		t.Errorf("a Mega lien is a page: %+v", paris)
	}
	x.Entries[0].Page, x.Entries[0].URLs = "", []string{"https://c.test/paris.zip"}
	x.Entries[1].Version = "1.0.3"
	x.Entries = append(x.Entries, Entry{City: "athens"})
	got := encode(t, x)
	for _, want := range []string{`(?s)athens.*Paris.*c\.test.*São.*1\.0\.3`, `12345678901234567890`, `"spdx"`, `"genere"`, `"octets": "lots"`} {
		if !regexp.MustCompile(want).MatchString(got) || strings.Contains(got, "lien") {
			t.Errorf("want %s, and no lien, in\n%s", want, got)
		}
	}
	x.Entries[1].Size = 5
	if strings.Contains(encode(t, x), "lots") {
		t.Error("a corrected key is there twice")
	}
}

func TestWhatIsNoIndex(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "villes": 7}`:             "get a newer version",
		"{\n\"villes\": [}":                      "line 2",
		"<html>":                                 "line 1",
		"":                                       "not valid JSON",
		`[]`:                                     "not a JSON object",
		`{"format": 1}`:                          `no "villes"`,
		`{"villes": ["@{ville=A}"]}`:             "-Depth",
		`{"villes": [], "licences": {"a": "b"}}`: `"licences" is not`,
		`{"base": [` + strings.Repeat(`"a",`, 700_000):              "over the limit",
		`{"villes": [] /* no comments */}`:                          "not valid JSON",
		`{"villes": [1,,]}`:                                         "not valid JSON",
		`{"villes": [` + strings.Repeat("{},", maxEntries) + `{}]}`: "over the limit",
		strings.Repeat(" ", maxIndexSize+1):                         "over the limit",
	} {
		if _, err := ParseIndex([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	name := func(n int) string { return `"` + strings.Repeat("é", n) + `"` }
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n) + "]" }
	for _, tc := range []struct {
		limit int
		keys  func(n int) string
	}{
		{31, func(n int) string { return `"x": ` + strings.Repeat("[", n) + strings.Repeat("]", n) }},
		{maxBaseNames, func(n int) string { return `"base": ` + list(`"a"`, n) }},
		{maxLicences, func(n int) string {
			keys := make([]string, n)
			for i := range keys {
				keys[i] = fmt.Sprintf(`"%d": {}`, i)
			}
			return `"licences": {` + strings.Join(keys, ",") + "}"
		}},
		{maxEntryItems, func(n int) string { return `"villes": {"urls": ` + list(`"a"`, n) + "}" }},
		{maxEntryItems, func(n int) string { return `"villes": {"licences": "` + strings.Repeat("a ", n) + `"}` }},
		{maxNameLength, func(n int) string { return `"base": ` + name(n) }},
		{maxNameLength, func(n int) string { return name(n) + ": 1" }},
		{maxNameLength, func(n int) string { return `"licences": {` + name(n) + ": {}}" }},
		{maxNameLength, func(n int) string { return `"villes": {"ville": ` + name(n) + "}" }},
		{maxNameLength, func(n int) string { return `"villes": {"licences": ` + name(n) + "}" }},
		{maxNameLength, func(n int) string { return `"villes": {` + name(n) + ": 1}" }},
	} {
		encode(t, parse(t, `{"villes": [], `+tc.keys(tc.limit)+"}"))
		if _, err := ParseIndex([]byte(`{"villes": [], ` + tc.keys(tc.limit+1) + "}")); !strings.Contains(fmt.Sprint(err), "over the limit") {
			t.Errorf("%.60s: got %v", tc.keys(tc.limit+1), err)
		}
	}
	long := Entry{City: strings.Repeat("a", maxNameLength+1)}
	if _, err := (&Index{Entries: []Entry{long}}).Encode(); err == nil || !strings.Contains(fmt.Sprint(long.Check()), "over the limit") {
		t.Error("an index can be written that can't be read")
	}
}

func TestRewritingDoesNotMultiplyAnIndex(t *testing.T) {
	nested := strings.Repeat("[", 30) + strings.Repeat("0,", 5000) + "0" + strings.Repeat("]", 30)
	text := `{"villes":[],"x":` + nested + "}"
	if got := encode(t, parse(t, text)); len(got) > 2*len(text) || !strings.Contains(got, nested) {
		t.Errorf("%d bytes became %d: %.100s", len(text), len(got), got)
	}
}

func TestEntryCheck(t *testing.T) {
	for change, want := range map[string]string{
		`"lien": "https://a.test/x.zip", "urls": []`: "<nil>",
		`"urls": ["https://mega.nz/x"]`:              "<nil>",
		`"pack": "../x"`:                             "unsafe",
		`"pack": "_ancien"`:                          "unsafe",
		`"pack": "NUL"`:                              "unsafe",
		`"zip": "..\\x.zip"`:                         "unsafe",
		`"zip": "x.exe"`:                             "unsafe",
		`"sha256": "abc"`:                            "not a SHA-256",
		`"octets": -1`:                               "not a size",
		`"octets": 1e12`:                             "not a size",
		`"octets": 1.5`:                              "not a whole number",
		`"ville": ""`:                                "missing",
		`"version": "new"`:                           "not a version",
		`"jeu_max": "*"`:                             "not a version",
		`"urls": [{}]`:                               "not a list of texts",
		`"urls": ["http://a.test/x.zip"]`:            "neither an https URL nor a page",
		`"urls": [], "page": "file:///C:/x.exe"`:     "neither an https URL nor a page",
		`"urls": [], "page": "javascript:alert(1)"`:  "neither an https URL nor a page",
	} {
		x := parse(t, `{"villes": [{"ville": "A", "pack": "lpm_city_a", "version": "1", "zip": "a.zip", "octets": 1, "urls": ["https://a.test/"],
			"sha256": "`+strings.Repeat("0", 64)+`", `+change+`}]}`)
		if err := x.Entries[0].Check(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", change, err, want)
		}
	}
}

func FuzzIndex(f *testing.F) {
	f.Add([]byte(frozenIndex(f)))
	f.Add([]byte(`{"Villes": {"ville": 1, "lien": "https://a.test", "urls": "https://a.test https://b.test", "octets": [], "licences": "a b",}}`))
	f.Add([]byte(`{"villes": [{"ville": "A", "pack": "a", "version": "1", "zip": "a.zip", "octets": 1, "page": "https://a.test/", "sha256": "` + strings.Repeat("0", 64) + `"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		x, err := ParseIndex(data)
		if err != nil {
			return
		}
		for _, e := range x.Entries {
			if e.Check() == nil && (strings.ContainsAny(e.Pack+e.Zip, `/\:`) || !strings.HasPrefix(strings.ToLower(e.browserLink()), "http")) {
				t.Fatalf("an unsafe entry passed: %+v", e)
			}
		}
		written, err := x.Encode()
		if strings.Contains(fmt.Sprint(err), "over the limit") {
			return // a bare entry gains a level when it is put in a list
		}
		once := string(written)
		if twice := encode(t, parse(t, once)); once != twice {
			t.Fatalf("written as\n%s\nand then as\n%s", once, twice)
		}
	})
}
