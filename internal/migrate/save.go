package migrate

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// journalName, in the work folder, exists while Save is unfinished.
const journalName = "migration.json"

// tableHashes lists the PRODUCTION.csv files that reprise wrote, by hash. It may replace only those.
// It is the content of the journal, and of a night.json that has no rows yet.
type tableHashes struct {
	Format int      `json:"format"`
	Tables []string `json:"table_sha256"`
}

func (m *Migration) journalPath() string { return filepath.Join(m.opts.Work, journalName) }

// Save writes the records and renames the checkpoints, and then gives each old record to setAside.
// The caller holds the folder's lock, and has saved the settings and both catalogs already.
//
// It may be stopped anywhere. No old record is moved until every city has its city.json, and the
// journal has the next command call Folder and Save again, which leave what is done as it is.
func (m *Migration) Save(ctx context.Context, setAside func(path string) error) error {
	safefile.Sweep(m.opts.Dir)
	safefile.Sweep(m.opts.Work)
	if err := jsonfile.Write(m.journalPath(), tableHashes{1, m.tableHashes}); err != nil {
		return safefile.Explain(err)
	}
	if err := rename(m.Renames); err != nil {
		return err
	}
	for _, folder := range slices.Sorted(maps.Keys(m.Records)) {
		dir := filepath.Join(m.opts.Work, folder)
		safefile.Sweep(dir)
		if err := cmp.Or(m.Records[folder].Write(dir), ctx.Err()); err != nil {
			return err
		}
	}
	for _, path := range m.oldRecords() {
		if err := cmp.Or(setAside(path), ctx.Err()); err != nil {
			return err
		}
	}
	if night := filepath.Join(m.opts.Dir, nightName); len(m.tableHashes) > 0 && !safefile.Exists(night) {
		if err := jsonfile.Write(night, tableHashes{2, m.tableHashes}); err != nil {
			return safefile.Explain(err)
		}
	}
	return safefile.Explain(os.Remove(m.journalPath()))
}

func (m *Migration) oldRecords() []string {
	var paths []string
	for _, folder := range record.Folders(m.opts.Work) {
		paths = append(paths, cityRecords(filepath.Join(m.opts.Work, folder))...)
	}
	inOutput := []string{linksName}
	if !hasCurrentNight(m.opts.Dir) {
		inOutput = append(inOutput, nightName)
	}
	return slices.Concat(paths, existingFiles(m.opts.Work, workRecords), existingFiles(m.opts.Dir, inOutput))
}
