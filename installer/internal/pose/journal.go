package pose

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A part is a piece of an install that one rename moves.
type part string

const (
	partMods    part = "mods"
	partModules part = "modules"
	partReceipt part = "receipt"
)

// Parts leave in this order and arrive in the reverse one. The engine loads a pack by its
// Mods folder, so wherever that folder is present, the rest of its pack is too.
var leavingOrder = []part{partMods, partModules, partReceipt}

const stagingFolder = "_pose"

// A journal describes a change: the parts Out go to Backup, then the parts In come from
// Source. How far it got is read from the disk, so the two can't disagree.
type journal struct {
	Format int    `json:"format"`
	Pack   string `json:"pack"`
	Source string `json:"source,omitempty"`
	Backup string `json:"backup,omitempty"`
	Out    []part `json:"out,omitempty"`
	In     []part `json:"in,omitempty"`
}

func (g *Game) journalPath() string { return g.statePath("journal.json") }

// inGame returns where a part lies when it is installed.
func (g *Game) inGame(p part, id string) string {
	if p == partReceipt {
		return g.statePath("receipts", id+".json")
	}
	return inFolder(g.root, p, id)
}

// inFolder returns where a part lies in a folder of _pose or _ancien.
func inFolder(dir string, p part, id string) string {
	switch p {
	case partMods:
		return filepath.Join(dir, pack.ModsDir(id))
	case partModules:
		return filepath.Join(dir, pack.ModulesDir(id))
	}
	return filepath.Join(dir, "receipt.json")
}

// writeJournal stores paths inside the game as relative ones, so that a game that is moved
// or copied after a crash settles its own files.
func (g *Game) writeJournal(j journal) error {
	j.Format = recordFormat
	for _, path := range []*string{&j.Source, &j.Backup} {
		if rel, err := filepath.Rel(g.root, *path); *path != "" && err == nil && filepath.IsLocal(rel) {
			*path = filepath.ToSlash(rel)
		}
	}
	return storeRecord(g, g.journalPath(), &j)
}

func (g *Game) readJournal() (journal, error) {
	var j journal
	if err := readRecord(g.journalPath(), &j); err != nil {
		return j, err
	}
	for _, path := range []*string{&j.Source, &j.Backup} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(g.root, *path)
		}
	}
	unknownPart := slices.ContainsFunc(slices.Concat(j.Out, j.In), func(p part) bool { return !slices.Contains(leavingOrder, p) })
	if unknownPart || pack.CheckID(j.Pack) != nil || len(j.In) > 0 && j.Source == "" || len(j.Out) > 0 && j.Backup == "" {
		return j, damagedRecord(g.journalPath())
	}
	return j, nil
}

type move struct {
	from, to string
	leaving  bool
}

func (g *Game) moves(j journal) []move {
	var moves []move
	for _, p := range j.Out {
		moves = append(moves, move{g.inGame(p, j.Pack), inFolder(j.Backup, p, j.Pack), true})
	}
	for _, p := range j.In {
		moves = append(moves, move{inFolder(j.Source, p, j.Pack), g.inGame(p, j.Pack), false})
	}
	return moves
}

// made returns the moves that have happened, which are always the first ones.
func made(moves []move) []move {
	for i, m := range moves {
		// The place that a part has left may hold its successor by now.
		if !safefile.Exists(m.to) || !m.leaving && safefile.Exists(m.from) {
			return moves[:i]
		}
	}
	return moves
}

// ErrNotUndone marks a failure after which the previous pack could not be put back yet.
var ErrNotUndone = errors.New("the previous state could not be put back yet, and the next run will do so")

// swap moves what is installed of the pack to a new folder of _ancien, and the pack in
// source, if there is one, into the game. It returns that new folder, if it needed one.
func (g *Game) swap(id, source, workDir string) (backup string, err error) {
	j := journal{Pack: id, Source: source}
	for _, p := range leavingOrder {
		if safefile.Exists(g.inGame(p, id)) {
			j.Out = append(j.Out, p)
		}
		if source != "" && safefile.Exists(inFolder(source, p, id)) {
			j.In = slices.Insert(j.In, 0, p)
		}
	}
	if len(j.Out) > 0 {
		j.Backup = g.newBackupName(workDir, id)
	}
	if err := g.apply(j); err != nil {
		return "", g.abandon(err)
	}
	// The change is made. Should tidying up fail, the journal stays for the next run.
	_ = g.settle()
	if slices.Equal(j.Out, []part{partReceipt}) {
		return "", nil
	}
	return j.Backup, nil
}

func (g *Game) apply(j journal) error {
	if err := g.writeJournal(j); err != nil {
		return err
	}
	if j.Backup != "" {
		if err := createRecord(g.disk, originPath(j.Backup), &origin{recordFormat, g.root}); err != nil {
			return err
		}
	}
	moves := g.moves(j)
	for _, m := range moves {
		// If only the sync after the last rename failed, the game has the new state.
		if err := g.disk.move(m.from, m.to); err != nil && len(made(moves)) < len(moves) {
			return err
		}
	}
	return nil
}

// abandon undoes the change that failed with cause.
func (g *Game) abandon(cause error) error {
	if err := g.settle(); errors.Is(err, ErrNotUndone) {
		return fmt.Errorf("%w; %w", cause, err)
	}
	return cause
}

// settle ends the change in the journal: it stands if every move was made, and is undone
// otherwise. It can itself be interrupted at any point.
func (g *Game) settle() error {
	j, err := g.readJournal()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	moves := g.moves(j)
	// With a Mods folder in place the game has a whole pack, be it one that the player has unzipped since.
	if done := made(moves); len(done) < len(moves) && !safefile.Exists(g.inGame(partMods, j.Pack)) {
		for _, m := range slices.Backward(done) {
			if err := g.disk.move(m.to, m.from); err != nil {
				return fmt.Errorf("%w: %w", ErrNotUndone, err)
			}
		}
	}
	if len(moves) > 0 {
		// Tidying removes what made reads, so the moves must be off the record first.
		j.Out, j.In = nil, nil
		if err := g.writeJournal(j); err != nil {
			return err
		}
	}
	return g.tidy(j)
}

func (g *Game) tidy(j journal) error {
	if staging := filepath.Dir(j.Source); filepath.Base(staging) == stagingFolder {
		// An unzipped copy that resists is only wasted space, and must not block the game's other changes.
		_ = g.disk.remove(j.Source)
		_ = os.Remove(staging)
		_ = os.Remove(filepath.Dir(staging))
	}
	removeIfEmptied(j.Source, j.Pack)
	removeIfEmptied(j.Backup, j.Pack)
	return g.disk.remove(g.journalPath())
}
