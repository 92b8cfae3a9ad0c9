package pose

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A receipt lists what an install placed. It travels to and from _ancien with its pack.
type receipt struct {
	Format int    `json:"format"`
	Pack   string `json:"pack"`
	Label
	PluginVersion string        `json:"plugin_version"`
	Time          time.Time     `json:"time"`
	Files         []receiptFile `json:"files"`

	manifest pack.Manifest // as it is on the disk now
}

// A receiptFile repeats the zip's own record of a member. The zip's SHA-256 was checked at the install,
// so only later damage remains to be found, and a CRC finds that at the speed of the disk.
type receiptFile struct {
	Path  string `json:"path"`
	Size  int64  `json:"size"`
	CRC32 uint32 `json:"crc32"`
}

// covers reports whether r lists every path that old does.
func (r *receipt) covers(old *receipt) bool {
	listed := map[string]bool{}
	for _, f := range r.Files {
		listed[f.Path] = true
	}
	return !slices.ContainsFunc(old.Files, func(f receiptFile) bool { return !listed[f.Path] })
}

// ErrNoReceipt is the answer for a pack that the player or the game has placed.
var ErrNoReceipt = errors.New("it was placed by hand or by the game, so there is no receipt to check it against")

// readReceipt returns a copy's receipt. With an error, it returns one labelled from the .uplugin, without a hash or files.
func (l location) readReceipt() (*receipt, error) {
	r, err := readRecord[receipt](l.parts[partReceipt], recordFormat)
	m, _ := l.manifest()
	// If the player has unzipped another version over ours, the receipt no longer describes the pack.
	if errors.Is(err, fs.ErrNotExist) || err == nil && m.Version != "" && m.Version != r.PluginVersion {
		err = ErrNoReceipt
	}
	if err != nil {
		return &receipt{Label: Label{City: m.Title, Version: m.Version}, manifest: m}, err
	}
	r.manifest = m
	return r, nil
}

// open is readReceipt for a copy that may not be there, in which case the error is ErrNotInstalled.
// A pack that has a receipt counts as installed if either of its two folders is there.
func (l location) open() (*receipt, error) {
	if names.CheckFile(l.id) != nil || !hasFiles(l.parts[partMods]) && !hasFiles(l.parts[partModules]) {
		return new(receipt), ErrNotInstalled
	}
	r, err := l.readReceipt()
	// Without a receipt, only its id tells a city's pack from a player's mod.
	if err != nil && (pack.CheckID(l.id) != nil || !safefile.Exists(l.file(pack.PluginPath(l.id)))) {
		return new(receipt), ErrNotInstalled
	}
	return r, err
}

// hasFiles tells a pack from the empty folder that a mod manager may leave of it.
func hasFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !names.IsSystemFile(e.Name()) {
			return true
		}
	}
	return false
}

// A Report compares a copy of a pack with its receipt.
type Report struct {
	Label    // also set with ErrNoReceipt
	Manifest pack.Manifest
	Files    int      // in the receipt
	Faults   []string // a line for each that is missing or changed
	Extra    []string // files in the pack's folders that the install did not place
}

// Verify reads every installed file of the pack.
func (g *Game) Verify(ctx context.Context, id string) (Report, error) {
	return g.verify(ctx, g.locate(id))
}

// VerifyBackup reads every file of a backup.
func (g *Game) VerifyBackup(ctx context.Context, b Backup) (Report, error) {
	return g.verify(ctx, g.foldersOf(b).locate(b.ID))
}

func (g *Game) verify(ctx context.Context, l location) (Report, error) {
	r, err := l.open()
	report := Report{Label: r.Label, Manifest: r.manifest, Files: len(r.Files)}
	if err != nil {
		return report, err
	}
	placed := map[string]bool{}
	for _, f := range r.Files {
		placed[f.Path] = true
		if err := g.checkFile(ctx, l, f); err != nil {
			report.Faults = append(report.Faults, err.Error())
		}
	}
	g.rememberDamage(l, r)
	for _, tree := range []string{pack.ModsDir(r.Pack), pack.ModulesDir(r.Pack)} {
		// A folder that can't be read is among the faults already.
		_ = fs.WalkDir(os.DirFS(l.file(tree)), ".", func(name string, d fs.DirEntry, err error) error {
			name = path.Join(tree, name)
			if err == nil && !d.IsDir() && !placed[name] && !names.IsSystemFile(name) {
				report.Extra = append(report.Extra, name)
			}
			return nil
		})
	}
	return report, ctx.Err()
}

func (g *Game) checkFile(ctx context.Context, l location, f receiptFile) error {
	if names.IsSystemFile(f.Path) {
		return nil // Explorer rewrites these at will
	}
	same, err := g.matches(ctx, f, l.file(f.Path))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is missing", f.Path)
	case err != nil:
		return fmt.Errorf("%s can't be read: %w", f.Path, err)
	case !same:
		return fmt.Errorf("%s has changed", f.Path)
	}
	return nil
}

func (g *Game) matches(ctx context.Context, f receiptFile, path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() != f.Size {
		return false, err
	}
	crc := crc32.NewIEEE()
	if _, err := safefile.Copy(ctx, crc, file); err != nil {
		return false, err
	}
	g.intact.Store(fileState{f, info.ModTime().UnixNano()}, crc.Sum32() == f.CRC32)
	return crc.Sum32() == f.CRC32, nil
}
