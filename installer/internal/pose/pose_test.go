package pose

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// A kill keeps the system's cache and a power cut doesn't, so only the order of the syncs can show this.
func TestEverythingIsSyncedBeforeTheNextRename(t *testing.T) {
	w := newWorld(t, writePacks(t))
	w.mustInstall(oldVersion)
	unsynced := map[string]bool{}
	var renamed []string
	w.disk.fault = func(op, path string) error {
		switch op {
		case "sync":
			delete(unsynced, path)
		case "write":
			unsynced[path] = true
		case "rename", "replace":
			if len(unsynced) > 0 {
				t.Errorf("%s %s while these are not synced: %v", op, path, unsynced)
			}
			renamed = append(renamed, path)
			fallthrough
		case "create", "mkdir":
			unsynced[filepath.Dir(path)] = true
		}
		return nil
	}
	backup := w.mustInstall(newVersion).Backup
	want := []string{
		w.journalPath(), w.journalPath(),
		filepath.Join(backup, "Mods", oslo), filepath.Join(backup, "Content", "Modules", oslo), filepath.Join(backup, "receipt.json"),
		w.inGame(partReceipt, oslo), filepath.Join(w.root, "Content", "Modules", oslo), filepath.Join(w.root, "Mods", oslo),
		w.journalPath(),
	}
	if !slices.Equal(renamed, want) {
		t.Errorf("renamed to\n%q, want\n%q", renamed, want)
	}
}

func TestInstallingWhatIsThereChangesNothing(t *testing.T) {
	w := newWorld(t, writePacks(t))
	w.mustInstall(oldVersion)
	w.disk.fault = func(op, path string) error {
		t.Errorf("%s %s", op, path)
		return nil
	}
	if !w.mustInstall(oldVersion).Unchanged {
		t.Error("not reported as unchanged")
	}

	w.disk.fault = nil
	credits := "Content/Modules/" + oslo + "/CREDITS.txt"
	text, err := os.ReadFile(filepath.Join(w.root, credits))
	must(t, err)
	w.write(credits, strings.ToUpper(string(text)))
	damaged := w.installed()
	if o := w.mustInstall(oldVersion); o.Unchanged || !readTree(t, o.Backup).equals(damaged) {
		t.Errorf("a damaged install must be replaced, and kept: %+v", o)
	}
}

func TestABuildThatOnlyDropsAFileIsInstalled(t *testing.T) {
	const dropped = "Mods/" + oslo + "/Content/Paks/Windows/stray.sig"
	w := newWorld(t, writePacks(t))
	must(t, fixtures.WritePack(filepath.Join(w.packs, "first build"), fixtures.PackOptions{City: "Oslo", Version: oldVersion, PayloadSize: 2000, Seed: 1,
		Extra: map[string]string{"LifePlay/" + dropped: "stray"}}))
	w.mustInstall("first build")
	if o := w.mustInstall(oldVersion); o.Unchanged || w.installed()[dropped] != "" || readTree(t, o.Backup)[dropped] == "" {
		t.Errorf("got %+v, and the game has %v", o, w.installed())
	}
}

func TestVerify(t *testing.T) {
	w := newWorld(t, writePacks(t))
	playedWithOld(w)
	w.write("Mods/"+oslo+"/Desktop.ini", "")
	w.write("Content/Modules/"+oslo+"/CREDITS.txt", "")
	must(t, os.Remove(filepath.Join(w.root, pack.PluginPath(oslo))))
	report, err := w.Verify(t.Context(), oslo)
	must(t, err)
	want := []string{"Content/Modules/" + oslo + "/CREDITS.txt has changed", pack.PluginPath(oslo) + " is missing"}
	if report.Files != 6 || !slices.Equal(report.Faults, want) || !slices.Equal(report.Extra, []string{playerFile}) {
		t.Errorf("got %+v", report)
	}
}

func TestPacksThatOthersPlaceOrRemove(t *testing.T) {
	w := newWorld(t, writePacks(t))
	w.mustInstall(oldVersion)
	w.write(pack.PluginPath(oslo), `{"VersionName": "1.5.1", "FriendlyName": "Oslo by hand"}`)
	if got := w.Installed()[oslo].Label; got != (Label{City: "Oslo by hand", Version: "1.5.1"}) {
		t.Errorf("unzipped over ours: %+v", got)
	}
	if _, err := w.Verify(t.Context(), oslo); !errors.Is(err, ErrNoReceipt) {
		t.Errorf("unzipped over ours: %v", err)
	}

	must(t, errors.Join(os.RemoveAll(w.inGame(partMods, oslo)), os.RemoveAll(w.inGame(partModules, oslo))))
	if _, err := w.Uninstall(t.Context(), oslo); len(w.Installed()) > 0 || !errors.Is(err, ErrNotInstalled) {
		t.Errorf("removed by the mod manager: %v, %v", w.Installed(), err)
	}
	if o := w.mustInstall(newVersion); o.Backup != "" || len(w.NewestBackups()) > 0 {
		t.Errorf("a stale receipt is no earlier version: %+v", o)
	}

	must(t, os.Remove(w.inGame(partReceipt, oslo)))
	if o := w.mustInstall(newVersion); !o.Unchanged || w.Installed()[oslo].ZipSHA256 != newVersion {
		t.Errorf("the same files placed by hand only need a receipt: %+v", o)
	}
}

func TestRollbackSwapsWithTheNewestEvenIfTheClockGoesBack(t *testing.T) {
	w := newWorld(t, writePacks(t))
	clock := time.Date(2026, 10, 2, 12, 0, 0, 0, time.UTC)
	w.now = func() time.Time {
		clock = clock.Add(-time.Hour)
		return clock
	}
	if err := w.rollback(); !errors.Is(err, ErrNoSuchBackup) {
		t.Errorf("with nothing to bring back: %v", err)
	}
	for _, version := range []string{newVersion, oldVersion, newVersion} {
		w.mustInstall(version)
	}
	for _, want := range []string{oldVersion, newVersion, oldVersion} {
		must(t, w.rollback())
		if got := w.Installed()[oslo].Version; got != want || len(w.backups()) != 2 {
			t.Fatalf("rolled back to %s, want %s; backups: %v", got, want, w.backups())
		}
	}
	_, err := w.Rollback(t.Context(), oslo, w.NewestBackups()[oslo].Dir, pack.CheckOptions{Unreal: "5.9"})
	if err == nil || w.Installed()[oslo].Version != oldVersion {
		t.Errorf("a pack for another engine came back: %v", err)
	}
}

func TestCopiesOfTheGameKeepTheirOwnBackups(t *testing.T) {
	packs := writePacks(t)
	first, second := newWorld(t, packs), newWorld(t, packs)
	second.downloads = first.downloads
	first.mustInstall(oldVersion)
	first.mustInstall(newVersion)
	if len(second.NewestBackups()) > 0 || second.rollback() == nil {
		t.Error("one game took another's backup")
	}
	moved := filepath.Join(memoryDir(t), "LifePlay")
	must(t, os.Rename(first.root, moved))
	if _, err := first.install(oldVersion); cause.Of(err) != cause.GameGone || safefile.Exists(first.root) {
		t.Errorf("an install where the game was: %v", err)
	}
	first.root = moved
	must(t, first.rollback())
}

// crashBeforeMods leaves an upgrade with only its last rename to do.
func crashBeforeMods(t *testing.T, linked ...string) (w *world, old tree) {
	w = newWorld(t, writePacks(t))
	for _, folder := range linked {
		w.link(folder)
	}
	playedWithOld(w)
	old, dead := w.installed(), false
	w.disk.fault = func(op, path string) error {
		if dead = dead || op == "rename" && path == w.inGame(partMods, oslo); dead {
			return errInjected
		}
		return nil
	}
	if err := installNew(w); !errors.Is(err, ErrNotUndone) {
		t.Fatalf("got %v", err)
	}
	w.disk.fault = nil
	return w, old
}

func TestRecoveryLeavesWhatThePlayerUnzippedSince(t *testing.T) {
	w, old := crashBeforeMods(t)
	w.write(pack.PluginPath(oslo), `{"VersionName": "2"}`)
	w.write("Content/Modules/"+oslo+"/CREDITS.txt", "by hand")
	byHand := w.installed()
	found, err := w.Recover(t.Context())
	if err != nil || !found || !w.installed().equals(byHand) || !slices.ContainsFunc(w.everywhere(), old.equals) {
		t.Errorf("found %v, %v; the game has %v", found, err, w.installed())
	}
}

func TestRecoveryAfterThePlayerEmptiedPose(t *testing.T) {
	w, old := crashBeforeMods(t)
	must(t, os.RemoveAll(filepath.Join(w.downloads, oslo)))
	if _, err := w.Recover(t.Context()); err != nil || !w.installed().equals(old) {
		t.Errorf("%v; the game has %v", err, w.installed())
	}
}

func TestAHeldFileIsWaitedFor(t *testing.T) {
	for _, held := range []time.Duration{19 * time.Second, time.Hour} {
		w := newWorld(t, writePacks(t))
		playedWithOld(w)
		old := w.installed()
		var waited time.Duration
		w.disk.sleep = func(d time.Duration) { waited += d }
		// The undoing starts at 20 s, and must wait too.
		w.disk.fault = func(op, path string) error {
			if op == "rename" && path == w.inGame(partMods, oslo) && waited < min(held, 35*time.Second) {
				return safefile.ErrBusy
			}
			return nil
		}
		err := installNew(w)
		if held < 20*time.Second && err != nil {
			t.Errorf("held for %v: %v", held, err)
		}
		if held > 20*time.Second && (!errors.Is(err, safefile.ErrBusy) || !w.installed().equals(old) || waited > 40*time.Second) {
			t.Errorf("held for good: %v after %v", err, waited)
		}
	}
}

func TestOneChangeAtATime(t *testing.T) {
	w := newWorld(t, writePacks(t))
	other := openWorld(t, filepath.Dir(w.root), w.packs)
	w.disk.fault = func(op, _ string) error {
		if op != "rename" {
			return nil
		}
		if found, err := other.Recover(t.Context()); found || err != nil {
			t.Errorf("a change under way was taken for a crash: %v", err)
		}
		if err := installNew(other); !errors.Is(err, errLocked) {
			t.Errorf("the second run: %v", err)
		}
		return nil
	}
	w.mustInstall(oldVersion)
}

func TestCancellingEndsTheUnzippingOnly(t *testing.T) {
	for op, want := range map[string]string{"write": oldVersion, "rename": newVersion} {
		w := newWorld(t, writePacks(t))
		w.mustInstall(oldVersion)
		ctx, cancel := context.WithCancel(t.Context())
		w.disk.fault = func(o, _ string) error {
			if o == op {
				cancel()
			}
			return nil
		}
		p, err := pack.Open(filepath.Join(w.packs, newVersion), oslo)
		must(t, err)
		_, err = w.Install(ctx, p, InstallOptions{Label: Label{Version: newVersion}})
		cancel()
		if got := w.Installed()[oslo].Version; got != want || (err == nil) != (want == newVersion) || len(w.litter()) > 0 {
			t.Errorf("cancelled at %s: version %s, %v, left %v", op, got, err, w.litter())
		}
		must(t, p.Close())
	}
}

func TestAPackTooLargeForTheDisk(t *testing.T) {
	w := newWorld(t, writePacks(t))
	p, err := pack.Open(filepath.Join(w.packs, newVersion), oslo)
	must(t, err)
	defer p.Close()
	p.Files[0].Size = 1 << 60
	if _, err := w.Install(t.Context(), p, InstallOptions{}); err == nil || !strings.HasPrefix(err.Error(), "disk full") || len(w.installed()) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestSavedOnAnotherVolume(t *testing.T) {
	other, w := otherVolume(t), newWorld(t, writePacks(t))
	w.downloads, w.disk.volatile = other, false
	playedWithOld(w)
	old := w.installed()
	if backup := w.mustInstall(newVersion).Backup; filepath.Dir(backup) != filepath.Join(w.root, "Saved", "Downloads", "_ancien") {
		t.Errorf("the backup is in %s", backup)
	}
	must(t, w.rollback())
	if left, _ := os.ReadDir(other); len(left) > 0 || !w.installed().equals(old) {
		t.Errorf("left %v on the other volume; the game has %v", left, w.installed())
	}
}

// The sample is a game with only the last rename of an upgrade to do. It must never be edited.
func TestFormat1StaysReadable(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	w := openWorld(t, dir, "")
	o, err := readRecord[origin](originPath(w.NewestBackups()["p"].Dir), recordFormat)
	must(t, err)
	found, err := w.Recover(t.Context())
	must(t, err)
	report, err := w.Verify(t.Context(), "p")
	must(t, err)
	if label := w.Installed()["p"]; !found || label.Version != "1.0.1" || label.City != "Paris" || report.Files != 2 || len(report.Faults) > 0 || o.Game != `D:\Games\LifePlay` {
		t.Errorf("found %v, %+v, %+v, %+v", found, label, report, o)
	}
}

func TestRecordsThatCannotBeTrusted(t *testing.T) {
	for journal, want := range map[string]string{
		`{"format": 3, "pack": 7}`:                                   "use the newer version",
		`{"format": 1, "pack": "../x"}`:                              "is damaged",
		`{"format": 1, "pack": "p", "out": ["mods"]}`:                "is damaged",
		`{"format": 1, "pack": "p", "source": "s", "in": ["saves"]}`: "is damaged",
		"\x00\x00": "is damaged",
	} {
		w := newWorld(t, "")
		w.write("Saved/CityMaps/journal.json", journal)
		if _, err := w.Recover(t.Context()); err == nil || !strings.Contains(err.Error(), want) || !safefile.Exists(w.journalPath()) {
			t.Errorf("%s: got %v, want %q", journal, err, want)
		}
	}
}

func TestAGameThatIsMovedDuringTheUnzippingIsNotInstalledInto(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows doesn't move a folder whose lock is open")
	}
	w := newWorld(t, writePacks(t))
	moved := filepath.Join(memoryDir(t), "LifePlay")
	w.disk.fault = func(op, path string) error {
		if op == "sync" && strings.HasSuffix(path, ".ucas") {
			must(t, os.Rename(w.root, moved))
		}
		return nil
	}
	if _, err := w.install(oldVersion); cause.Of(err) != cause.GameGone || safefile.Exists(w.root) {
		t.Errorf("got %v", err)
	}
}

func TestAPackThatHasLostItsModsHalfIsDamaged(t *testing.T) {
	w := newWorld(t, writePacks(t))
	w.mustInstall(oldVersion)
	must(t, os.RemoveAll(w.inGame(partMods, oslo)))
	report, err := w.Verify(t.Context(), oslo)
	if p := w.Installed()[oslo]; err != nil || !p.Damaged || p.Version != oldVersion || len(report.Faults) == 0 {
		t.Errorf("%+v, %+v, %v", p, report, err)
	}
}

func TestDamageIsRememberedUntilItIsRepaired(t *testing.T) {
	w := newWorld(t, writePacks(t))
	w.mustInstall(oldVersion)
	// With the size and the time of the right file, as a failing disk leaves it.
	path := filepath.Join(w.root, pack.ModulesDir(oslo), "CREDITS.txt")
	testkit.Write(t, path, strings.ToUpper(testkit.Read(t, path)))
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	isDamaged := func() bool { return openWorld(t, filepath.Dir(w.root), "").Installed()[oslo].Damaged }
	before := isDamaged()
	_, err := w.Verify(t.Context(), oslo)
	must(t, err)
	found := isDamaged()
	w.mustInstall(oldVersion)
	if before || !found || isDamaged() {
		t.Errorf("damaged at first: %v; once verified: %v; once repaired: %v", before, found, isDamaged())
	}
}

func TestRollbackPassesOverWhatARepairReplaced(t *testing.T) {
	w := newWorld(t, writePacks(t))
	w.mustInstall(oldVersion)
	for range 3 {
		w.mustInstall(newVersion)
		w.write("Content/Modules/"+oslo+"/CREDITS.txt", "")
	}
	w.mustInstall(newVersion)
	for _, want := range []string{oldVersion, newVersion} {
		if versions := w.Versions(oslo); slices.ContainsFunc(versions, func(b Backup) bool { return w.BackupLabel(b).Version != want }) {
			t.Errorf("before going to %s: %+v", want, versions)
		}
		must(t, w.rollback())
		if p := w.Installed()[oslo]; p.Version != want || p.Damaged {
			t.Errorf("rolled back to %+v, want %s", p, want)
		}
	}
}

func TestAnUnsoundPackNeverReachesTheGame(t *testing.T) {
	w := newWorld(t, writePacks(t))
	w.mustInstall(oldVersion)
	old := w.installed()
	// The first is refused before anything is unzipped, and the others only once all of the pack has been.
	for _, fault := range []fixtures.PackFault{fixtures.BatchFile, fixtures.ChangedUcas, fixtures.CookedByUnreal55} {
		must(t, fixtures.WritePack(filepath.Join(w.packs, string(fault)), fixtures.PackOptions{City: "Oslo", Fault: fault}))
		_, err := w.install(string(fault))
		if !errors.As(err, new(*pack.Fault)) || !w.installed().equals(old) || len(w.backups()) > 0 || len(w.litter()) > 0 {
			t.Errorf("%s: got %v, the game has %v, and %v was left", fault, err, w.installed(), w.litter())
		}
	}
}

func TestABackupWithDamagedCookedFilesStaysAside(t *testing.T) {
	w := newWorld(t, writePacks(t))
	w.mustInstall(oldVersion)
	w.write("Mods/"+oslo+"/Content/Paks/Windows/"+oslo+"-Windows.ucas", "cut")
	w.mustInstall(newVersion)
	if err := w.rollback(); !errors.As(err, new(*pack.Fault)) || w.Installed()[oslo].Version != newVersion {
		t.Errorf("got %v, and version %s", err, w.Installed()[oslo].Version)
	}
}

func TestAPlayersModIsLeftAlone(t *testing.T) {
	w := newWorld(t, "")
	w.write("Mods/MyMod/MyMod.uplugin", "{}")
	if _, err := w.Uninstall(t.Context(), "MyMod"); err == nil || len(w.Installed()) > 0 || len(w.installed()) != 1 {
		t.Errorf("got %v, and the cities %v", err, w.Installed())
	}
}
