package gallery

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const lodz, oslo = "lpm_city_lodz", "lpm_city_oslo"

func picture(side int) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, side, side)))
	return out.Bytes()
}

func update(t *testing.T, dir string, change func(*Writer) error) {
	t.Helper()
	w, err := NewWriter(dir)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(change(w), w.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestWriterKeepsWhatItIsNotGiven(t *testing.T) {
	dir := t.TempDir()
	facts := City{Country: "Poland", Width: 4200, Height: 3100, Buildings: 9, PackSHA256: "ab", Terms: "No sale."}
	putLodz := func(w *Writer) error { return errors.Join(w.PutPicture(lodz, "v1", picture(8)), w.Put(lodz, facts)) }
	update(t, dir, putLodz)
	update(t, dir, func(w *Writer) error { return w.Put(oslo, City{Country: "Norway"}) })
	g, err := Read(dir)
	want := facts
	want.Picture = g[lodz].Picture
	if err != nil || !reflect.DeepEqual(g[lodz], want) || g[oslo].Country != "Norway" || !slices.Equal(g.Files(), []string{FactsFile, Folder + "/" + lodz + ".png"}) {
		t.Fatalf("read %+v, %v", g, err)
	}
	for _, file := range g.Files() {
		// The link keeps the file's identity, which a rewrite would change.
		path, link := filepath.Join(dir, file), filepath.Join(t.TempDir(), "link")
		if err := os.Link(path, link); err != nil {
			t.Fatal(err)
		}
		update(t, dir, putLodz)
		before, _ := os.Stat(link)
		if after, _ := os.Stat(path); !os.SameFile(before, after) {
			t.Errorf("%s was rewritten unchanged", file)
		}
	}
	update(t, dir, func(w *Writer) error {
		if !w.HasPicture(lodz, "v1") || w.HasPicture(lodz, "v2") || w.HasPicture(oslo, "") {
			t.Error("HasPicture is wrong")
		}
		// As after a crash between a new picture and its facts.
		err := os.WriteFile(filepath.Join(dir, Folder, lodz+".png"), picture(9), 0o666)
		if w.HasPicture(lodz, "v1") {
			t.Error("another picture passes for the recorded one")
		}
		if w.PutPicture(lodz, "", []byte("<svg/>")) == nil || w.PutPicture("../x", "", picture(8)) == nil {
			t.Error("a bad picture or id was written")
		}
		return err
	})
}

func TestParse(t *testing.T) {
	const format1 = `{"format": 1, "cities": {"lpm_city_lodz": {"country": "Poland", "width_m": 2, "height_m": 3, "buildings": 4,
		"pack_sha256": "AB", "terms": "No sale.", "picture": {"file": "a.png", "sha256": "cd", "from": "ef"}}}}`
	g, err := Parse([]byte("\uFEFF" + format1))
	want := City{Country: "Poland", Width: 2, Height: 3, Buildings: 4, PackSHA256: "AB", Terms: "No sale.", Picture: Picture{"a.png", "cd", "ef"}}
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
