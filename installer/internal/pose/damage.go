package pose

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// A fileState is a file of a receipt with the time at which it was last written.
type fileState struct {
	receiptFile
	Modified int64 `json:"modified"` // in nanoseconds since 1970
}

// A damageRecord lists the files of a pack that Verify has found changed. A rename keeps
// a file's time, so the record stays true of a copy that goes to _ancien and comes back.
type damageRecord struct {
	Format int         `json:"format"`
	Files  []fileState `json:"files"`
}

func (g *Game) damagePath(id string) string {
	return g.statePath("damage", strings.ToLower(id)+".json")
}

func (g *Game) knownDamage(id string) []fileState {
	record, _ := jsonfile.Read[damageRecord](g.damagePath(id), recordFormat) // if it can't be read, Verify finds the damage again
	return record.Files
}

// rememberDamage stores what has just been read of a copy's files, if the game can be written to.
func (g *Game) rememberDamage(l location, r *receipt) {
	before := g.knownDamage(l.id)
	damage := slices.Clone(before)
	for _, f := range r.Files {
		info, err := os.Stat(l.file(f.Path))
		if err != nil {
			continue
		}
		state := fileState{f, info.ModTime().UnixNano()}
		same, known := g.intact.Load(state)
		switch {
		case !known:
		case same.(bool):
			damage = slices.DeleteFunc(damage, func(other fileState) bool { return other == state })
		case !slices.Contains(damage, state):
			damage = append(damage, state)
		}
	}
	if path := g.damagePath(l.id); !slices.Equal(damage, before) && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		_ = jsonfile.Write(path, damageRecord{recordFormat, damage})
	}
}

// quickCheck reads a file that is newer than its receipt only if it is no larger than this, or was found damaged before.
const maxQuickRead = 1 << 20

// quickCheck is fast enough for a list of every city: it compares sizes, and recalls what Verify
// has found. The stamp changes with the size or the time of any file.
func (g *Game) quickCheck(l location, r *receipt) (damaged bool, stamp uint32) {
	written, err := os.Stat(l.parts[partReceipt])
	if err != nil {
		return false, 0
	}
	damage, times := g.knownDamage(l.id), crc32.NewIEEE()
	for _, f := range r.Files {
		if names.IsSystemFile(f.Path) {
			continue
		}
		info, err := os.Stat(l.file(f.Path))
		if err != nil {
			damaged = true
			continue
		}
		state := fileState{f, info.ModTime().UnixNano()}
		fmt.Fprintln(times, f.Path, info.Size(), state.Modified)
		same, known := g.intact.Load(state)
		wasDamaged := slices.ContainsFunc(damage, func(other fileState) bool { return other.receiptFile == f })
		switch {
		case damaged || info.Size() != f.Size || slices.Contains(damage, state):
			damaged = true
		case known:
			damaged = !same.(bool)
		case info.ModTime().After(written.ModTime()) && (f.Size <= maxQuickRead || wasDamaged):
			damaged = g.checkFile(context.Background(), l, f) != nil
		}
	}
	return damaged, times.Sum32()
}
