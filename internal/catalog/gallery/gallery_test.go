package gallery

import (
	"reflect"
	"strings"
	"testing"
)

const lodz = "lpm_city_lodz"

func TestEncodeGivesOnlyWhatParseReads(t *testing.T) {
	city := City{Width: 4200, Buildings: 9, PackSHA256: "ab", Terms: "No sale.", Picture: Picture{lodz + ".png", "cd"}}
	city.SetPlace("Łódź", []string{"Lodsch", strings.Repeat("x", maxNameBytes+1)}, "Poland", "PL")
	data, err := Gallery{lodz: city}.Encode()
	if err != nil {
		t.Fatal(err)
	}
	if g, err := Parse(data); err != nil || !reflect.DeepEqual(g, Gallery{lodz: city}) {
		t.Errorf("read back %+v, %v", g, err)
	}
	if _, err := (Gallery{"../x": city}).Encode(); err == nil {
		t.Error("a path was encoded as a pack's id")
	}
}

func TestParse(t *testing.T) {
	const format1 = `{"format": 1, "cities": {"lpm_city_lodz": {"country": "Poland", "width_m": 2, "height_m": 3, "buildings": 4,
		"pack_sha256": "AB", "terms": "No sale.", "picture": {"file": "a.png", "sha256": "cd", "from": "ef"}}}}`
	g, err := Parse([]byte("\uFEFF" + format1))
	want := City{Country: "Poland", Width: 2, Height: 3, Buildings: 4, PackSHA256: "AB", Terms: "No sale.", Picture: Picture{"a.png", "cd"}}
	if err != nil || !reflect.DeepEqual(g[lodz], want) {
		t.Fatalf("got %+v, %v", g, err)
	}
	if terms, known := g[lodz].TermsOf("ab"); terms != "No sale." || !known {
		t.Errorf("the pack's own terms: %q, %v", terms, known)
	}
	if terms, known := g[lodz].TermsOf("ac"); terms != "" || known {
		t.Errorf("another pack's terms: %q, %v", terms, known)
	}
	for _, c := range [][3]string{
		{`"format": 1`, `"format": 2`, "has format 2"},
		{`"format": 1,`, ``, `no "format"`},
		{`a.png`, `../a.png`, "not the name of a .png"},
		{`"country"`, `"other_names": [` + strings.Repeat(`"a",`, maxNames) + `"a"], "country"`, "limit of 16 names"},
		{`"country"`, `"place": "` + strings.Repeat("x", maxNameBytes+1) + `", "country"`, "limit of 200 bytes"},
		{`: 4`, `: -4`, "negative"},
		{`No sale.`, strings.Repeat("x", MaxTermsSize+1), "over the limit"},
	} {
		if _, err := Parse([]byte(strings.Replace(format1, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("want %q, got %v", c[2], err)
		}
	}
}
