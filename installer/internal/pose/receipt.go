package pose

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"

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
}

// A receiptFile repeats the zip's own record of a member. SHA-256 has vouched for that zip;
// what is left to find is damage, and a CRC finds it at the speed of the disk.
type receiptFile struct {
	Path  string `json:"path"`
	Size  int64  `json:"size"`
	CRC32 uint32 `json:"crc32"`
}

// ErrNoReceipt is the answer for a pack that the player or the game has placed.
var ErrNoReceipt = errors.New("it was placed by hand or by the game, so there is no receipt to check it against")

func (g *Game) readReceipt(id string) (*receipt, error) {
	r := new(receipt)
	err := readRecord(g.inGame(partReceipt, id), r)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoReceipt
	}
	if err != nil {
		return nil, err
	}
	// Another version, unzipped over ours, is not the pack of this receipt.
	if m, err := pack.ReadManifest(g.root, id); err == nil && m.Version != "" && m.Version != r.PluginVersion {
		return nil, ErrNoReceipt
	}
	return r, nil
}

// Installed returns the packs that the game has, by id. One without a receipt is labelled
// from its .uplugin, and has no hash.
func (g *Game) Installed() map[string]Label {
	packs := map[string]Label{}
	entries, _ := os.ReadDir(filepath.Join(g.root, "Mods"))
	for _, e := range entries {
		if label, ok := g.label(e.Name()); ok {
			packs[e.Name()] = label
		}
	}
	return packs
}

func (g *Game) label(id string) (label Label, installed bool) {
	if !hasFiles(g.inGame(partMods, id)) || pack.CheckID(id) != nil {
		return Label{}, false
	}
	if r, err := g.readReceipt(id); err == nil {
		return r.Label, true
	}
	m, _ := pack.ReadManifest(g.root, id)
	return Label{City: m.Title, Version: m.Version}, safefile.Exists(filepath.Join(g.root, pack.PluginPath(id)))
}

// hasFiles tells a pack from the empty folder that a mod manager may leave of it.
func hasFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0
}

// A Report compares an install with its receipt.
type Report struct {
	Files  int      // in the receipt
	Faults []string // a line for each that is missing or changed
	Extra  []string // files in the pack's folders that the install did not place
}

// Verify reads every installed file of the pack.
func (g *Game) Verify(ctx context.Context, id string) (Report, error) {
	if _, ok := g.label(id); !ok {
		return Report{}, ErrNotInstalled
	}
	r, err := g.readReceipt(id)
	if err != nil {
		return Report{}, err
	}
	report := Report{Files: len(r.Files)}
	placed := map[string]bool{}
	for _, f := range r.Files {
		placed[f.Path] = true
		if err := g.checkFile(ctx, f); err != nil {
			report.Faults = append(report.Faults, err.Error())
		}
	}
	for _, tree := range []string{pack.ModsDir(id), pack.ModulesDir(id)} {
		// A folder that can't be read is among the faults already.
		_ = fs.WalkDir(os.DirFS(g.root), tree, func(path string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() && !placed[path] {
				report.Extra = append(report.Extra, path)
			}
			return nil
		})
	}
	return report, ctx.Err()
}

func (g *Game) checkFile(ctx context.Context, f receiptFile) error {
	same, err := f.matches(ctx, filepath.Join(g.root, f.Path))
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

func (f receiptFile) matches(ctx context.Context, path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	crc := crc32.NewIEEE()
	size, err := safefile.Copy(ctx, crc, file)
	return size == f.Size && crc.Sum32() == f.CRC32, err
}
