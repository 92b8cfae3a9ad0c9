package pose

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/names"
)

// A change is what the journal describes: first the parts listed in out move to backup, then those
// listed in in move from source. The journal doesn't say how far it got: that is read from the disk, so it can't be wrong.
type change struct {
	id             string
	source, backup folders
	out, in        []part
}

// A journal is a change as it is stored.
type journal struct {
	Format int    `json:"format"`
	Pack   string `json:"pack"`
	Source string `json:"source,omitempty"`
	Backup string `json:"backup,omitempty"`
	Out    []part `json:"out,omitempty"`
	In     []part `json:"in,omitempty"`
	// Format 2 adds the parts whose folder is another than Source or Backup.
	Sources folders `json:"sources,omitempty"`
	Backups folders `json:"backups,omitempty"`
}

func (g *Game) journalPath() string { return g.statePath("journal.json") }

func (g *Game) writeJournal(c change) error {
	if g.scratch {
		return nil
	}
	j := journal{Format: journalFormat, Pack: c.id, Out: c.out, In: c.in}
	j.Source, j.Sources = g.encodeFolders(c.source)
	j.Backup, j.Backups = g.encodeFolders(c.backup)
	return storeRecord(g, g.journalPath(), &j)
}

func (g *Game) readJournal() (change, error) {
	j, err := readRecord[journal](g.journalPath(), journalFormat)
	if err != nil {
		return change{}, err
	}
	unknownPart := slices.ContainsFunc(slices.Concat(j.Out, j.In), func(p part) bool { return !slices.Contains(leavingOrder, p) })
	if unknownPart || names.CheckFile(j.Pack) != nil || len(j.In) > 0 && j.Source == "" || len(j.Out) > 0 && j.Backup == "" {
		return change{}, damagedRecord(g.journalPath())
	}
	return change{j.Pack, g.decodeFolders(j.Source, j.Sources), g.decodeFolders(j.Backup, j.Backups), j.Out, j.In}, nil
}

// encodeFolders makes paths inside the game relative, so that a game that is moved or copied
// after a crash settles its own files.
func (g *Game) encodeFolders(f folders) (common string, others folders) {
	relative := func(path string) string {
		if rel, err := filepath.Rel(g.root, path); path != "" && err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
		return path
	}
	others = folders{}
	for p, dir := range f {
		if dir != f[partMods] {
			others[p] = relative(dir)
		}
	}
	return relative(f[partMods]), others
}

func (g *Game) decodeFolders(common string, others folders) folders {
	if common == "" {
		return nil
	}
	f := folders{}
	for _, p := range leavingOrder {
		f[p] = cmp.Or(others[p], common)
		if !filepath.IsAbs(f[p]) {
			f[p] = filepath.Join(g.root, f[p])
		}
	}
	return f
}
