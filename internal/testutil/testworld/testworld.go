// Package testworld gives a test a maintainer's folder: city zips, earlier packs, settings and
// a stand-in for Unreal. Its nights run in the test's own process, so the race detector sees them.
package testworld

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// The test binary is its own engine.
func init() {
	if testengine.Called() {
		testengine.Main()
	}
}

// A World is a folder with reprise.toml, "NEW Maps", old-packs, and the output folder night.
type World struct {
	t   testing.TB
	Dir string
	// Tell, if set, gets the events of each command.
	Tell func(campaign.Event)
}

// New returns a world without cities.
func New(t testing.TB) *World {
	t.Helper()
	w := &World{t: t, Dir: t.TempDir()}
	testkit.OK(t, os.Mkdir(w.Path("NEW Maps"), 0o777))
	testkit.OK(t, os.Mkdir(w.Path("old-packs"), 0o777))
	w.Settings("")
	return w
}

// Path returns a path in the world.
func (w *World) Path(elem ...string) string { return filepath.Join(w.Dir, filepath.Join(elem...)) }

// CityPath returns a path in a city's work folder.
func (w *World) CityPath(city string, elem ...string) string {
	return w.Path("night", "work", record.FolderPrefix+city, filepath.Join(elem...))
}

// Write writes a file of the world, and returns its path.
func (w *World) Write(name, text string) string { return testkit.Write(w.t, w.Path(name), text) }

// Remove deletes files or folders.
func (w *World) Remove(paths ...string) {
	w.t.Helper()
	for _, path := range paths {
		testkit.OK(w.t, os.RemoveAll(path))
	}
}

// Settings replaces reprise.toml with the world's folders, its engine, and more.
func (w *World) Settings(more string) {
	engine, err := os.Executable()
	testkit.OK(w.t, err)
	w.Write(settings.FileName, fmt.Sprintf("inputs = ['NEW Maps']\noutput = 'night'\npacks = ['old-packs']\nengine = '%s'\n%s\n", engine, more))
}

// Edit changes reprise.toml as a person would, and keeps the rest of it.
func (w *World) Edit(change func(*settings.File)) {
	w.t.Helper()
	file, err := settings.Open(w.Path(settings.FileName))
	testkit.OK(w.t, err)
	change(file)
	testkit.OK(w.t, file.Save())
}

// Zip writes a city's zip in place of any other, and returns its hash. Each edition has another map.
func (w *World) Zip(city string, edition int) string {
	return w.ZipOf(city, fixtures.TownOptions{Seed: uint64(edition), Roads: 3, Buildings: 12 + edition})
}

// ZipOf writes a zip with a given map, and returns its hash.
func (w *World) ZipOf(city string, town fixtures.TownOptions) string {
	w.t.Helper()
	path := w.Path("NEW Maps", city+".zip")
	w.Remove(path)
	testkit.OK(w.t, fixtures.WriteCityZip(path, fixtures.Town(town), fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: city}}))
	sum, _, err := safefile.Hash(w.t.Context(), path)
	testkit.OK(w.t, err)
	return sum
}

// EarlierPack writes a pack in old-packs, in place of any with its name, and returns its path.
func (w *World) EarlierPack(opts fixtures.PackOptions) string {
	w.t.Helper()
	path := w.Path("old-packs", opts.ZipName())
	w.Remove(path)
	testkit.OK(w.t, fixtures.WritePack(path, opts))
	return path
}

// Add gives each city a zip, and an earlier pack of that version unless it is empty.
func (w *World) Add(earlierVersion string, cities ...string) {
	for _, city := range cities {
		w.Zip(city, 0)
		if earlierVersion != "" {
			w.EarlierPack(fixtures.PackOptions{City: city, Version: earlierVersion})
		}
	}
}

// NightOptions returns the options of produce, with some flags, for the world in dir.
func NightOptions(dir string, args ...string) (campaign.Options, error) {
	opts := campaign.Options{
		Config: filepath.Join(dir, settings.FileName), Flags: settings.Flags{}, Writes: true, MakesPacks: true, Repository: campaign.Try,
	}
	set := pflag.NewFlagSet("produce", pflag.ContinueOnError)
	opts.Flags.Define(set, settings.Keys...)
	return opts, set.Parse(args)
}

// Open opens the folder as produce does. Close it.
func (w *World) Open(ctx context.Context, args ...string) (*campaign.Folder, error) {
	opts, err := NightOptions(w.Dir, args...)
	if err != nil {
		return nil, err
	}
	opts.Tell = w.Tell
	return campaign.Open(ctx, opts)
}

// TryProduce runs a night that may be refused or stopped.
func (w *World) TryProduce(ctx context.Context, args ...string) (campaign.Night, error) {
	w.t.Helper()
	f, err := w.Open(ctx, args...)
	if err != nil {
		return campaign.Night{}, err
	}
	defer func() { testkit.OK(w.t, f.Close()) }()
	return f.Produce(ctx)
}

// Produce runs a night. A city may fail in it, and nothing else may.
func (w *World) Produce(args ...string) campaign.Night {
	w.t.Helper()
	night, err := w.TryProduce(w.t.Context(), args...)
	testkit.OK(w.t, err)
	return night
}

// Status reads the folder as status does.
func (w *World) Status() *campaign.Folder {
	w.t.Helper()
	f, err := campaign.Open(w.t.Context(), campaign.Options{Config: w.Path(settings.FileName), Tell: w.Tell})
	testkit.OK(w.t, err)
	testkit.OK(w.t, f.Close())
	return f
}

// NextSteps returns the advice that status gives.
func (w *World) NextSteps() []campaign.Step {
	w.t.Helper()
	f := w.Status()
	pending, err := f.Pending(w.t.Context())
	testkit.OK(w.t, err)
	return f.NextSteps(pending)
}

// City returns a city as status sees it.
func (w *World) City(name string) *campaign.City {
	w.t.Helper()
	for _, c := range w.Status().Cities {
		if c.Name == name {
			return c
		}
	}
	w.t.Fatalf("the folder has no city %s", name)
	return nil
}

// Is checks a city's state, and that its reason or its advice has some words.
func (w *World) Is(city string, state campaign.State, words ...string) {
	w.t.Helper()
	plan := w.City(city).Plan
	if plan.State != state {
		w.t.Errorf("%s is %s (%s); want %s", city, plan.State, plan.Why, state)
	}
	testkit.Has(w.t, plan.Why+"; "+plan.Next, words...)
}

// Pack returns the path of the pack that a city's state is about.
func (w *World) Pack(city string) string {
	w.t.Helper()
	plan := w.City(city).Plan
	if plan.Current == nil || plan.Current.File == nil {
		w.t.Fatalf("%s has no pack: it is %s (%s)", city, plan.State, plan.Why)
	}
	return plan.Current.File.Path
}

// PackText returns a file of the module in a city's pack, such as LICENCE.txt.
func (w *World) PackText(city, name string) string {
	w.t.Helper()
	path := w.Pack(city)
	packName, err := pack.ParseName(filepath.Base(path))
	testkit.OK(w.t, err)
	return testkit.Unzip(w.t, path)[pack.GameFolder+pack.ModulesDir(packName.ID)+"/"+name]
}

// EngineSteps returns the steps that the engine has begun for a city since the last call, such as "classique cuire".
func (w *World) EngineSteps(city string) string {
	return strings.Join(testengine.TakeCalls(w.CityPath(city)), " ")
}
