// Package migrate takes up the folders and repositories of earlier releases. It is the only code that knows their records.
package migrate

import (
	"context"
	"errors"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// WorkFolder returns the work folder that an earlier release used for the output folder dir. It
// returns "" if dir is not such a folder, or has been migrated.
func WorkFolder(dir string) string { return "" }

// IsNeeded reports whether a folder still has the records of an earlier release. It is quick, since every command asks.
func IsNeeded(dir, work string) bool { return false }

// Options say which folder to migrate.
type Options struct {
	Dir, Work string
	// Settings receives, in memory, the options that the folder remembered.
	Settings *settings.File
	Flags    settings.Flags // those of the command that runs, which may name the engine
	Hash     func(ctx context.Context, path string) (string, error)
}

// A Migration is a folder in today's formats, in memory.
type Migration struct {
	Records map[string]record.City // by the name of each city's folder
	// Catalog is the folder's own, and Hosted the repository's as it was last seen. Either may be nil.
	Catalog, Hosted *catalog.Catalog
	// Renames holds the new path of each checkpoint, by its old one.
	Renames map[string]string
	Notes   []string
}

// Folder reads the records of an earlier release, and writes nothing.
func Folder(ctx context.Context, opts Options) (*Migration, error) {
	return nil, errors.ErrUnsupported
}

// Save writes the records and renames the checkpoints, and then gives each old record to setAside.
// The caller has saved the settings and both catalogs already.
func (m *Migration) Save(ctx context.Context, setAside func(path string) error) error {
	return errors.ErrUnsupported
}

// Repository returns the catalog of a repository that has an LPCityMaps.json and no catalog.json.
// Its Settings are those that the published packs show, and texts holds the files that they name, by
// [settings.TextPath]. Read returns a file of the repository, or an error that matches fs.ErrNotExist.
func Repository(read func(path string, limit int64) ([]byte, error)) (c *catalog.Catalog, texts map[string][]byte, err error) {
	return nil, nil, errors.ErrUnsupported
}
