// Package produce runs the maintainers' chain: convert, recipe, pack and index, unattended or a
// step at a time. It executes the plans of package state, and decides nothing of a city itself.
package produce

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/archive"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/folderindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/keepawake"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/progress"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/queue"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// Options configure a night, or one of its steps.
type Options struct {
	options.Call
	// Say gets notes and events, Finished each city as it ends, and InOrder each in name order.
	// Say, Progress and Steps may be called by several goroutines at once.
	Say               func(string)
	Finished, InOrder func(City)
	Progress          func(convert.Progress)
	Proving           func(label string, done, total int) // see index.Options.Steps
	Steps             func(progress.Steps)
}

// A City is the outcome of a city's night.
type City struct {
	Name       string
	Err        error
	Announced  bool // Say was told of Err when the night started
	Conversion convert.City
	Skip       string // why it is converted but not packed
	Recipe     *recipe.Recipe
	Pack       recipe.Pack
}

// A run is what produce, convert and recipe have in common.
type run struct {
	opts         Options
	given        options.Values
	dryRun, redo bool
	store        *state.Store
	archive      *archive.Archive
	cities       state.Selection
	warnings     []string
}

func newRun(folder records.Folder, opts Options) (r run, err error) {
	r = run{opts: opts, given: opts.Given()}
	r.dryRun, r.redo = r.given.On(options.DryRun), r.given.On(options.Redo)
	r.archive = archive.New(archive.Options{Dir: folder.Dir, Work: folder.Work, DryRun: r.dryRun, Say: opts.Say})
	r.store, err = state.Open(folder, opts.Call)
	return r, err
}

func (r *run) note(texts ...string) {
	for _, text := range texts {
		r.opts.Say("note: " + text)
	}
}

// save writes what the folder remembers, unless in a dry run.
func (r *run) save(ctx context.Context) error {
	if r.dryRun {
		return nil
	}
	return r.store.Save(ctx)
}

// A Night is a production that has passed its first checks. Close it.
type Night struct {
	// Log is the night's log file, for the caller to copy its output to. A dry run has none.
	Log io.Writer

	run
	until     time.Time // when to start no new city; zero is never
	packer    *recipe.Packer
	progress  *progress.Night
	engine    queue.EngineHealth
	tasks     []*task         // in the order in which they are taken
	published map[string]bool // the zips that the index named when the night started
	cleanup   []func()
}

// Prepare finds the cities and reads every list, before it creates anything; then it claims the folder.
func Prepare(ctx context.Context, opts Options) (n *Night, err error) {
	given := opts.Given()
	folder := records.ProducedBy(given)
	n = &Night{until: given.Time(options.Until, time.Now())}
	if !given.On(options.DryRun) {
		_ = report.Start(folder.Dir) // preflight tells of a report that can't be written
	}
	n.run, err = newRun(folder, opts)
	if err == nil {
		err = n.read(ctx)
	}
	if err == nil {
		err = n.claim()
	}
	if err == nil {
		return n, nil
	}
	n.Close()
	if !given.On(options.DryRun) {
		_ = report.Refused(folder.Dir, err)
	}
	return nil, err
}

func (n *Night) read(ctx context.Context) error {
	// The engine and the links are for one run, so those of an earlier one must not show in this one's plans.
	given := maps.Clone(n.given)
	for _, o := range slices.Concat(options.OfEngine, options.OfIndex) {
		given.Set(o, given.List(o)...)
	}
	if err := n.choose(ctx, given); err != nil {
		return err
	}
	for _, path := range slices.Concat(given.List(options.Places), given.List(options.OSM)) {
		if _, err := os.Stat(path); err != nil {
			return safefile.ExplainRead(err)
		}
	}
	if folderindex.HasLinks(n.given) {
		if err := index.Check(folderindex.Options(n.store, &state.View{}, n.given)); err != nil {
			return err
		}
	}
	return n.checkRecipeOptions()
}

func (n *Night) claim() (err error) {
	dir := n.store.Dir
	// A folder that is also the work folder is claimed by the conversion.
	if !n.dryRun && !safefile.Same(dir, n.store.Work) {
		unlock, err := safefile.Claim(dir)
		if err != nil {
			return err
		}
		n.cleanup = append(n.cleanup, unlock)
	}
	n.store.KeepCompressed = !n.dryRun
	n.packer, err = recipe.NewPacker(n.packOptions())
	if err != nil {
		return err
	}
	n.cleanup = append(n.cleanup, n.packer.Close)
	if n.dryRun {
		return nil
	}
	log, err := os.OpenFile(filepath.Join(dir, records.LogName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return safefile.Explain(err)
	}
	n.Log = timestampWriter{log}
	n.cleanup = append(n.cleanup, func() { _ = log.Close() }, keepawake.Start())
	fmt.Fprintf(n.Log, "==== produce into %s\n", dir)
	return nil
}

func (n *Night) packOptions() recipe.PackOptions {
	opts := packOptions(n.given, n.opts.Say)
	opts.Dir, opts.Packs, opts.Resume, opts.Hash = n.store.PacksDir(), n.store.EarlierPacks(), true, n.store.Hashes.Hash
	opts.StepDone = func(city, step string, took time.Duration) { n.progress.StepDone(city, step, took) }
	if n.redo {
		opts.SetAside = n.setAside
	}
	return opts
}

// Close lets Windows sleep again, and other runs use the folder.
func (n *Night) Close() {
	for _, release := range slices.Backward(n.cleanup) {
		release()
	}
}

// A timestampWriter puts the time before each line of a log.
type timestampWriter struct{ w io.Writer }

func (s timestampWriter) Write(text []byte) (int, error) {
	var out []byte
	for line := range bytes.Lines(text) {
		out = append(time.Now().AppendFormat(out, time.DateTime+" "), line...)
	}
	_, err := s.w.Write(out)
	return len(text), err
}
