package migrate

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// WorkFolder returns the work folder that an earlier release used for the output folder dir. It
// returns "" if dir is not such a folder, or has been migrated.
func WorkFolder(dir string) string {
	if night, ok := readOldNight(dir); ok && safefile.Exists(safefile.Resolve(dir, night.Work)) {
		return safefile.Resolve(dir, night.Work)
	}
	// A folder that convert wrote is its own work folder.
	if len(record.Folders(dir)) > 0 && IsNeeded(dir, dir) {
		return dir
	}
	return ""
}

// OutputFolder returns the output folder of an earlier release that has work as its work folder, directly
// inside it. The two must be migrated together. It returns "" if there is no such folder.
func OutputFolder(work string) string {
	dir := filepath.Join(work, "..")
	if night, ok := readOldNight(dir); ok && safefile.Same(safefile.Resolve(dir, night.Work), work) {
		return dir
	}
	return ""
}

// IsNeeded reports whether a folder still has the records of an earlier release. It is quick, since every command asks.
func IsNeeded(dir, work string) bool {
	_, hasOldNight := readOldNight(dir)
	if hasOldNight || safefile.Exists(filepath.Join(dir, linksName)) || safefile.Exists(filepath.Join(work, journalName)) {
		return true
	}
	folders := record.Folders(work)
	// Without cities, a file with a name as common as these may be another program's.
	if len(folders) > 0 && len(existingFiles(work, workRecords)) > 0 {
		return true
	}
	return slices.ContainsFunc(folders, func(name string) bool {
		return !safefile.Exists(filepath.Join(work, name, record.FileName)) && len(cityRecords(filepath.Join(work, name))) > 0
	})
}

var currentNightStart = regexp.MustCompile(`^\{\s*"format":\s*2,`)

// hasCurrentNight reads only the start of night.json, which has a row for each city.
func hasCurrentNight(dir string) bool {
	f, err := os.Open(filepath.Join(dir, nightName))
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 32))
	return currentNightStart.Match(head)
}

func readOldNight(dir string) (oldNight, bool) {
	if hasCurrentNight(dir) {
		return oldNight{}, false
	}
	night, err := jsonfile.Read[oldNight](filepath.Join(dir, nightName), 1)
	return night, err == nil
}

// cityRecords returns the paths of the old records in a city's folder.
func cityRecords(dir string) []string {
	return filesMatching(dir, conversionName, locationName, madePattern)
}

// filesMatching returns the paths of the files in dir that match a pattern. Unlike filepath.Glob, it allows brackets in dir.
func filesMatching(dir string, patterns ...string) []string {
	var paths []string
	entries, _ := os.ReadDir(dir) // A folder that isn't there has no such files.
	for _, e := range entries {
		for _, pattern := range patterns {
			if matches, _ := filepath.Match(pattern, e.Name()); matches {
				paths = append(paths, filepath.Join(dir, e.Name()))
			}
		}
	}
	return paths
}

// existingFiles returns the paths of those named files that dir has.
func existingFiles(dir string, names []string) []string {
	var paths []string
	for _, name := range names {
		if path := filepath.Join(dir, name); safefile.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
