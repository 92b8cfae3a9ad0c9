package campaign

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"

	"github.com/lifeplay-revival/reprise/internal/migrate"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// keepEdits puts aside the edits to the settings since the last call, with their cause.
func (f *Folder) keepEdits(cause string) {
	if len(f.file.Edits) == 0 {
		return
	}
	f.ownSettings()
	f.pendingEdits = append(f.pendingEdits, SettingsEdited{Path: f.file.Path, Edits: f.file.Edits, Cause: cause, Saved: f.writes})
	f.file.Edits = nil
}

// migrate takes up the records of an earlier release. They are written only by saveSettings.
func (f *Folder) migrate(ctx context.Context) (err error) {
	if !migrate.IsNeeded(f.Dir, f.Work) {
		return nil
	}
	f.ownSettings()
	if !safefile.Same(f.Work, filepath.Join(f.Dir, workFolder)) {
		f.file.Set("", settings.Work, f.Work)
	}
	f.migration, err = migrate.Folder(ctx, migrate.Options{Dir: f.Dir, Work: f.Work, Settings: f.file, Flags: f.opts.Flags, Hash: f.cache.hash})
	if err != nil {
		return err
	}
	for _, text := range f.migration.Notes {
		f.note("", text)
	}
	f.keepEdits("that an earlier release had remembered")
	return nil
}

// rememberFlags writes the flags into the settings, and finds the cities. It comes after the
// repository's changes, so that a flag has the last word.
func (f *Folder) rememberFlags(ctx context.Context) error {
	flags := f.opts.Flags
	withdrawn := catalog.NewWithdrawals(f.file.Get("", settings.Withdraw))
	f.file.Remember(flags)
	if err := f.decode(flags.OneRun()); err != nil {
		return err
	}
	if err := f.findCities(ctx); err != nil {
		return err
	}
	for _, item := range flags[settings.Withdraw] {
		if err := f.checkWithdrawal(item, withdrawn); err != nil {
			return cli.WrongCall(err)
		}
	}
	if f.inputs.isNarrowed {
		f.file.RememberFor(flags, namesOf(f.chosen()))
	} else {
		f.file.RememberForAll(flags)
	}
	f.keepEdits("")
	return f.decode(flags.OneRun())
}

// checkWithdrawal refuses a new withdrawal that names nothing, since after such a slip the faulty pack is still offered.
func (f *Folder) checkWithdrawal(item string, already catalog.Withdrawals) error {
	name, _, _ := strings.Cut(item, "@")
	key, version := catalog.SplitWithdrawal(item)
	cities := f.where(func(c *City) bool { return c.key() == key })
	const anyway = "to withdraw it all the same, add it to withdraw in the settings"
	switch {
	case slices.Contains(already[key], version) || len(f.Problems) > 0:
		return nil
	case len(cities) == 0:
		return hint.New("--withdraw names "+name+", which is no city of this folder", cmp.Or(names.Suggest(name, namesOf(f.Cities)), anyway))
	case version == "":
		return nil
	}
	var versions []string
	for _, e := range f.live().ByCity()[key] {
		versions = append(versions, e.Version)
	}
	for _, file := range slices.Concat(f.inputs.own[key], f.inputs.earlier[key]) {
		versions = append(versions, file.Name.Version)
	}
	if !slices.ContainsFunc(versions, func(known string) bool { return isSameVersion(known, version) }) {
		return hint.New(fmt.Sprintf("--withdraw names %s, and %s has no such version", item, cities[0].Name), "run reprise status --verbose to see its pack; or, "+anyway)
	}
	return nil
}

// saveSettings writes the settings, once all that they name has been read without a fault.
// A migration and the copy of the repository follow, since both count on the settings being saved.
func (f *Folder) saveSettings(ctx context.Context) error {
	if err := f.readWanted(ctx); err != nil {
		return err
	}
	if f.writes {
		if err := cmp.Or(f.file.Save(), f.saveLastRun()); err != nil {
			return err
		}
	}
	for _, edited := range f.pendingEdits {
		f.tell(edited)
	}
	f.pendingEdits = nil
	if f.writes && f.migration != nil {
		if err := f.saveMigration(ctx); err != nil {
			return err
		}
	}
	return f.saveHosted()
}

func (f *Folder) saveMigration(ctx context.Context) error {
	if err := cmp.Or(f.saveHosted(), f.saveCatalog(f.Catalog, nil)); err != nil {
		return err
	}
	archive := ""
	err := f.migration.Save(ctx, func(path string) (err error) {
		archive, err = f.moveToArchive(path)
		return err
	})
	if err == nil && archive != "" {
		f.tell(Note{Text: "the records of an earlier release are now in each city's city.json, and the old files are in " + archive})
	}
	f.migration = nil
	return err
}

// ownSettings gives the folder a copy of the settings that it borrows, so that an edit never changes another folder's.
func (f *Folder) ownSettings() {
	if f.borrowed {
		edits := f.file.Edits
		f.file, f.borrowed = f.file.CopyTo(filepath.Join(f.Dir, settings.FileName)), false
		f.file.Set("", settings.Output, f.Dir)
		f.file.Edits = edits
	}
}
