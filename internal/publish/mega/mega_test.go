package mega

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
)

const (
	id        = "Ab_d-f12"
	key       = "-bcdefghijklmnopqrstuvwxyz_BCDEFGHIJKLMNOPQ"
	canonical = "https://mega.nz/file/" + id + "#" + key
)

var fill = strings.NewReplacer("LINK", canonical, "ID", id, "KEY", key).Replace

func TestEveryFormIsReducedToOne(t *testing.T) {
	for form, wantText := range map[string]string{
		"LINK":                                  "",
		"Exported /packs/Oslo 2.zip: LINK":      "Exported /packs/Oslo 2.zip:",
		"  https://mega.nz/#!ID!KEY /Root/Oslo": "/Root/Oslo",
		"Oslo.zip (shared as exported permanent file link: LINK)": "Oslo.zip (shared as exported permanent file link: )",
		"Oslo;LINK;12":                                    "Oslo; ;12",
		"[url=LINK]Oslo[/url]":                            "[url= ]Oslo[/url]",
		"[LINK](LINK)":                                    "[ ]( )",
		"_LINK_ __LINK__ **LINK**.":                       "_ _ __ __ ** **.",
		"On mega.nz: LINK.":                               "On mega.nz: .",
		"see...mega.nz/file/ID#KEY":                       "see...",
		"mega.nz/file/ID#KEY=":                            "=",
		"HTTP://WWW.MEGA.co.nz#!ID!KEY":                   "",
		`<a href="LINK">https://mega.nz/file/Ab_…OPQ</a>`: `<a href=" "> </a>`,
		"https://mega.nz/embed/ID#KEY!1a":                 "!1a",
		"https://mega.nz/file/ID?from=x#KEY":              "",
		"https://mega.nz/file/ID%23KEY 100%":              "100%",
		"https://mega.nz/#%21ID%21KEY":                    "",
		"https:&#x2F;&#x2F;mega.nz/file/ID&#35;KEY":       "",
		`https:\/\/mega.nz\/file\/Ab\_d\-f12\#KEY`:        "",
		"https://a.example/?to=" + url.QueryEscape(url.QueryEscape(canonical)): "https://a.example/?to=",
	} {
		found, problems := Find("title\r\n\r" + fill(form) + "\n")
		if len(found) != 1 || len(problems) > 0 || found[0].String() != canonical || found[0].Line != 3 || found[0].Text != wantText {
			t.Errorf("%s: got %d links %v, and %v", form, len(found), found, problems)
		}
	}
}

func TestWhatCannotBeReducedIsRefusedWithItsLine(t *testing.T) {
	for form, want := range map[string]string{
		"https://mega.nz/":                      "not a link to a file",
		"https://mega.nz":                       "not a link to a file",
		"https://mega.nz/folder/ID#KEY/file/ID": "folder",
		"https://mega.nz/#F!ID!KEY":             "folder",
		"https://mega.nz/#P!KEYKEY":             "password",
		"https://mega.nz/fm/ID":                 "/fm/",
		"https://mega.nz/file/ID":               "lacks its #key",
		"https://mega.nz/file/ID# KEY":          "lacks its #key",
		"https://mega.nz/#!ID":                  "lacks its #key",
		"https://mega.nz/file/ID#!KEY":          "stray character",
		"https://mega.nz/file/ID#\u200bKEY":     "stray character",
		"https://mega.nz/file/ID#xKEY":          "44 characters",
		"https://mega.nz/file/IDx#KEY":          "9 characters",
		canonical[:len(canonical)-1]:            "42 characters",
	} {
		found, problems := Find("\nOslo " + fill(form))
		if len(found) > 0 || len(problems) != 1 || !hint.Has(problems[0]) {
			t.Fatalf("%s: got %v and %v", form, found, problems)
		}
		testkit.Says(t, problems[0], "line 2", want)
	}
}

func TestABadLinkIsNotExcusedByAGoodOneOnItsLine(t *testing.T) {
	if found, problems := Find(fill("https://mega.nz/file/OtherOne#xKEY,LINK")); len(found) != 1 || len(problems) != 1 {
		t.Errorf("got %v and %v", found, problems)
	}
}

func TestOtherHostsAreNotMega(t *testing.T) {
	for _, form := range []string{"https://omega.nz/file/ID#KEY", "https://mega.nz.example.org/file/ID#KEY", "I use mega.nz."} {
		if _, err := Parse(fill(form)); !errors.Is(err, ErrNotMega) {
			t.Errorf("%s: got %v", form, err)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(fill("_LINK_ %25zz https://mega.nz/#!ID!"))
	f.Fuzz(func(t *testing.T, text string) {
		found, _ := Find(text)
		for _, link := range found {
			if again, err := Parse(link.String()); again != link.Link {
				t.Errorf("%s reads back as %s, %v", link, again, err)
			}
		}
	})
}

func keyOf(t testing.TB, text string) Key {
	t.Helper()
	link, err := Parse(text)
	testkit.OK(t, err)
	return link.Key
}

func fits(t testing.TB, link, path string) bool {
	t.Helper()
	fits, err := Fits(t.Context(), keyOf(t, link), path)
	testkit.OK(t, err)
	return fits
}

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestManyKeysAgainstOneFile(t *testing.T) {
	data := randomBytes(pieceStep + 5)
	keys := []Key{keyOf(t, testmega.Link("a", data)), keyOf(t, testmega.Link("b", data[1:])), keyOf(t, testmega.Link("c", data))}
	got, err := Fitting(t.Context(), keys, testkit.Write(t, filepath.Join(t.TempDir(), "pack.zip"), data))
	if !slices.Equal(got, []Key{keys[0], keys[2]}) {
		t.Errorf("got %x, %v", got, err)
	}
}

func TestRealLinksProveTheirFileAndNoOther(t *testing.T) {
	dir := testenv.Shared(t, "mega")
	links := strings.Fields(testkit.Read(t, dir, "links.txt"))
	if len(links) != 4 {
		t.Fatalf("got %d links", len(links))
	}
	for _, link := range links {
		if !fits(t, link, filepath.Join(dir, "SampleFile.jpg")) || fits(t, link, filepath.Join(dir, "Other.jpg")) {
			t.Errorf("%s is misjudged", link)
		}
	}
}

func TestSizesAroundTheEndsOfPieces(t *testing.T) {
	const grown = 36 * pieceStep // the first eight pieces
	path := filepath.Join(t.TempDir(), "pack.zip")
	for _, size := range []int{1, 16, 17, 4097, pieceStep - 1, pieceStep, pieceStep + 1, 3 * pieceStep, grown, grown + 5, grown + 5*maxPiece} {
		data := randomBytes(size)
		link := testmega.Link("upload", data)
		if !fits(t, link, testkit.Write(t, path, data)) {
			t.Errorf("%d bytes: the link doesn't fit its file", size)
		}
		data[size-1] ^= 1
		if fits(t, link, testkit.Write(t, path, data)) {
			t.Errorf("%d bytes: the link fits a changed file", size)
		}
	}
}

func TestFitsStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fits(ctx, Key{}, testkit.Write(t, filepath.Join(t.TempDir(), "pack.zip"), "pack")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkFits(b *testing.B) {
	data := randomBytes(128 << 20)
	link, path := testmega.Link("upload", data), testkit.Write(b, filepath.Join(b.TempDir(), "pack.zip"), data)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if !fits(b, link, path) {
			b.Fatal("the link doesn't fit")
		}
	}
}
