// Package migrate converts the folders and repositories of earlier releases to the current formats.
// It is the only code that knows their records, which formats.go describes.
//
// [Folder] converts a folder in memory, and [Migration.Save] writes the result. [Repository] converts
// a repository's index to a catalog.
//
// The earlier releases are named by their commits, and tools/guard/testdata has a folder of each:
//
//   - 500aa05 stored conversions and recipes, but no options and no record of its packs.
//   - 57407a9 added state.json, with the options, and made-<version>.json, with the packs.
//   - f627dde added the record of links, and was the first to publish to a repository.
//
// Where a release stored no answer, the answer is inferred from its recipes and from the texts in its packs.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// Options say which folder to migrate.
type Options struct {
	Dir, Work string
	// Settings receives, in memory, the options that the folder remembered.
	Settings *settings.File
	Flags    settings.Flags // those of the command that runs, which may name the engine
	Hash     func(ctx context.Context, path string) (string, error)
}

// A Migration is a folder in the current formats, in memory.
type Migration struct {
	// Records holds the record of each city that has no city.json yet, by the name of its folder. The folder may not exist.
	Records map[string]record.City
	// Catalog is the folder's own, and Hosted the repository's as it was last seen. Either may be nil.
	Catalog, Hosted *catalog.Catalog
	// Renames holds the new path of each checkpoint, by its old one.
	Renames map[string]string
	Notes   []string

	opts        Options
	links       oldLinks
	tableHashes []string // of the PRODUCTION.csv files that reprise wrote
	err         error    // why a record that may be sound could not be read
	// keptTexts holds the path that each wording without a file was given.
	keptTexts map[string]string
	// packs holds the paths of the folder's packs, by pack.IDKey and then by version.
	packs map[string]map[string][]string
}

// Folder reads the records of an earlier release, and writes nothing.
func Folder(ctx context.Context, opts Options) (*Migration, error) {
	m := &Migration{Records: map[string]record.City{}, Renames: map[string]string{}, opts: opts, keptTexts: map[string]string{}}
	state := m.readState()
	cities := m.readCities(ctx, state)
	// A migration that has begun has saved the settings and the catalogs, and may have moved their sources away.
	if !safefile.Exists(m.journalPath()) {
		m.migrateOptions(state, cities)
		if err := m.migrateCatalogs(); err != nil {
			return nil, err
		}
	}
	if m.err != nil {
		return nil, m.err
	}
	if err := m.migrateCities(ctx, cities); err != nil {
		return nil, err
	}
	if m.Catalog != nil {
		m.addSuperseded()
	}
	return m, ctx.Err()
}

func (m *Migration) migrateCities(ctx context.Context, cities []*city) error {
	// The other flags say what is wanted from now on, but 500aa05 didn't remember its template, so the command may be giving it again.
	flags := maps.Clone(m.opts.Flags)
	maps.DeleteFunc(flags, func(k *settings.Key, _ []string) bool { return k != settings.Template })
	wanted, err := m.opts.Settings.Decode(flags)
	if err != nil {
		return cli.WrongCall(err)
	}
	for _, c := range cities {
		if c.isMigrated {
			continue
		}
		spec, _ := wanted.Spec(c.name) // The plan reports a text that can't be read.
		m.Records[c.folder] = c.record(spec)
		m.findCheckpoints(ctx, c)
	}
	return nil
}

// readOld returns an old record, and whether it could be read. If it is damaged, a note says what that costs.
// A record that is locked, or of a later format, stops the migration instead: it runs only once, and would lose the content.
func readOld[T any](m *Migration, path string, newest int, cost string) (T, bool) {
	content, err := jsonfile.Read[T](path, newest)
	switch {
	case err == nil || errors.Is(err, fs.ErrNotExist):
	case errors.Is(err, jsonfile.ErrNewer) || errors.As(err, new(*fs.PathError)):
		m.err = cmp.Or(m.err, err)
	default:
		m.note("%s is damaged, so %s", path, cost)
	}
	return content, err == nil
}

func (m *Migration) note(format string, args ...any) {
	m.Notes = append(m.Notes, fmt.Sprintf(format, args...))
}
