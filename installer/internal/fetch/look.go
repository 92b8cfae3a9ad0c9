package fetch

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Browsers give these endings to a file that they are still writing, and can't rename it while it is open here.
var unfinished = []string{".crdownload", ".part", ".partial", ".download", ".opdownload", ".tmp"}

// A FoundFile is a file of the player's that has the zip's size or, if Problem is set, only its name.
type FoundFile struct {
	Path     string
	Modified int64 // a browser may give a file its full size before its content
	Problem  string
}

// A Listing is what a folder held at one moment.
type Listing struct {
	dir   string
	files []listed
}

type listed struct {
	fs.FileInfo
	lowerName string
}

// List reads dir. It is empty if the browser has not created dir yet.
func List(dir string) Listing {
	l := Listing{dir: dir}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		name := strings.ToLower(e.Name())
		// Windows' listing can lag behind a file's real size.
		if info, err := os.Stat(filepath.Join(dir, e.Name())); err == nil && !slices.Contains(unfinished, filepath.Ext(name)) {
			l.files = append(l.files, listed{info, name})
		}
	}
	return l
}

// Find returns the files that may be the zip, and those that have its name but can't be it.
func (l Listing) Find(r Request) (found []FoundFile) {
	stem := strings.TrimSuffix(strings.ToLower(r.Zip), ".zip")
	for _, f := range l.files {
		rest, named := strings.CutPrefix(f.lowerName, stem)
		named = named && (rest == "" || strings.ContainsAny(rest[:1], ". ("))
		hasSize := f.Size() == r.Size && f.Mode().IsRegular()
		if !named && !hasSize && f.lowerName != "lifeplay" {
			continue
		}
		path, problem := filepath.Join(l.dir, f.Name()), ""
		switch {
		case hasSize:
			found = append(found, FoundFile{Path: path, Modified: f.ModTime().UnixNano()})
		case f.IsDir() && (named || safefile.Exists(filepath.Join(path, pack.PluginPath(r.ID)))):
			problem = "is the pack unzipped, which can't be checked: save the zip itself"
		case !named || f.Size() == 0 || !f.Mode().IsRegular():
			// Firefox reserves the name with an empty file while it downloads.
		case isZip(path):
			problem = "has the right name, but was zipped again or is another build: save the file as it is, not “as ZIP”"
		case f.Size() < r.Size:
			problem = "has the right name, but is cut short: if your browser has finished, download it again"
		default:
			problem = "has the right name, but is not the pack: download it again"
		}
		if problem != "" {
			found = append(found, FoundFile{Path: path, Problem: f.Name() + " " + problem})
		}
	}
	return found
}

func isZip(path string) bool {
	z, err := zip.OpenReader(path)
	return err == nil && z.Close() == nil
}
