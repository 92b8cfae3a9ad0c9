package campaign_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testworld"
)

// openWithSettingsPath opens a folder, and returns the settings that it says it has read.
func openWithSettingsPath(t *testing.T, opts campaign.Options) (f *campaign.Folder, path string) {
	t.Helper()
	opts.Tell = func(e campaign.Event) {
		if read, ok := e.(campaign.SettingsRead); ok {
			path = read.Path
		}
	}
	f, err := campaign.Open(t.Context(), opts)
	testkit.OK(t, err)
	return f, path
}

func TestACommandFindsItsFoldersSettings(t *testing.T) {
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	w.Produce()
	elsewhere := t.TempDir()
	for name, c := range map[string]struct {
		from string
		opts campaign.Options
	}{
		"beside them":           {w.Dir, campaign.Options{}},
		"in the output":         {w.Path("night"), campaign.Options{}},
		"given the output":      {elsewhere, campaign.Options{Dir: w.Path("night")}},
		"given the work folder": {elsewhere, campaign.Options{Dir: w.Path("night", "work")}},
		"with --work":           {elsewhere, campaign.Options{Work: w.Path("night", "work")}},
	} {
		t.Chdir(c.from)
		f, path := openWithSettingsPath(t, c.opts)
		if !safefile.Same(path, w.Path(settings.FileName)) || !safefile.Same(f.Dir, w.Path("night")) || f.Cities[0].Plan.State != campaign.Packed {
			t.Errorf("%s: it read %s for %s", name, path, f.Dir)
		}
	}

	testkit.OK(t, os.Remove(w.Path(settings.FileName)))
	_, err := campaign.Open(t.Context(), campaign.Options{Dir: w.Path("night"), Writes: true, MakesPacks: true})
	testkit.Says(t, err, "which are not there", "--config")
}

func TestAnotherOutputNeverEditsTheSettingsThatItBorrows(t *testing.T) {
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	t.Chdir(w.Dir)
	before := testkit.Read(t, settings.FileName)
	f, err := campaign.Open(t.Context(), campaign.Options{Dir: "trial", Writes: true, MakesPacks: true, Flags: settings.Flags{settings.Version: {"1.0.9"}}})
	testkit.OK(t, err)
	testkit.OK(t, f.Close())
	if testkit.Read(t, settings.FileName) != before {
		t.Error("the settings of night were edited")
	}
	testkit.Has(t, testkit.Read(t, filepath.Join("trial", settings.FileName)), "1.0.9", "NEW Maps")
}

func TestAnOutputFindsTheSettingsThatItBorrowedFromAnywhere(t *testing.T) {
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	t.Chdir(w.Dir)
	f, err := campaign.Open(t.Context(), campaign.Options{Dir: "trial", Writes: true, MakesPacks: true})
	testkit.OK(t, err)
	testkit.OK(t, f.Close())

	t.Chdir(t.TempDir())
	f, path := openWithSettingsPath(t, campaign.Options{Dir: w.Path("trial")})
	if !safefile.Same(path, w.Path(settings.FileName)) || !safefile.Same(f.Dir, w.Path("trial")) || len(f.Problems) > 0 {
		t.Errorf("it read %s for %s, with the problems %v", path, f.Dir, f.Problems)
	}
}
