package installer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/hosted"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A source is an index that was read, with what lies beside it.
type source struct {
	*Index
	path    string             // a file or a URL
	sha256  string             // of the index
	folded  map[string]Licence // Licences, by their keys in lower case
	address string             // of its live index, if it has a hosted.json

	// A live index has the bundle's index that it stands in for, and the files that came with it.
	bundle *source
	files  map[string][]byte

	galleryOnce sync.Once
	gallery     gallery.Gallery
	galleryErr  error
}

// A reading is the indexes as they were found at one time, from the most trusted.
type reading struct {
	found    []*source
	warnings []string
	stamp    string // changes with their files
}

// sources are the indexes of an Installer, which citymaps may read again while it runs.
type sources struct {
	opts      Options
	reloading sync.Mutex

	mu      sync.Mutex
	reading reading
	live    map[string]*liveIndex // by address; empty unless citymaps has asked for them
}

func (s *sources) found() []*source {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reading.found
}

func (s *sources) liveIndexes() []*liveIndex {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.live))
}

// current returns the indexes to use, with each live one in place of its bundle's.
func (s *sources) current() (all []*source, warnings []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	warnings = slices.Clone(s.reading.warnings)
	for _, index := range s.reading.found {
		if l := s.live[index.address]; l != nil {
			live, warning := l.current()
			if warning != "" && index.path == l.bundle.path {
				warnings = append(warnings, warning)
			}
			if live != l.bundle {
				index = live
			}
		}
		if !slices.Contains(all, index) {
			all = append(all, index)
		}
	}
	return all, warnings
}

func (s *sources) all() []*source {
	all, _ := s.current()
	return all
}

// IndexPaths returns the files and URLs of all the indexes that were read.
func (in *Installer) IndexPaths() []string {
	paths := []string{}
	for _, s := range in.sources.all() {
		paths = append(paths, s.path)
	}
	return paths
}

// Warnings returns what is doubtful: a folder without a game's marks, a broken link, or an index that was passed over.
func (in *Installer) Warnings() []string {
	var warnings []string
	if in.unmarked != "" {
		warnings = append(warnings, in.unmarked)
	}
	if err := in.game.CheckLinks(); err != nil {
		warnings = append(warnings, "Installed cities may be missing from the list: "+err.Error())
	}
	_, ofIndexes := in.sources.current()
	return append(warnings, ofIndexes...)
}

func isURL(source string) bool { return strings.Contains(source, "://") }

// places returns the index that the player has named, or "", and the folders in which to look for others.
func (in *Installer) places() (named string, dirs []string) {
	if opts := in.sources.opts; opts.Index != "" {
		return opts.Index, nil
	}
	// What players are given comes first: the game's own copy is as old as its build.
	return in.sources.opts.ExtraIndex,
		[]string{layout.ProgramDir(), filepath.Dir(in.GameDir), in.GameDir, filepath.Join(in.GameDir, "Content", "Data"), filepath.Join(in.GameDir, "Config")}
}

// stamp goes by content, since unzipping may give a newer file the same size and time.
func (in *Installer) stamp() string {
	named, dirs := in.places()
	digest := safefile.NewDigest()
	for _, place := range append(dirs, named) {
		path, err := findIndex(place)
		if err != nil || isURL(path) {
			continue
		}
		for _, file := range []string{path, filepath.Join(filepath.Dir(path), hosted.Name), filepath.Join(filepath.Dir(path), gallery.FactsFile)} {
			data, _ := safefile.ReadSmall(file, maxIndexSize)
			fmt.Fprintf(digest, "%s %d %s", file, len(data), data)
		}
	}
	return digest.Sum()
}

// readIndexes reads the named index, or else all that can be found. One that is unreadable is
// an error only if there is no other.
func (in *Installer) readIndexes(ctx context.Context) (reading, error) {
	r := reading{stamp: in.stamp()}
	named, dirs := in.places()
	var failures []error
	for i, place := range append([]string{named}, dirs...) {
		path, err := findIndex(place)
		isRead := func(s *source) bool { return layout.IsSame(s.path, path) }
		if place == "" || i > 0 && err != nil || slices.ContainsFunc(r.found, isRead) {
			continue
		}
		if err == nil {
			err = in.readIndex(ctx, path, &r)
		}
		if err != nil && !slices.ContainsFunc(failures, func(e error) bool { return e.Error() == err.Error() }) {
			failures = append(failures, err)
		}
	}
	if opts := in.sources.opts; len(r.found) == 0 && (!opts.IndexOptional || opts.Index != "") {
		return r, cmp.Or(errors.Join(failures...), fmt.Errorf("%w in %s", ErrNoIndex, strings.Join(slices.Compact(dirs), " or ")))
	}
	for _, err := range failures {
		r.warnings = append(r.warnings, "An index was passed over: "+err.Error())
	}
	return r, nil
}

func (in private) Reload(ctx context.Context, live bool) {
	s := in.sources
	s.reloading.Lock()
	defer s.reloading.Unlock()
	r := s.reading // which only changes with the lock that is held
	if in.stamp() != r.stamp {
		next, err := in.readIndexes(ctx)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			next.found, next.warnings = r.found, []string{"The index can no longer be read, so the list is as it was: " + err.Error()}
		}
		r = next
	}
	followed := map[string]*liveIndex{}
	for _, bundle := range r.found {
		if !live || bundle.address == "" || followed[bundle.address] != nil {
			continue
		}
		l := s.live[bundle.address]
		if l == nil || l.bundle.path != bundle.path || l.bundle.sha256 != bundle.sha256 {
			l = in.openLive(bundle)
		}
		followed[bundle.address] = l
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reading, s.live = r, followed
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

// readIndex adds the index at path to r.
func (in *Installer) readIndex(ctx context.Context, path string, r *reading) (err error) {
	var data []byte
	if isURL(path) {
		data, err = in.store.ReadSmall(ctx, path, maxIndexSize)
	} else {
		data, err = safefile.ReadSmall(path, maxIndexSize)
	}
	var s *source
	if err == nil {
		s, err = newSource(path, data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	r.found = append(r.found, s)
	if isURL(path) {
		return nil
	}
	s.address, err = hosted.Read(filepath.Dir(path))
	if err != nil {
		r.warnings = append(r.warnings, "New cities won't appear by themselves: "+err.Error())
	}
	return nil
}

func newSource(path string, data []byte) (*source, error) {
	index, err := ParseIndex(data)
	if err != nil {
		return nil, err
	}
	s := &source{Index: index, path: path, sha256: safefile.HashBytes(data), folded: map[string]Licence{}}
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(s.Licences))) {
		s.folded[strings.ToLower(key)] = s.Licences[key]
	}
	return s, nil
}
