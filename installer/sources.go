package installer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/gallery"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

// A source is an index that was read, with what lies beside it.
type source struct {
	*Index
	path   string             // a file or a URL
	folded map[string]Licence // Licences, by their keys in lower case

	galleryOnce sync.Once
	gallery     gallery.Gallery
	galleryErr  error
}

// sources are the indexes, from the most trusted, and what the player should know of the set-up.
type sources struct {
	all      []*source
	warnings []string
}

// IndexPaths returns the files and URLs of all the indexes that were read.
func (in *Installer) IndexPaths() []string {
	paths := []string{}
	for _, s := range in.sources.all {
		paths = append(paths, s.path)
	}
	return paths
}

// Warnings returns what [Open] found doubtful: a folder without a game's marks, a broken link, or an index that it passed over.
func (in *Installer) Warnings() []string { return slices.Clone(in.sources.warnings) }

func isURL(source string) bool { return strings.Contains(source, "://") }

// readIndexes reads the named index, or else all that can be found. One that is unreadable is
// an error only if there is no other.
func (in *Installer) readIndexes(ctx context.Context, opts Options) error {
	// What players are given comes first: the game's own copy is as old as its build.
	places := []string{layout.ProgramDir(), filepath.Dir(in.GameDir), in.GameDir, filepath.Join(in.GameDir, "Content", "Data"), filepath.Join(in.GameDir, "Config")}
	if opts.Index != "" {
		places = nil
	}
	var failures []error
	for i, place := range append([]string{cmp.Or(opts.Index, opts.ExtraIndex)}, places...) {
		path, err := findIndex(place)
		isRead := func(s *source) bool { return layout.IsSame(s.path, path) }
		if place == "" || i > 0 && err != nil || slices.ContainsFunc(in.sources.all, isRead) {
			continue
		}
		if err == nil {
			err = in.readIndex(ctx, path)
		}
		if err != nil && !slices.ContainsFunc(failures, func(e error) bool { return e.Error() == err.Error() }) {
			failures = append(failures, err)
		}
	}
	if len(in.sources.all) == 0 && (!opts.IndexOptional || opts.Index != "") {
		return cmp.Or(errors.Join(failures...), fmt.Errorf("%w in %s", ErrNoIndex, strings.Join(slices.Compact(places), " or ")))
	}
	for _, err := range failures {
		in.sources.warnings = append(in.sources.warnings, "An index was passed over: "+err.Error())
	}
	return nil
}

// findIndex takes a URL, a file, or the folder that holds the index.
func findIndex(place string) (string, error) {
	switch {
	case isURL(place):
		return place, nil
	case layout.IsDir(place):
		if path, found := layout.Child(place, IndexName); found {
			return filepath.Abs(path)
		}
		return "", fmt.Errorf("%w in %s", ErrNoIndex, place)
	case safefile.Exists(place):
		return filepath.Abs(place)
	}
	return "", fmt.Errorf("%w: there is no file %s", ErrNoIndex, place)
}

func (in *Installer) readIndex(ctx context.Context, path string) (err error) {
	var data []byte
	if isURL(path) {
		data, err = in.store.ReadSmall(ctx, path, maxIndexSize)
	} else {
		data, err = safefile.ReadSmall(path, maxIndexSize)
	}
	s := &source{path: path, folded: map[string]Licence{}}
	if err == nil {
		s.Index, err = ParseIndex(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(s.Licences))) {
		s.folded[strings.ToLower(key)] = s.Licences[key]
	}
	in.sources.all, in.IndexPath = append(in.sources.all, s), cmp.Or(in.IndexPath, path)
	return nil
}

// licence finds key in any case, as PowerShell does, and always gives a title.
func (s *source) licence(key string) Licence {
	l, defined := s.Licences[key]
	if !defined {
		l, defined = s.folded[strings.ToLower(key)]
	}
	if !defined {
		return Licence{Title: key + " (a licence that the index doesn't define)"}
	}
	l.Title = cmp.Or(l.Title, key)
	return l
}

// Every city repeats its licences' titles, which without a limit would multiply the size of a listing.
const maxTitlesSize = 2000

func (s *source) licenceTitles(keys []string) (titles []string) {
	room := maxTitlesSize
	for i, key := range keys {
		title := s.licence(key).Title
		if room -= len(title); room < 0 {
			return append(titles, fmt.Sprintf("(%d with titles too long to list: read the licences)", len(keys)-i))
		}
		titles = append(titles, title)
	}
	return titles
}

// readBeside reads a file by its path from an index, or from a folder. It never leaves that place.
func (in *Installer) readBeside(ctx context.Context, place, file string, limit int64) ([]byte, error) {
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	for element := range strings.SplitSeq(file, "/") {
		// This also refuses .., a leading slash and a drive.
		if winname.Check(element) != nil {
			return nil, fs.ErrInvalid
		}
	}
	if isURL(place) {
		index, err := url.Parse(place)
		if err != nil {
			return nil, err
		}
		return in.store.ReadSmall(ctx, index.ResolveReference(&url.URL{Path: file}).String(), limit)
	}
	if !layout.IsDir(place) {
		place = filepath.Dir(place)
	}
	f, err := os.OpenInRoot(place, file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return safefile.ReadAtMost(f, file, limit)
}

func (in *Installer) contentDir() string {
	dir, _ := layout.Child(in.GameDir, "Content")
	return dir
}
