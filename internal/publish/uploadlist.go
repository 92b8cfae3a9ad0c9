package publish

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// UploadListName is the file name of the list of packs that lack a link. It lies beside the catalog.
const UploadListName = "to-upload.csv"

var isUploadList = regexp.MustCompile(`(?i)^to-upload(-\d+)?\.csv$`).MatchString

// uploadLists returns the lists of uploads that lie in dir, the oldest first.
func uploadLists(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // It may not exist yet.
	for _, e := range entries {
		if isUploadList(e.Name()) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	return paths
}

// LinkFiles returns the lists of links to read. The to-upload.csv of dir stands for all its lists
// of uploads, so that one setting serves from the first lot to the last.
func LinkFiles(dir string, given []string) (files []string) {
	for _, file := range given {
		if safefile.Same(file, filepath.Join(dir, UploadListName)) {
			files = append(files, uploadLists(dir)...)
		} else {
			files = append(files, file)
		}
	}
	return files
}

func rowsOf(packs []Pack) []lists.Upload {
	var rows []lists.Upload
	for _, p := range packs {
		rows = append(rows, lists.Upload{City: p.City, Zip: p.Name.String(), Size: p.Bytes, SHA256: p.SHA256})
	}
	return rows
}

// FindUploadList returns the path of the list in dir that has a row for each of the packs, or "".
func FindUploadList(dir string, packs []Pack) string {
	for _, path := range slices.Backward(uploadLists(dir)) {
		if data, err := safefile.ReadSmall(path, maxFileSize); err == nil && lists.HasUploads(data, rowsOf(packs)) {
			return path
		}
	}
	return ""
}

// WriteUploadList sees that one list in dir has a row for each of the packs, and returns its path.
// A list that someone has edited stays as it is. One that nobody has edited is replaced, or removed if it isn't needed.
func WriteUploadList(dir string, packs []Pack) (path string, err error) {
	content := lists.EncodeUploads(rowsOf(packs))
	var blank []string
	for _, other := range uploadLists(dir) {
		switch data, err := safefile.ReadSmall(other, maxFileSize); {
		case err != nil:
		case len(packs) > 0 && (bytes.Equal(data, content) || !lists.IsBlankUploads(data) && lists.HasUploads(data, rowsOf(packs))):
			path = other
		case lists.IsBlankUploads(data):
			blank = append(blank, other)
		}
	}
	for number := 1; len(packs) > 0 && path == ""; number++ {
		free := filepath.Join(dir, UploadListName)
		if number > 1 {
			free = filepath.Join(dir, fmt.Sprintf("to-upload-%d.csv", number))
		}
		if safefile.Exists(free) && !slices.Contains(blank, free) {
			continue
		}
		// A list that Excel holds open may be about to get its links.
		if err := safefile.Write(free, content); err == nil {
			path = free
		} else if !errors.Is(err, safefile.ErrBusy) || !safefile.Exists(free) {
			return "", safefile.Explain(err)
		}
	}
	for _, other := range blank {
		if other != path {
			_ = os.Remove(other) // A blank list that stays does no harm.
		}
	}
	return path, nil
}
