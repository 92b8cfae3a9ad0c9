// Package frozen gives tests the files that earlier releases stored: a maintainers' folder, a player's
// game and a repository. tools/guard/testdata/README.md says what each release's files hold.
package frozen

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// A Release is the commit whose programs stored the files.
type Release string

// Releases lists them, oldest first.
var Releases = []Release{"500aa05", "57407a9", "f627dde"}

const (
	// rootVariable stands for the unpacked folder wherever a frozen text holds an absolute path.
	rootVariable = "$WORK"
	// listName is the file that keeps what git doesn't: times, permissions and empty folders.
	listName = "files.txt"
)

// Path returns the path of something in the release's frozen data, which a test must not change.
func (r Release) Path(t testing.TB, elem ...string) string {
	t.Helper()
	return filepath.Join(testenv.Root(t), "tools", "guard", "testdata", string(r), filepath.Join(elem...))
}

// Unpack returns a temporary folder that holds all the release's files, with the times that they had.
// The release's commands ran in that folder: night is the maintainers' output, and game the player's game.
func (r Release) Unpack(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	r.UnpackInto(t, dir)
	return dir
}

// UnpackInto is Unpack for a folder of the caller's choice.
func (r Release) UnpackInto(t testing.TB, dir string) {
	t.Helper()
	from := r.Path(t, "files")
	for line := range strings.Lines(testkit.Read(t, r.Path(t, listName))) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		kind, name := fields[0], fields[2]
		target := filepath.Join(dir, name)
		if kind == "folder" {
			testkit.OK(t, os.MkdirAll(target, 0o777))
			continue
		}
		modified, err := strconv.ParseInt(fields[1], 10, 64)
		testkit.OK(t, err)
		testkit.Write(t, target, replaceInText([]byte(testkit.Read(t, from, name)), rootVariable, filepath.ToSlash(dir)))
		if kind == "program" {
			testkit.OK(t, os.Chmod(target, 0o777))
		}
		testkit.OK(t, os.Chtimes(target, time.Time{}, time.Unix(0, modified)))
	}
}

// Freeze replaces the release's frozen files with the named files and folders of dir.
func (r Release) Freeze(t testing.TB, dir string, names ...string) {
	t.Helper()
	to := r.Path(t, "files")
	testkit.OK(t, os.RemoveAll(to))
	var list strings.Builder
	for _, name := range names {
		testkit.OK(t, fs.WalkDir(os.DirFS(dir), name, func(path string, e fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			info, err := e.Info()
			if err != nil {
				return err
			}
			fmt.Fprintln(&list, kindOf(info), info.ModTime().UnixNano(), path)
			if !e.IsDir() {
				testkit.Write(t, filepath.Join(to, path), replaceInText([]byte(testkit.Read(t, dir, path)), dir, rootVariable))
			}
			return nil
		}))
	}
	testkit.Write(t, r.Path(t, listName), list.String())
}

func kindOf(info fs.FileInfo) string {
	switch {
	case info.IsDir():
		return "folder"
	case info.Mode()&0o100 != 0:
		return "program"
	}
	return "file"
}

// replaceInText leaves binary files alone, since a change would damage them.
func replaceInText(data []byte, old, replacement string) []byte {
	if !utf8.Valid(data) {
		return data
	}
	return bytes.ReplaceAll(data, []byte(old), []byte(replacement))
}
