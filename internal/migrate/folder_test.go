package migrate_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/migrate"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/frozen"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// A folder is a copy of a release's files, with its output in night.
type folder struct {
	*testing.T
	root string
}

func unpack(t *testing.T, r frozen.Release) folder { return folder{t, r.Unpack(t)} }

func (f folder) path(name string) string { return filepath.Join(f.root, name) }

func (f folder) options(writes bool) campaign.Options {
	opts := campaign.Options{Dir: f.path("night"), Flags: settings.Flags{}, Writes: writes}
	if safefile.Exists(f.path(settings.FileName)) {
		opts.Config = f.path(settings.FileName)
	}
	return opts
}

// open returns a line on the plan of each city, by its name, and the notes.
func (f folder) open(opts campaign.Options) (plans map[string]string, notes string) {
	f.Helper()
	opened, err := campaign.Open(f.Context(), opts)
	testkit.OK(f, err)
	testkit.OK(f, opened.Close())
	plans = map[string]string{}
	for _, c := range opened.Cities {
		plans[c.Name] = strings.TrimSuffix(fmt.Sprintf("%s: %s", c.Plan.State, c.Plan.Why), ": ")
		if p := c.Plan.Pack; p != nil && p.NeedsEngine {
			plans[c.Name] += fmt.Sprint(" ", p.EngineSteps)
		} else if p != nil {
			plans[c.Name] += " [no engine]"
		}
	}
	return plans, fmt.Sprint(opened.Notes)
}

func (f folder) migrate() (plans map[string]string, notes string) { return f.open(f.options(true)) }

func (f folder) settings() string {
	if safefile.Exists(f.path(settings.FileName)) {
		return testkit.Read(f, f.path(settings.FileName))
	}
	return testkit.Read(f, f.path("night"), settings.FileName)
}

func (f folder) remove(patterns ...string) {
	f.Helper()
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(f.path(pattern))
		if len(paths) == 0 {
			f.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			testkit.OK(f, os.RemoveAll(path))
		}
	}
}

func (f folder) replace(name, old, text string) {
	f.Helper()
	content := testkit.Read(f, f.path(name))
	testkit.Has(f, content, old)
	testkit.Write(f, f.path(name), strings.ReplaceAll(content, old, text))
}

var archiveRun = regexp.MustCompile(`_ancien/[^/]+/`)

// files returns the folder's files, without its cache and whichever run set each one aside.
func (f folder) files() map[string]string {
	files := map[string]string{}
	for name, content := range testkit.Tree(f, f.root) {
		if filepath.Base(name) != "cache.json" {
			files[archiveRun.ReplaceAllString(name, "_ancien/")] = strings.ReplaceAll(content, filepath.ToSlash(f.root), "")
		}
	}
	return files
}

func same(t *testing.T, what string, got, want map[string]string) {
	t.Helper()
	both := maps.Clone(got)
	maps.Copy(both, want)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if got[key] != want[key] {
			t.Errorf("%s: %s is\n%.600s\nand not\n%.600s", what, key, got[key], want[key])
		}
	}
}

// runFromTheSameDrive is for tests that expect relative paths in the settings, which a command on another drive can't give.
func runFromTheSameDrive(t *testing.T) { t.Chdir(t.TempDir()) }

func TestEachFolderGetsItsSettings(t *testing.T) {
	for _, r := range frozen.Releases {
		t.Run(string(r), func(t *testing.T) {
			f, want := unpack(t, r), testkit.Read(t, "testdata", string(r)+".toml")
			runFromTheSameDrive(t)
			frozenFiles := f.files()
			status, _ := f.open(f.options(false))
			dryRun := f.options(true)
			dryRun.Flags[settings.DryRun] = []string{"true"}
			rehearsed, _ := f.open(dryRun)
			same(t, "after status and a dry run", f.files(), frozenFiles)

			migrated, _ := f.migrate()
			if f.settings() != want {
				t.Errorf("the settings are\n%s\nand not\n%s", f.settings(), want)
			}
			later, notes := f.open(f.options(false))
			same(t, "status", status, later)
			same(t, "the dry run", rehearsed, later)
			same(t, "the migration", migrated, later)
			if migrate.IsNeeded(f.path("night"), f.path("night/work")) || notes != "[]" {
				t.Errorf("the migration is unfinished, or left the notes %s", notes)
			}
			files := f.files()
			for name, content := range frozenFiles {
				isRewritten := slices.Contains([]string{settings.FileName, "night/LPCityMaps.json"}, name) || strings.HasSuffix(name, ".checkpoint")
				if !isRewritten && files[name] != content && files["night/_ancien/"+strings.TrimPrefix(name, "night/")] != content {
					t.Errorf("%s is lost", name)
				}
			}
		})
	}
}

// A stopper is a context that is cancelled at its first use after the migration's first step.
type stopper struct {
	context.Context
	journal string
	before  os.FileInfo
}

func (s stopper) Err() error {
	if now, err := os.Stat(s.journal); err == nil && (s.before == nil || !os.SameFile(now, s.before)) {
		return context.Canceled
	}
	return nil
}

func TestAStoppedMigrationIsFinishedByTheNextCommand(t *testing.T) {
	for _, r := range []frozen.Release{"500aa05", "f627dde"} {
		t.Run(string(r), func(t *testing.T) {
			t.Parallel()
			whole, f := unpack(t, r), unpack(t, r)
			// The cities that are left have every kind of record, and each further one only adds steps.
			for _, city := range []string{"Agen", "Bern", "Cork", "Gent", "Kiel", "Metz", "Nice", "Pau"} {
				testkit.OK(t, os.RemoveAll(whole.path("night/work/MAPDL1-"+city)))
				testkit.OK(t, os.RemoveAll(f.path("night/work/MAPDL1-"+city)))
			}
			plans, _ := whole.migrate()
			want := whole.files()

			// These are written, in this order, before the migration's own steps.
			for _, name := range []string{"shared/Graz-licence-text.txt", "reprise.toml", "night/reprise.toml", "night/last-run.json", "night/repository.json", "night/catalog.json", "night/LPCityMaps.json"} {
				if content, isWritten := want[name]; isWritten {
					testkit.Write(t, f.path(name), content)
					status, _ := f.open(f.options(false))
					same(t, "stopped after "+name, status, plans)
				}
			}
			stops := 0
			for ; stops < 100; stops++ {
				journal := f.path("night/work/migration.json")
				before, _ := os.Stat(journal)
				os.SameFile(before, before) // Windows reads a file's identity at the first comparison.
				opened, err := campaign.Open(stopper{t.Context(), journal, before}, f.options(true))
				if err == nil {
					testkit.OK(t, opened.Close())
					break
				}
				testkit.Says(t, err, context.Canceled.Error())
				status, _ := f.open(f.options(false))
				same(t, fmt.Sprint("stopped after step ", stops), status, plans)
			}
			if stops < 8 {
				t.Errorf("the migration was stopped only %d times", stops)
			}
			same(t, "the finished folder", f.files(), want)
		})
	}
}

const zipEnd = "-for-LifePlay-2026.10.2.2a.zip"

func TestFoldersInOtherStates(t *testing.T) {
	const work = "night/work/"
	for _, tc := range []struct {
		name     string
		release  frozen.Release
		change   func(f folder)
		plans    map[string]string // a pattern for each city's plan
		settings []string
		notes    string
	}{
		{
			name: "only the copy of state.json is left", release: "f627dde",
			change:   func(f folder) { testkit.Write(f, f.path(work+"state.json"), "{") },
			plans:    map[string]string{"Oslo": "^published$", "Pau": "1.0.3 is wanted.*no engine", "Metz": "^failed.*shaders"},
			settings: []string{"[city.Pau]\nversion = '1.0.3'"}, notes: "state.json is damaged",
		},
		{
			name: "nothing remembers the options", release: "f627dde",
			change:   func(f folder) { f.remove(work+"state.json", "night/night.json") },
			plans:    map[string]string{"Oslo": "^published$", "Lyon": "^published$", "Nice": "^published$", "Graz": "^published$", "Bern": "^converted"},
			settings: []string{"collection-url = 'https://maps.example/new-maps'\n", "date = '2018-08-31'", "for-game = '2026.11.5'", "shared/Oslo-licence-text.txt"},
		},
		{
			name: "the files that the options name are gone", release: "f627dde",
			change:   func(f folder) { f.remove("terms.txt", "author.txt", "dates.csv") },
			plans:    map[string]string{"Oslo": "^published$", "Pau": "1.0.3 is wanted.*no engine"},
			settings: []string{"inherited-text = 'shared/author.txt'", "date = '2018-09-14'"}, notes: "dates.csv is gone",
		},
		{
			name: "the wording has changed since", release: "57407a9",
			change: func(f folder) { testkit.Write(f, f.path("terms.txt"), "Other terms.") },
			plans:  map[string]string{"Oslo": `^out of date: licence-text has changed \[no engine`},
		},
		{
			name: "the settings win", release: "57407a9",
			change: func(f folder) {
				f.replace("reprise.toml", "format = 1", "format = 1\nclassic-line = 'Classic.' # ours")
			},
			plans:    map[string]string{"Nice": `^out of date: classic-line has changed \[no engine`, "Lyon": "^packed$"},
			settings: []string{"classic-line = 'Classic.' # ours"},
		},
		{
			name: "a pack shipped with an old cooked map", release: "57407a9",
			change: func(f folder) {
				f.replace(work+"MAPDL1-Oslo/made-1.0.2.json", `"base":`, `"map_source_sha256": "`+strings.Repeat("0", 64)+`", "base":`)
			},
			plans: map[string]string{"Oslo": `^out of date: its zip has changed.*\[classique cuire\]`},
		},
		{
			name: "only the recipe that was set aside tells of an old cooked map", release: "57407a9",
			change: func(f folder) {
				const first = "night/_ancien/20260101-000000/work/MAPDL1-Oslo/recette-1.0.2.json"
				testkit.Write(f, f.path(first), testkit.Read(f, f.path(work+"MAPDL1-Oslo/recette-1.0.2.json")))
				f.replace(first, "431b6e36", "00000000")
				f.replace(work+"MAPDL1-Oslo/made-1.0.2.json", `"recipes": [`, `"recipes": [{"recipe_sha256": "0"},`)
			},
			plans: map[string]string{"Oslo": `^out of date: its zip has changed.*\[classique cuire\]`},
		},
		{
			name: "a recook is under way", release: "57407a9",
			change: func(f folder) {
				f.replace(work+"state.json", `"name": "Nice",`, `"name": "Nice", "recook": "1.0.2",`)
				f.replace(work+"state.json", `"name": "Oslo",`, `"name": "Oslo", "recook": "1.0.3",`)
				f.remove("night/packs/lpm_city_nice*", work+"MAPDL1-Nice/engine/*.checkpoint", "night/packs/lpm_city_oslo-1.0.3*")
			},
			plans: map[string]string{"Nice": `\[classique cuire\]`, "Oslo": `\[classique cuire\]`},
		},
		{
			name: "a pack that was cooked from an earlier version is gone", release: "f627dde",
			change: func(f folder) {
				f.remove("night/packs/lpm_city_lyon-1.0.4*", "night/LPCityMaps*", "night/hosted.json")
			},
			plans: map[string]string{"Lyon": `\[no engine\]`},
		},
		{
			name: "a recipe was edited after its pack", release: "57407a9",
			change: func(f folder) { f.replace(work+"MAPDL1-Nice/recette-1.0.2.json", "Free pack", "Our pack") },
			plans:  map[string]string{"Nice": `^out of date: its recipe has changed \[no engine`},
		},
		{
			name: "a recipe without a record was edited after its pack", release: "500aa05",
			change: func(f folder) { f.replace(work+"MAPDL1-Oslo/recette-1.0.2.json", "Free pack", "Our pack") },
			plans:  map[string]string{"Oslo": `^out of date: licence-text.* changed \[no engine`},
		},
		{
			name: "a pack was replaced by hand", release: "57407a9",
			change: func(f folder) {
				name := f.path("night/packs/lpm_city_nice-1.0.2" + zipEnd)
				testkit.Write(f, name, testkit.Read(f, name)+"\x00")
			},
			plans: map[string]string{"Nice": "^out of date: its pack is not the file that was made"},
		},
		{
			name: "a city's records are damaged", release: "f627dde",
			change: func(f folder) {
				for _, name := range []string{"Lyon/made-1.0.4.json", "Nice/conversion.json", "Oslo/location.json"} {
					testkit.Write(f, f.path(work+"MAPDL1-"+name), "\x00\x00")
				}
				f.remove(work+"MAPDL1-Oslo/recette-1.0.3.json", work+"MAPDL1-Cork/recette-1.0.2.json", work+"MAPDL1-Cork/made-1.0.2.json")
			},
			plans: map[string]string{"Lyon": "^published$", "Nice": "^published$", "Oslo": "^published$", "Cork": "^published$"},
			notes: "conversion.json is damaged, so Nice is converted again",
		},
		{
			name: "the work folder was deleted", release: "f627dde",
			change:   func(f folder) { f.remove("night/work") },
			plans:    map[string]string{"Oslo": "^published$", "Agen": "^withdrawn", "Metz": "^failed", "Pau": "no engine"},
			settings: []string{"licence-text = 'terms.txt'"},
		},
		{
			name: "a link is dead, a colleague has withdrawn a city, and game-max was given", release: "f627dde",
			change: func(f folder) {
				f.replace("night/LPCityMaps.links.json", `"fits": "20ac`, `"fits": "00ac`)
				f.replace("night/LPCityMaps.links.json", `"withdrawn": [`, `"withdrawn": ["Gent",`)
				f.replace("night/LPCityMaps.json", "2026.12.99", "2027.6.1")
				f.replace("night/LPCityMaps.links.json", "2026.12.99", "2027.6.1")
			},
			plans:    map[string]string{"Cork": "^packed: every link to its pack is dead", "Gent": "^withdrawn"},
			settings: []string{"withdraw = ['Agen', 'Gent']", "game-max = '2027.6.1'\n"},
		},
		{
			name: "one zip was corrected, and another failed", release: "57407a9",
			change: func(f folder) {
				testkit.Write(f, f.path("maps/Oslo.zip"), testkit.Read(f, f.path("maps/Oslo.zip"))+"\x00")
				testkit.Write(f, f.path("maps/Bonn.zip"), "not a zip")
				f.replace(work+"state.json", `"cities": {`, `"cities": {"bonn": {"name": "Bonn", "failed_at": "convert", "failure": {"cause": "it is no zip"}},`)
			},
			plans: map[string]string{"Oslo": `^out of date: its zip has changed.*\[classique cuire\]`, "Bonn": "^failed"},
		},
		{
			name: "the template is unknown", release: "500aa05",
			change: func(f folder) {
				f.replace(work+"MAPDL1-Oslo/conversion.json", `"options": {`, `"options": {"odbl_template_sha256": "`+strings.Repeat("1", 64)+`",`)
			},
			plans: map[string]string{"Oslo": "^published$"}, notes: "Oslo was converted with an odbl-template that reprise can't find",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			f := unpack(t, tc.release)
			tc.change(f)
			plans, notes := f.migrate()
			for city, pattern := range tc.plans {
				if !regexp.MustCompile(pattern).MatchString(plans[city]) {
					t.Errorf("%s is %q, which doesn't match %s", city, plans[city], pattern)
				}
			}
			testkit.Has(t, f.settings(), tc.settings...)
			testkit.Has(t, notes, tc.notes)
		})
	}
}

func TestAFolderOfConvertIsItsOwnWorkFolder(t *testing.T) {
	f := unpack(t, "f627dde")
	runFromTheSameDrive(t)
	f.remove("reprise.toml", "night/work/*/recette-*", "night/work/*/made-*")
	// The folder stays as deep as it was, since its records hold relative paths.
	testkit.OK(t, os.Mkdir(f.path("other"), 0o777))
	testkit.OK(t, os.Rename(f.path("night/work"), f.path("other/data")))
	for _, writes := range []bool{false, true, false} {
		plans, _ := f.open(campaign.Options{Dir: f.path("other/data"), Flags: settings.Flags{}, Writes: writes})
		if plans["Oslo"] != "converted" || plans["Metz"] != "converted" {
			t.Errorf("the plans are %v", plans)
		}
	}
	testkit.Has(t, testkit.Read(t, f.path("other/data/reprise.toml")), "work = '.'", "sources = '../../dates.csv'")
}

func TestARecordOfALaterFormatIsRefused(t *testing.T) {
	t.Parallel()
	f := unpack(t, "f627dde")
	for _, name := range []string{"work/state.json", "work/MAPDL1-Oslo/made-1.0.3.json", "LPCityMaps.links.json"} {
		original := testkit.Read(t, f.path("night"), name)
		testkit.Write(t, f.path("night/"+name), `{"format": 7}`)
		before := f.files()
		_, err := campaign.Open(t.Context(), f.options(true))
		testkit.Says(t, err, filepath.FromSlash(name), jsonfile.ErrNewer.Error())
		same(t, "after the refusal", f.files(), before)
		testkit.Write(t, f.path("night/"+name), original)
	}
}

func TestARecordThatCannotBeOpenedIsNotTakenForDamaged(t *testing.T) {
	t.Parallel()
	f := unpack(t, "57407a9")
	// A folder in a file's place fails to be read for any user on any system, as a locked file does on Windows.
	state := f.path("night/work/state.json")
	testkit.OK(t, os.Rename(state, f.path("state.json")))
	testkit.OK(t, os.Mkdir(state, 0o777))
	before := f.files()
	_, err := campaign.Open(t.Context(), f.options(true))
	testkit.Says(t, err, "state.json", "that you may read it")
	same(t, "after the refusal", f.files(), before)
}
