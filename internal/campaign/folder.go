// Package campaign decides what is left to do for each city, and does it.
//
// [Open] reads a folder: its settings, each city's record, the catalog and the files. [Plan], a pure
// function, then gives each city its state and its steps. [Folder.Produce] runs those steps, and
// its dry run, status, the report and [Folder.Publish] read the same plans.
package campaign

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/migrate"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// Options say which folder to open, and what for.
type Options struct {
	Config string // the settings, if they are named
	// Dir names the output folder, and Work the work folder of a command that takes only that. Both may be empty.
	Dir, Work string
	// MakesPacks is set for a command that makes packs or recipes. It never takes the current folder for its output unasked.
	MakesPacks bool
	Flags      settings.Flags

	// Writes is set for a command that changes the folder, unless its flags ask for a dry run.
	// The folder is then locked until Close, and its settings are saved.
	Writes bool
	// RecordsOnly is set for a command that needs each city's source and record, and no plan.
	RecordsOnly bool
	// Repository says whether the repository is asked what others have changed.
	Repository RepositoryUse
	Token      string
	Client     *web.Client // nil for the usual one

	// Refused, if set, is told why a command that writes can't start, while it still has the folder's lock.
	Refused func(dir string, err error)
	// Tell, if set, gets each event. No two calls overlap.
	Tell func(Event)
}

// A Folder is a campaign's folder, with a plan for each city.
type Folder struct {
	Dir, Work string
	Settings  *settings.Settings
	Cities    []*City // in name order
	// Problems are the failures that are no city's, such as an input that isn't there.
	Problems []Problem
	Notes    []Note
	LastRun  LastRun

	// Catalog is the folder's own. Hosted is the repository's as it was last seen, or nil if there is no repository.
	Catalog, Hosted *catalog.Catalog

	opts          Options
	writes        bool
	file          *settings.File
	borrowed      bool             // the settings are another folder's
	lostSettings  error            // set if the settings that the folder was made with are gone
	hasConflict   bool             // a key was changed both here and in the repository, which stops any command that writes
	pendingEdits  []SettingsEdited // told once they are saved
	migration     *migrate.Migration
	repository    *publish.Repository // nil unless it has answered
	bundleAddress string              // the address that the players' bundles read, or ""
	client        *web.Client
	cache         *cache
	inputs        inputs
	archive       archive
	unlock        func()
	isLocked      bool
	telling       sync.Mutex
}

// Open reads a folder and plans each of its cities. Close it.
func Open(ctx context.Context, opts Options) (*Folder, error) {
	f := &Folder{opts: opts, client: opts.Client, archive: archive{folders: map[string]string{}}, unlock: func() {}}
	if f.client == nil {
		f.client = f.newClient()
	}
	if err := f.open(ctx); err != nil {
		if f.isLocked && opts.Refused != nil && ctx.Err() == nil {
			opts.Refused(f.Dir, err)
		}
		f.unlock()
		return nil, err
	}
	return f, nil
}

func (f *Folder) open(ctx context.Context) (err error) {
	if err := f.findSettings(); err != nil {
		return err
	}
	if err := f.decode(f.opts.Flags); err != nil {
		return err
	}
	f.writes = f.opts.Writes && !f.Settings.DryRun
	if f.lostSettings != nil && f.opts.Writes && !f.opts.Flags.Has(settings.Inputs) {
		return cli.WrongCall(f.lostSettings)
	}
	f.Work = cmp.Or(migrate.WorkFolder(f.Dir), f.Work)
	isCampaign := !f.file.IsNew() || safefile.Exists(f.Work) || safefile.Exists(filepath.Join(f.Dir, catalog.IndexName))
	if !isCampaign && !f.opts.Flags.Has(settings.Inputs) {
		return hint.Wrap(fmt.Errorf("%s is not a folder that reprise wrote, and there is no %s", f.Dir, settings.FileName),
			"give the folder that produce writes to, or start one with reprise init")
	}
	if f.file.IsNew() && f.opts.namedFolder() == "" && safefile.IsFile(filepath.Join(f.Work, settings.FileName)) {
		return cli.WrongCall(hint.New("there is no "+settings.FileName+" here", "name the folder that produce or convert wrote, such as "+f.Work))
	}
	if f.writes {
		unlock, err := safefile.Claim(f.Work)
		if err != nil {
			return err
		}
		f.unlock, f.isLocked = unlock, true
	}
	f.cache, f.LastRun = openCache(f.Work), readLastRun(f.Dir)
	if err := f.migrate(ctx); err != nil {
		return err
	}
	if err := f.readCatalogs(); err != nil {
		return err
	}
	return f.load(ctx)
}

// load settles what is wanted, from the repository, the file and the flags, and then plans each city.
func (f *Folder) load(ctx context.Context) error {
	for _, step := range []func(context.Context) error{f.takeInRepository, f.rememberFlags, f.saveSettings, f.planAll} {
		if err := step(ctx); err != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	return nil
}

// Close saves what the run has learnt, if it writes, and lets other runs into the folder.
func (f *Folder) Close() error {
	defer f.unlock()
	if !f.writes {
		return nil
	}
	return f.cache.save()
}

// Writes reports whether the command may change the folder.
func (f *Folder) Writes() bool { return f.writes }

// PacksDir returns the folder of the packs that reprise makes.
func (f *Folder) PacksDir() string { return filepath.Join(f.Dir, "packs") }

// IsConvertOnly reports whether the folder only holds conversions, as one that convert wrote does.
func (f *Folder) IsConvertOnly() bool {
	return safefile.Same(f.Dir, f.Work) && !f.opts.MakesPacks && !safefile.Exists(f.PacksDir())
}

// decode reads the settings as they are now. A fault in them is a wrong call, as one in the flags is.
func (f *Folder) decode(flags settings.Flags) (err error) {
	f.Settings, err = f.file.Decode(flags)
	if err != nil {
		return cli.WrongCall(err)
	}
	return nil
}

func (f *Folder) tell(e Event) {
	if f.opts.Tell == nil {
		return
	}
	f.telling.Lock()
	defer f.telling.Unlock()
	f.opts.Tell(e)
}

// note keeps a note for status and the report.
func (f *Folder) note(city, text string) { f.Notes = append(f.Notes, Note{City: city, Text: text}) }
