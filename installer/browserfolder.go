package installer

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

// A FoundFile is a file of the player's that may be a city's zip.
type FoundFile struct {
	Path string
	// Modified is in nanoseconds since 1970. It tells two looks at one file apart, because a browser
	// may give a file its full size before its content. It is 0 if there is a Problem.
	Modified int64
	// Problem says why a file that has the zip's name can't be the zip. Without a Problem,
	// the file has the zip's size, and is worth giving as [GetOptions].File.
	Problem string
}

// FindZips reads dir once, and returns for each of the cities the files that may be its zip.
func FindZips(dir string, cities []City) [][]FoundFile {
	files, found := finishedFiles(dir), make([][]FoundFile, len(cities))
	for i, c := range cities {
		for _, f := range files {
			if f.Size() == c.Size && f.Mode().IsRegular() {
				found[i] = append(found[i], FoundFile{Path: f.path, Modified: f.ModTime().UnixNano()})
			} else if problem := f.nearMiss(c); problem != "" {
				found[i] = append(found[i], FoundFile{Path: f.path, Problem: f.Name() + " " + problem})
			}
		}
	}
	return found
}

// A browser gives one of these endings to a file that it is still writing. Such a file must not
// be opened, because the browser couldn't rename it meanwhile.
var unfinishedEndings = []string{".crdownload", ".part", ".partial", ".download", ".opdownload", ".tmp"}

type folderEntry struct {
	fs.FileInfo
	path, lowerName string
}

// finishedFiles returns the files and folders in dir. It returns none if the browser has not created dir yet.
func finishedFiles(dir string) (files []folderEntry) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		path, lowerName := filepath.Join(dir, e.Name()), strings.ToLower(e.Name())
		// e.Info is not used, because Windows' listing can lag behind a file's real size.
		if info, err := os.Stat(path); err == nil && !slices.Contains(unfinishedEndings, filepath.Ext(lowerName)) {
			files = append(files, folderEntry{info, path, lowerName})
		}
	}
	return files
}

// nearMiss says what is wrong with a file that looks meant as the city's zip but has another size.
// It returns "" for a file that has nothing to do with the city.
func (f folderEntry) nearMiss(c City) string {
	// A browser may add to the name, as in "oslo (1).zip".
	rest, hasStem := strings.CutPrefix(f.lowerName, strings.TrimSuffix(strings.ToLower(c.Zip), ".zip"))
	hasName := hasStem && (rest == "" || strings.ContainsAny(rest[:1], ". ("))
	holdsPack := f.lowerName == "lifeplay" && safefile.Exists(filepath.Join(f.path, pack.PluginPath(c.Pack)))
	switch {
	case f.IsDir() && (hasName || holdsPack):
		return "is the pack unzipped, which can't be checked: save the zip itself"
	case !hasName || !f.Mode().IsRegular():
		return ""
	case f.Size() == 0:
		return "" // Firefox reserves the name with an empty file while it downloads.
	case isZip(f.path):
		return "has the right name, but was zipped again or is another build: save the file as it is, not “as ZIP”"
	case f.Size() < c.Size:
		return "has the right name, but is cut short: if your browser has finished, download it again"
	}
	return "has the right name, but is not the pack: download it again"
}

func isZip(path string) bool {
	z, err := zip.OpenReader(path)
	return err == nil && z.Close() == nil
}
