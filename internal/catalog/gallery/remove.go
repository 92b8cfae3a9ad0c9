package gallery

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Remove takes out the cities for which gone is true, with their pictures, and saves the rest.
func (w *Writer) Remove(gone func(id string, c City) bool) error {
	w.mu.Lock()
	before := w.cities.Files()
	removed := len(w.cities)
	maps.DeleteFunc(w.cities, gone)
	removed -= len(w.cities)
	after := w.cities.Files()
	w.mu.Unlock()
	if removed == 0 {
		return nil
	}
	err := w.Save()
	for _, file := range before {
		if _, kept := slices.BinarySearch(after, file); !kept && err == nil {
			if err = os.Remove(filepath.Join(w.indexDir, file)); errors.Is(err, fs.ErrNotExist) {
				err = nil
			}
		}
	}
	return safefile.Explain(err)
}
