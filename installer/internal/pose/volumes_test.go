package pose

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestLinkedFoldersAreStagedOutsideWhatTheGameScans(t *testing.T) {
	packs := writePacks(t)
	for _, folder := range []string{"Mods", "Content", "Content/Modules", "Saved"} {
		w := newWorld(t, packs)
		w.downloads = ownDownloads(w.root)
		w.link(folder)
		w.disk.fault = func(op, path string) error {
			for _, tree := range []string{"Mods", "Content"} {
				if op == "create" && strings.HasPrefix(followLinks(path), followLinks(filepath.Join(w.root, tree))+"/") {
					t.Errorf("%s linked: %s was written in %s", folder, path, tree)
				}
			}
			return nil
		}
		playedWithOld(w)
		old := w.installed()
		w.mustInstall(newVersion)
		if report, err := w.VerifyBackup(t.Context(), w.NewestBackups()[oslo]); err != nil || report.Version != oldVersion || len(report.Faults) > 0 {
			t.Errorf("%s linked: the backup is %+v, %v", folder, report, err)
		}
		must(t, w.rollback())
		if !w.installed().equals(old) || len(w.backups()) != 1 || len(w.litter()) > 0 {
			t.Errorf("%s linked: the game has %v, with %v and %v", folder, w.installed(), w.backups(), w.litter())
		}
	}
}

func TestALinkWithNoRoomBesideItIsRefused(t *testing.T) {
	w := newWorld(t, writePacks(t))
	link, target := filepath.Join(w.root, "Mods"), w.link("Mods")
	playedWithOld(w)
	old := w.installed()
	testkit.Write(t, filepath.Join(filepath.Dir(target), workFolder), "a file, in the folder's way")
	testkit.Says(t, installNew(w), link+" is a link to "+target, "nothing was changed")
	if !w.installed().equals(old) || len(w.litter()) > 0 {
		t.Errorf("the game has %v", w.installed())
	}
}

func TestRecoveryWaitsForAnUnpluggedDrive(t *testing.T) {
	w, old := crashBeforeMods(t, "Mods")
	testkit.Has(t, testkit.Read(t, w.journalPath()), `"format": 2`, `"sources": {`, `"backups": {`)
	drive := filepath.Dir(followLinks(filepath.Join(w.root, "Mods")))
	must(t, os.Rename(drive, drive+" unplugged"))
	_, err := w.Recover(t.Context())
	must(t, os.Rename(drive+" unplugged", drive))
	testkit.Says(t, err, "Mods is a link to", "connect that drive")
	if _, err := w.Recover(t.Context()); err != nil || !w.installed().equals(old) {
		t.Errorf("%v; the game has %v", err, w.installed())
	}
}

func TestFoldersInAnotherCaseAndRenamedCopies(t *testing.T) {
	w := newWorld(t, writePacks(t))
	w.write("mods/LPM_City_Oslo/LPM_City_Oslo.uplugin", `{"VersionName": "0.9"}`)
	cooked, err := fixtures.Container("mods/LPM_City_Oslo/c", fixtures.ContainerOptions{Packages: []string{"/" + oslo + "/StreetMap/Oslo"}})
	must(t, err)
	for path, data := range cooked {
		w.write(path, string(data))
	}
	w.write("mods/old/Oslo - Copy/"+oslo+".uplugin", `{}`)
	if got := w.Installed()[oslo]; got.Version != "0.9" {
		t.Errorf("installed: %+v", got)
	}
	w.mustInstall(newVersion)
	report, err := w.Verify(t.Context(), oslo)
	if err != nil || report.Version != newVersion || len(report.Faults)+len(report.Extra) > 0 {
		t.Errorf("%+v, %v", report, err)
	}
	if runtime.GOOS == "linux" && safefile.Exists(filepath.Join(w.root, "Mods")) {
		t.Error("a second Mods was made")
	}
	if got := w.Duplicates()[oslo]; !slices.Equal(got, []string{filepath.Join(w.root, "mods", "old", "Oslo - Copy")}) {
		t.Errorf("duplicates: %q", got)
	}
	must(t, w.rollback())
	if got := w.Installed()[oslo]; got.Version != "0.9" {
		t.Errorf("rolled back to %+v", got)
	}
}

func TestAQuickCheckRecallsWhatVerifyFound(t *testing.T) {
	w := newWorld(t, writePacks(t))
	w.mustInstall(oldVersion)
	path := filepath.Join(w.root, pack.ModulesDir(oslo), "CREDITS.txt")
	text := testkit.Read(t, path)
	for _, c := range []struct {
		text          string
		age           time.Duration
		before, after bool
	}{
		{text, time.Hour, false, false},
		{text + "longer", time.Hour, true, true},
		{strings.ToUpper(text), -time.Hour, true, true},
		{strings.ToUpper(text), 2 * time.Hour, false, true},
	} {
		testkit.Write(t, path, c.text)
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-c.age)))
		before := w.Installed()[oslo].Damaged
		_, err := w.Verify(t.Context(), oslo)
		if after := w.Installed()[oslo].Damaged; err != nil || before != c.before || after != c.after {
			t.Errorf("%+v: damaged %v, then %v, %v", c, before, after, err)
		}
	}
}
