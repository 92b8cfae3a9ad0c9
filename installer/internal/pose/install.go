package pose

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	stagingFolder   = "_pose"
	clusterSize     = 4 << 10
	spaceForRecords = 256 << 10
)

// A Label is what the list of cities says of a pack, kept in its receipt.
type Label struct {
	City      string `json:"city"`
	Version   string `json:"version"`
	ZipSHA256 string `json:"zip_sha256"`
}

// An Outcome tells what Install did.
type Outcome struct {
	Checked   pack.Checked
	Unchanged bool   // the same files were there already
	Backup    string // the folder that holds the previous install, if there was one
}

// InstallOptions configure Install.
type InstallOptions struct {
	Label    Label
	Check    pack.CheckOptions // its Sink is not used
	Progress func(done int64)  // is told how many bytes are unzipped; may be nil
}

// Install places the pack, if it passes pack.Check. The pack is unzipped into _pose while it is
// checked, and reaches the game only after that. ctx can stop the unzipping, but not the renames that follow it.
func (g *Game) Install(ctx context.Context, p *pack.Archive, opts InstallOptions) (outcome Outcome, err error) {
	err = g.locked(ctx, func() (err error) {
		outcome, err = g.install(ctx, p, opts)
		return err
	})
	return outcome, err
}

func (g *Game) install(ctx context.Context, p *pack.Archive, opts InstallOptions) (Outcome, error) {
	r := &receipt{Format: recordFormat, Pack: p.ID, Label: opts.Label, PluginVersion: p.Version, Time: g.now().UTC()}
	for _, f := range p.Files {
		r.Files = append(r.Files, receiptFile{f.Path, f.Size, f.CRC32})
	}
	installed := g.locate(p.ID)
	old, receiptErr := installed.readReceipt()
	differs := func(f receiptFile) bool { return g.checkFile(ctx, installed, f) != nil }
	// If the new pack only drops a file, the others are all in place, but that file must still go.
	if r.covers(old) && !slices.ContainsFunc(r.Files, differs) {
		opts.Check.Sink = nil
		checked, err := p.Check(ctx, opts.Check)
		if err == nil && (receiptErr != nil || old.Label != opts.Label) {
			err = storeRecord(g, installed.parts[partReceipt], r)
		}
		return Outcome{Checked: checked, Unchanged: true}, err
	}
	workDirs, err := g.chooseWorkDirs()
	if err != nil {
		return Outcome{}, err
	}
	if err := needSpace(p, workDirs); err != nil {
		return Outcome{}, err
	}
	stage, err := g.newStage(workDirs, p.ID)
	if err != nil {
		return Outcome{}, g.abandon(err)
	}
	checked, err := g.unzip(ctx, p, stage.locate(p.ID), r, opts)
	if err != nil {
		return Outcome{}, g.abandon(err)
	}
	backup, err := g.swap(p.ID, stage, workDirs)
	return Outcome{Checked: checked, Backup: backup}, err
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

// newStage names fresh folders of _pose, and journals them. It first removes this game's old ones, which an
// antivirus may have kept from being deleted. It leaves the others, since other copies of the game share _pose.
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

// unzip writes the pack and its receipt into stage, in the same read that checks the pack.
func (g *Game) unzip(ctx context.Context, p *pack.Archive, stage location, r *receipt, opts InstallOptions) (pack.Checked, error) {
	counter := &byteCounter{report: opts.Progress}
	opts.Check.Sink = func(f pack.File, write func(io.Writer) error) error {
		err := g.disk.create(stage.file(f.Path), func(w io.Writer) error { return write(io.MultiWriter(w, counter)) })
		return cmp.Or(g.CheckPresent(), err)
	}
	checked, err := p.Check(ctx, opts.Check)
	if err != nil {
		return pack.Checked{}, err
	}
	if err := createRecord(g.disk, stage.parts[partReceipt], r); err != nil {
		return pack.Checked{}, err
	}
	return checked, ctx.Err()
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
