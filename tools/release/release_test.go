package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

func TestLicencesAreThoseOfWhatIsLinked(t *testing.T) {
	testenv.Program(t, "go")
	tree := gobuild.Tree(testenv.Root(t))
	for _, c := range []struct {
		pkg, system   string
		with, without []string
	}{
		{"./internal/report/picture", "linux", []string{"\nGo go1.", "The Go Authors", "github.com/paulmach/orb v", "Bigelow & Holmes"}, []string{"cobra"}},
		{"./cmd/citymaps", "windows", []string{"spf13/cobra v", "Apache License", "mousetrap"}, []string{"Bigelow", "chromedp", "reprise"}},
		{"./cmd/citymaps", "linux", []string{"spf13/cobra v"}, []string{"mousetrap"}},
	} {
		text, err := thirdPartyLicences(t.Context(), tree, c.pkg, gobuild.BuildOptions{OS: c.system})
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range c.with {
			if !bytes.Contains(text, []byte(want)) {
				t.Errorf("%s for %s lacks %q", c.pkg, c.system, want)
			}
		}
		for _, unwanted := range append(c.without, string(tree)) {
			if bytes.Contains(text, []byte(unwanted)) {
				t.Errorf("%s for %s mentions %q", c.pkg, c.system, unwanted)
			}
		}
	}
}

func TestAModuleWithoutALicenceCannotShip(t *testing.T) {
	dir := t.TempDir()
	_, err := linkedPackage{"example.com/bare", dir, &component{Dir: dir}}.licences()
	if err == nil || !strings.Contains(err.Error(), "example.com/bare has no licence") {
		t.Errorf("got %v", err)
	}
}

var (
	sampleFiles = []file{{name: "tool", data: []byte("abc"), executable: true}, {name: "docs/use.md", data: []byte("text")}}
	sampleTime  = time.Date(2026, time.December, 1, 8, 0, 0, 0, time.UTC)
)

func TestTarKeepsTheProgramExecutable(t *testing.T) {
	archive, err := tarOf("tool-linux", sampleFiles, sampleTime)
	if err != nil {
		t.Fatal(err)
	}
	inflated, err := gzip.NewReader(bytes.NewReader(archive.data))
	if err != nil {
		t.Fatal(err)
	}
	r := tar.NewReader(inflated)
	for i, mode := range []int64{0o755, 0o644} {
		header, err := r.Next()
		if err != nil {
			t.Fatal(err)
		}
		data, _ := io.ReadAll(r)
		if want := sampleFiles[i]; header.Name != "tool-linux/"+want.name || header.Mode != mode || !bytes.Equal(data, want.data) || !header.ModTime.Equal(sampleTime) {
			t.Errorf("got %+v holding %q", header, data)
		}
	}
}

func TestZipHoldsTheFilesAtItsRoot(t *testing.T) {
	archive, err := zipOf("tool-windows", sampleFiles, sampleTime)
	if err != nil {
		t.Fatal(err)
	}
	z, err := zip.NewReader(bytes.NewReader(archive.data), int64(len(archive.data)))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range sampleFiles {
		if data, err := fs.ReadFile(z, want.name); err != nil || !bytes.Equal(data, want.data) {
			t.Errorf("%s: got %q, %v", want.name, data, err)
		}
	}
}

func TestChecksumsAreSha256sums(t *testing.T) {
	const want = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  tool\n"
	if got := checksums(sampleFiles[:1]); string(got.data) != want {
		t.Errorf("got %q", got.data)
	}
}
