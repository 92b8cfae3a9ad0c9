package pose

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	stagingFolder   = "_pose"
	clusterSize     = 4 << 10
	spaceForRecords = 256 << 10
)

// A Label is what the index says of a pack, kept in its receipt.
type Label struct {
	City      string `json:"city"`
	Version   string `json:"version"`
	ZipSHA256 string `json:"zip_sha256"`
}

// An Outcome tells what Install did.
type Outcome struct {
	Unchanged bool   // the same files were there already
	Backup    string // the folder that holds the previous install, if there was one
}

// Install places the pack. progress, if not nil, hears how many bytes are unzipped.
// ctx can end the unzipping, but not the renames that follow it.
func (g *Game) Install(ctx context.Context, p *pack.Archive, label Label, progress func(done int64)) (o Outcome, err error) {
	err = g.locked(ctx, func() error {
		r := &receipt{Format: recordFormat, Pack: p.ID, Label: label, PluginVersion: p.Version, Time: g.now().UTC()}
		for _, f := range p.Files {
			r.Files = append(r.Files, receiptFile{f.Path, f.Size, f.CRC32})
		}
		installed := g.locate(p.ID)
		old, noReceipt := installed.readReceipt()
		differs := func(f receiptFile) bool { return g.checkFile(ctx, installed, f) != nil }
		// A build that only drops a file has more to do than write its receipt.
		o.Unchanged = r.covers(old) && !slices.ContainsFunc(r.Files, differs)
		if o.Unchanged {
			if noReceipt == nil && old.Label == label {
				return nil
			}
			return storeRecord(g, installed.parts[partReceipt], r)
		}
		workDirs, err := g.chooseWorkDirs()
		if err != nil {
			return err
		}
		if err := needSpace(p, workDirs); err != nil {
			return err
		}
		stage, err := g.newStage(workDirs, p.ID)
		if err == nil {
			err = g.unzip(ctx, p, stage.locate(p.ID), r, progress)
		}
		if err != nil {
			return g.abandon(err)
		}
		o.Backup, err = g.swap(p.ID, stage, workDirs)
		return err
	})
	return o, err
}

func needSpace(p *pack.Archive, workDirs folders) error {
	need := map[string]int64{}
	for _, f := range p.Files {
		part, _ := partOf(f.Path)
		need[workDirs[part]] += f.Size + clusterSize
	}
	for _, dir := range workDirs.distinct() {
		if err := safefile.NeedSpace(dir, need[dir]+spaceForRecords); err != nil {
			return cause.Tag(cause.DiskFull, err)
		}
	}
	return nil
}

// newStage names fresh folders of _pose, and journals them. It clears those of this game that an
// antivirus held when they were to go. Other copies of the game may be using _pose too.
func (g *Game) newStage(workDirs folders, id string) (folders, error) {
	ours := safefile.HashBytes([]byte(g.root))[:8] + "-"
	for _, dir := range workDirs.distinct() {
		entries, _ := os.ReadDir(filepath.Join(dir, id, stagingFolder))
		for _, e := range entries {
			if strings.HasPrefix(e.Name(), ours) {
				_ = safefile.RemoveAll(filepath.Join(dir, id, stagingFolder, e.Name()))
			}
		}
	}
	stage, name := folders{}, ours+rand.Text()[:6]
	for p, dir := range workDirs {
		stage[p] = filepath.Join(dir, id, stagingFolder, name)
	}
	return stage, g.writeJournal(change{id: id, source: stage})
}

func (g *Game) unzip(ctx context.Context, p *pack.Archive, stage location, r *receipt, progress func(int64)) error {
	counter := &byteCounter{report: progress}
	for _, f := range p.Files {
		err := g.disk.create(stage.file(f.Path), func(w io.Writer) error {
			return copyMember(ctx, io.MultiWriter(w, counter), f)
		})
		if err = cmp.Or(g.CheckPresent(), err); err != nil {
			return err
		}
	}
	if err := createRecord(g.disk, stage.parts[partReceipt], r); err != nil {
		return err
	}
	return ctx.Err()
}

func copyMember(ctx context.Context, w io.Writer, f pack.File) error {
	r, err := f.Open()
	if err == nil {
		_, err = safefile.Copy(ctx, w, r)
		err = errors.Join(err, r.Close())
	}
	if fromDisk := errors.As(err, new(*fs.PathError)); err != nil && !fromDisk && ctx.Err() == nil {
		return cause.Tag(cause.BadPack, hint.Wrap(fmt.Errorf("%s is damaged in the zip (%w)", f.Path, err), "the pack's maker must build it again"))
	}
	return err
}

type byteCounter struct {
	done   int64
	report func(int64)
}

func (c *byteCounter) Write(p []byte) (int, error) {
	c.done += int64(len(p))
	if c.report != nil {
		c.report(c.done)
	}
	return len(p), nil
}
