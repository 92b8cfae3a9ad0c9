package index

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// ToUploadName is the file name of the list of packs that lack a link. It lies beside the index.
const ToUploadName = "to-upload.csv"

var isUploadsName = regexp.MustCompile(`(?i)^to-upload(-\d+)?\.csv$`).MatchString

func (u *update) uploadsPath(number int) string {
	name := ToUploadName
	if number > 1 {
		name = fmt.Sprintf("to-upload-%d.csv", number)
	}
	return filepath.Join(filepath.Dir(u.Index), name)
}

// uploadLists returns the lists of uploads that lie in dir, the oldest first.
func uploadLists(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // it may not exist yet
	for _, e := range entries {
		if isUploadsName(e.Name()) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	return paths
}

// UploadList returns the path of the list in dir that has a row for each of uploads, or "".
func UploadList(dir string, uploads []lists.Upload) string {
	for _, path := range slices.Backward(uploadLists(dir)) {
		if data, err := safefile.ReadSmall(path, maxIndexBytes); err == nil && lists.HasUploads(data, uploads) {
			return path
		}
	}
	return ""
}

// linkFiles returns the lists of links to read. The index's own to-upload.csv stands for all its
// lists of uploads, if any, so that one setting serves from the first lot to the last.
func (u *update) linkFiles() (files []string) {
	for _, file := range u.LinksFiles {
		if u.isFirstUploadList(file) {
			files = append(files, uploadLists(filepath.Dir(u.Index))...)
		} else {
			files = append(files, file)
		}
	}
	return files
}

func (u *update) isFirstUploadList(file string) bool {
	return strings.EqualFold(safefile.Relative(filepath.Dir(u.Index), file), ToUploadName)
}

// writeUploads sees that one list has a row for each pack that lacks a link. An edited list stays
// as it is, and serves if it has them all. A blank one is ours to replace, or to remove.
func (u *update) writeUploads() error {
	uploads, result := u.result.ToUpload, &u.result
	var blank []string
	for _, path := range uploadLists(filepath.Dir(u.Index)) {
		switch data, err := safefile.ReadSmall(path, maxIndexBytes); {
		case err != nil:
		case lists.IsBlankUploads(data):
			blank = append(blank, path)
		case len(uploads) > 0 && lists.HasUploads(data, uploads):
			result.ToUploadFile = path
		}
	}
	for number := 1; len(uploads) > 0 && result.ToUploadFile == ""; number++ {
		path := u.uploadsPath(number)
		if safefile.Exists(path) && !slices.Contains(blank, path) {
			continue
		}
		// One that Excel holds open may be about to get its links.
		switch err := u.writeIfChanged(path, lists.EncodeUploads(uploads)); {
		case err == nil:
			result.ToUploadFile = path
		case !errors.Is(err, safefile.ErrBusy) || !safefile.Exists(path):
			return err
		}
	}
	for _, path := range blank {
		if path != result.ToUploadFile && !u.DryRun {
			u.removeBlank(path)
		}
	}
	return nil
}

// removeBlank removes a list whose rows are no longer needed. One that is named as a list of
// links is only emptied, so that the same command still runs. A list that resists is harmless.
func (u *update) removeBlank(path string) {
	named := slices.ContainsFunc(u.LinksFiles, func(file string) bool { return safefile.Relative(path, file) == "." })
	if named && !u.isFirstUploadList(path) {
		_ = u.writeIfChanged(path, lists.EncodeUploads(nil))
	} else {
		_ = os.Remove(path)
	}
}
