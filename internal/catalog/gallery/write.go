package gallery

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Read reads the gallery beside the index in indexDir. It is empty if there is none.
func Read(indexDir string) (Gallery, error) {
	path := filepath.Join(indexDir, FactsFile)
	data, err := safefile.ReadSmall(path, MaxFactsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return Gallery{}, nil
	} else if err != nil {
		return nil, err
	}
	g, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return g, nil
}

// Files returns the facts file and the pictures that it names, as sorted paths from the index's folder.
func (g Gallery) Files() []string {
	if len(g) == 0 {
		return nil
	}
	files := []string{FactsFile}
	for _, c := range g {
		if c.Picture.File != "" {
			files = append(files, Folder+"/"+c.Picture.File)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// A Writer adds to a gallery, and keeps the cities that it isn't given. Every file is replaced
// whole, pictures before the facts that name them, so a crash costs only what was not saved.
// Its methods are safe for concurrent use.
type Writer struct {
	indexDir string
	unlock   func()

	mu     sync.Mutex
	cities Gallery
}

// NewWriter opens the gallery beside the index in indexDir, and keeps other runs out of it until Close.
func NewWriter(indexDir string) (*Writer, error) {
	unlock, err := safefile.Claim(filepath.Join(indexDir, Folder))
	if err != nil {
		return nil, err
	}
	cities, err := Read(indexDir)
	if err != nil {
		unlock()
		return nil, err
	}
	return &Writer{indexDir: indexDir, unlock: unlock, cities: cities}, nil
}

// City returns what the gallery holds for a pack id.
func (w *Writer) City(id string) City {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.cities[id]
}

// Put replaces a city's facts, and keeps its picture.
func (w *Writer) Put(id string, c City) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	c.Picture = w.cities[id].Picture
	if err := c.check(id); err != nil {
		return err
	}
	w.cities[id] = c
	return nil
}

// HasPicture reports whether the city's picture is there, intact, and was put with the same from.
func (w *Writer) HasPicture(id, from string) bool {
	p := w.City(id).Picture
	if p.File == "" || p.From != from {
		return false
	}
	data, err := safefile.ReadSmall(filepath.Join(w.indexDir, Folder, p.File), MaxPictureSize)
	return err == nil && safefile.HashBytes(data) == p.SHA256
}

// PutPicture writes a city's PNG. From says what it was drawn from, such as the hash of its GeoJSON.
func (w *Writer) PutPicture(id, from string, data []byte) error {
	if err := cmp.Or(pack.CheckID(id), CheckPicture(data)); err != nil {
		return fmt.Errorf("%s: %w", id, err)
	}
	p := Picture{File: id + ".png", SHA256: safefile.HashBytes(data), From: from}
	if err := writeChanged(filepath.Join(w.indexDir, Folder, p.File), data); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	c := w.cities[id]
	c.Picture = p
	w.cities[id] = c
	return nil
}

// Save writes the facts, if they have changed. It refuses to outgrow what [Read] accepts.
func (w *Writer) Save() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.cities) == 0 {
		return nil
	}
	path := filepath.Join(w.indexDir, FactsFile)
	data, err := jsonfile.Encode(factsFile{format, w.cities})
	if err != nil {
		return err
	}
	if len(data) > MaxFactsSize || len(w.cities) > maxCities {
		return hint.Wrap(fmt.Errorf("%s would be over the limit of %d MiB or %d cities", path, MaxFactsSize>>20, maxCities),
			"shorten the packs' "+pack.LicenceFile)
	}
	return writeChanged(path, data)
}

// Close saves, and lets other runs in.
func (w *Writer) Close() error {
	defer w.unlock()
	return w.Save()
}

func writeChanged(path string, data []byte) error {
	if old, err := safefile.ReadSmall(path, int64(len(data))); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return safefile.Explain(safefile.Write(path, data))
}
