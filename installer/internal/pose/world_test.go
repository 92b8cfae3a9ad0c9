package pose

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	oslo       = "lpm_city_oslo"
	oldVersion = "1.0.1"
	newVersion = "1.0.2"
	playerFile = "Mods/" + oslo + "/my notes.txt"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writePacks returns a folder with the two versions of the pack.
func writePacks(t testing.TB) string {
	dir := t.TempDir()
	must(t, fixtures.WritePack(filepath.Join(dir, oldVersion), fixtures.PackOptions{City: "Oslo", Version: oldVersion, PayloadSize: 2000, Seed: 1}))
	must(t, fixtures.WritePack(filepath.Join(dir, newVersion), fixtures.PackOptions{City: "Oslo", Version: newVersion, PayloadSize: 2000, Seed: 2,
		Extra: map[string]string{"LifePlay/Content/Modules/" + oslo + "/LICENCE.txt": "Free."}}))
	return dir
}

// A world is a game, its shared Downloads folder, and the packs to put in it.
type world struct {
	*Game
	t     testing.TB
	packs string
}

func newWorld(t testing.TB, packs string) *world {
	dir := memoryDir(t)
	must(t, fixtures.WriteGame(dir))
	return openWorld(t, dir, packs)
}

// memoryDir is t.TempDir, but in memory where Linux offers that: the crash tests make over a thousand games.
func memoryDir(t testing.TB) string {
	if runtime.GOOS == "linux" {
		if dir, err := os.MkdirTemp("/dev/shm", "citymaps"); err == nil {
			t.Cleanup(func() { _ = os.RemoveAll(dir) })
			return dir
		}
	}
	return t.TempDir()
}

func openWorld(t testing.TB, dir, packs string) *world {
	g := NewGame(filepath.Join(dir, "LifePlay"), filepath.Join(dir, "AppData", "Downloads"))
	g.disk.volatile, g.disk.sleep = true, func(time.Duration) {}
	return &world{g, t, packs}
}

func (w *world) install(version string) (Outcome, error) {
	p, err := pack.Open(filepath.Join(w.packs, version), oslo)
	must(w.t, err)
	defer p.Close()
	return w.Install(w.t.Context(), p, InstallOptions{Label: Label{City: "Oslo", Version: version, ZipSHA256: version}})
}

func (w *world) mustInstall(version string) Outcome {
	w.t.Helper()
	o, err := w.install(version)
	must(w.t, err)
	return o
}

func (w *world) rollback() error {
	_, err := w.Rollback(w.t.Context(), oslo, w.NewestBackups()[oslo].Dir, pack.CheckOptions{})
	return err
}

// link moves a folder of the game to another volume, and leaves a link in its place.
func (w *world) link(folder string) (target string) {
	w.t.Helper()
	path, target := filepath.Join(w.root, folder), filepath.Join(otherVolume(w.t), "Linked")
	must(w.t, os.MkdirAll(path, 0o777))
	must(w.t, os.CopyFS(target, os.DirFS(path)))
	must(w.t, os.RemoveAll(path))
	must(w.t, os.Symlink(target, path))
	return target
}

// otherVolume returns an empty folder that no rename reaches from a world.
func otherVolume(t testing.TB) string {
	other := t.TempDir()
	if os.Rename(memoryDir(t), filepath.Join(other, "probe")) == nil {
		t.Skip("there is no second volume")
	}
	return other
}

// backups returns the folders of _ancien, by name.
func (w *world) backups() map[string][]string {
	byName := map[string][]string{}
	for _, ancien := range w.BackupDirs() {
		entries, _ := os.ReadDir(ancien)
		for _, e := range entries {
			byName[e.Name()] = append(byName[e.Name()], filepath.Join(ancien, e.Name()))
		}
	}
	return byName
}

func (w *world) write(path, content string) {
	w.t.Helper()
	path = filepath.Join(w.root, path)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(w.t, os.WriteFile(path, []byte(content), 0o666))
}

// A tree maps the files of a pack to their hashes.
type tree map[string]string

func readTree(t testing.TB, dir string) tree {
	files := tree{}
	for _, top := range []string{"Mods", "Content/Modules"} {
		_ = fs.WalkDir(os.DirFS(dir), top, func(path string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() {
				files[path], _, err = safefile.Hash(t.Context(), filepath.Join(dir, path))
				must(t, err)
			}
			return nil
		})
	}
	return files
}

func (w *world) installed() tree { return readTree(w.t, w.root) }

// everywhere returns what the game and each folder of _ancien hold.
func (w *world) everywhere() []tree {
	trees := []tree{w.installed()}
	for _, dirs := range w.backups() {
		whole := tree{}
		for _, dir := range dirs {
			maps.Copy(whole, readTree(w.t, dir))
		}
		trees = append(trees, whole)
	}
	return trees
}

func (a tree) equals(b tree) bool { return maps.Equal(a, b) }

// litter returns what a change has left behind of its own working files.
func (w *world) litter() (paths []string) {
	for _, dir := range append(w.workDirs(), w.statePath()) {
		_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() && (strings.Contains(path, stagingFolder+string(filepath.Separator)) || d.Name() == "journal.json") {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}
