package guard

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// workVariable stands for the folder of the frozen files, in the records that hold an absolute path.
const workVariable = "$WORK"

// A release is a commit, and the name of its folder in testdata.
type release string

func releases(t *testing.T) []release {
	folders, err := os.ReadDir("testdata")
	testkit.OK(t, err)
	var all []release
	for _, folder := range folders {
		if folder.IsDir() {
			all = append(all, release(folder.Name()))
		}
	}
	return all
}

func (r release) path(elem ...string) string {
	return filepath.Join("testdata", string(r), filepath.Join(elem...))
}

// rows returns the words of each line of one of the release's lists, comments aside.
func (r release) rows(t *testing.T, name string) [][]string {
	var rows [][]string
	for line := range strings.Lines(testkit.Read(t, r.path(name))) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			rows = append(rows, words)
		}
	}
	if len(rows) == 0 {
		t.Fatalf("%s is empty", r.path(name))
	}
	return rows
}

// copyFiles copies what the release stored into dir.
func (r release) copyFiles(dir string) error {
	return copyTree(dir, r.path("files"), workVariable, filepath.ToSlash(dir))
}

// copyTree copies a file or a folder, and replaces one path by another in its JSON files.
// Like git, it leaves out empty folders.
func copyTree(to, from, oldPath, newPath string) error {
	return filepath.WalkDir(from, func(path string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if filepath.Ext(path) == ".json" {
			data = bytes.ReplaceAll(data, []byte(oldPath), []byte(newPath))
		}
		target := to + strings.TrimPrefix(path, from)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		return os.WriteFile(target, data, 0o666)
	})
}
