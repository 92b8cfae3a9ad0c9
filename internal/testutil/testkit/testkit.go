// Package testkit holds the small helpers that the tests of many packages share.
package testkit

import (
	"archive/zip"
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// OK ends the test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Says checks that err is an error whose message has all the parts.
func Says(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error; want one that says %q", parts)
		return
	}
	Has(t, err.Error(), parts...)
}

// Has checks that text has all the parts.
func Has(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// Write writes a file, with its folders, and returns its path.
func Write[T string | []byte](t testing.TB, path string, content T) string {
	t.Helper()
	OK(t, os.MkdirAll(filepath.Dir(path), 0o777))
	OK(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

// Read returns a file's content.
func Read(t testing.TB, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	OK(t, err)
	return string(data)
}

// Tree returns the files below dir by their slashed paths; none if dir doesn't exist.
func Tree(t testing.TB, dir string) map[string]string {
	t.Helper()
	if _, err := os.Stat(dir); err != nil {
		return map[string]string{}
	}
	return files(t, os.DirFS(dir))
}

// Unzip returns the members of a zip by their names.
func Unzip(t testing.TB, path string) map[string]string {
	t.Helper()
	z, err := zip.OpenReader(path)
	OK(t, err)
	defer z.Close()
	return files(t, z)
}

func files(t testing.TB, from fs.FS) map[string]string {
	t.Helper()
	found := map[string]string{}
	OK(t, fs.WalkDir(from, ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		data, err := fs.ReadFile(from, name)
		found[name] = string(data)
		return err
	}))
	return found
}

// A Member goes into a zip; stored, unless its header says otherwise.
type Member struct {
	zip.FileHeader
	Data []byte
}

// File returns a stored member.
func File[T string | []byte](name string, data T) Member {
	return Member{zip.FileHeader{Name: name}, []byte(data)}
}

// Zip returns a zip of members, whatever their names.
func Zip(t testing.TB, members ...Member) []byte {
	t.Helper()
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, m := range members {
		w, err := z.CreateHeader(&m.FileHeader)
		OK(t, err)
		_, err = w.Write(m.Data)
		OK(t, err)
	}
	OK(t, z.Close())
	return out.Bytes()
}

// Property checks a property from a fixed seed, unless -rapid.seed gives another.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		OK(t, flag.Set("rapid.seed", "20180831"))
	}
	OK(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, property)
}
