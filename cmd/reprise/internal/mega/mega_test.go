package mega

import (
	"context"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
)

func fits(t testing.TB, link, path string) bool {
	t.Helper()
	key, err := ParseLink(link)
	testkit.OK(t, err)
	fits, err := key.Fits(t.Context(), path)
	testkit.OK(t, err)
	return fits
}

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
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
	for _, size := range []int{1, 16, 17, readSize + 1, pieceStep - 1, pieceStep, pieceStep + 1, 3 * pieceStep, grown, grown + 5, grown + 5*maxPiece} {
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

func TestParseLink(t *testing.T) {
	link := testmega.Link("upload", []byte("pack"))
	want, err := ParseLink(link)
	testkit.OK(t, err)
	_, key, _ := strings.Cut(link, "#")
	for _, form := range []string{"https://mega.nz/#!id!KEY", "https://mega.co.nz#!id!KEY", "https://MEGA.nz/embed/id#KEY!1a", "https://mega.nz/file/id%23KEY", "https://mega.nz/#%21id%21KEY"} {
		if got, err := ParseLink(strings.Replace(form, "KEY", key, 1)); got != want || err != nil {
			t.Errorf("%s: got %x, %v", form, got, err)
		}
	}
	for _, form := range []string{"https://a.example/file/id#KEY", "https://mega.nz/folder/id#KEY", "https://mega.nz/#F!id!KEY", "https://mega.nz/file/id"} {
		if _, err := ParseLink(strings.Replace(form, "KEY", key, 1)); !errors.Is(err, ErrNoFileLink) {
			t.Errorf("%s: got %v", form, err)
		}
	}
	_, err = ParseLink(link[:len(link)-1])
	testkit.Says(t, err, "cut", "42 characters, not 43")
}

func TestFitsStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Key{}).Fits(ctx, testkit.Write(t, filepath.Join(t.TempDir(), "pack.zip"), "pack")); !errors.Is(err, context.Canceled) {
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
