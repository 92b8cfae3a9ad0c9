package osmdata

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

var dataFile = regexp.MustCompile(`(?i)\.(osm|pbf|xml)(\.gz|\.bz2)?$`)

// Files returns the files that paths name, and the .osm, .pbf and .xml files, packed or not, below
// those that are folders. The notes name a folder's other files.
func Files(paths []string) (files, notes []string, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, nil, safefile.ExplainRead(err)
		}
		if !info.IsDir() {
			files = append(files, path)
			continue
		}
		data, others, err := listFolder(path)
		if err != nil {
			return nil, nil, safefile.ExplainRead(fmt.Errorf("%s: %w", path, err))
		}
		if len(data) == 0 {
			return nil, nil, hint.Wrap(fmt.Errorf("%s holds no .osm, .pbf or .xml file", path), formatsHint)
		}
		files = append(files, data...)
		if len(others) > 0 {
			notes = append(notes, fmt.Sprintf("%s: only .osm, .pbf and .xml files are read from a folder, and not %s", path, firstFew(others)))
		}
	}
	slices.Sort(files)
	return slices.Compact(files), notes, nil
}

// listFolder returns the paths of the data below dir, and the names of the other files that aren't hidden.
func listFolder(dir string) (data, others []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		switch path, base := filepath.Join(dir, name), filepath.Base(name); {
		case strings.HasPrefix(base, ".") || names.IsSystemFile(base) || !safefile.IsFile(path):
		case dataFile.MatchString(base):
			data = append(data, path)
		default:
			others = append(others, name)
		}
		return err
	})
	return data, others, err
}

func firstFew(names []string) string {
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
