// Package produce runs the maintainers' chain: convert, recipe, pack and index, unattended or a
// step at a time. Each city goes its own way, and a rerun does only what is left.
package produce

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/archive"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// Options configure a night.
type Options struct {
	Inputs  []string
	Dir     string
	Work    string // by default Dir/work
	Packs   []string
	Command string // the command line, for hints

	Only    []string
	LotFile string
	Limit   int       // cities to work on; 0 is all
	Until   time.Time // when to start no new city; zero is never
	Jobs    int

	DryRun, Redo, Recook bool

	Convert state.Provenance
	Build   state.RecipeOptions
	Engine  Engine
	Index   Publishing
	Places  string   // a GeoNames dump
	OSM     []string // files or folders of OpenStreetMap data

	// Say gets notes and events, Finished each city as it ends, and InOrder each in name order.
	// Say, Progress and Steps may be called by several goroutines at once.
	Say               func(string)
	Finished, InOrder func(City)
	Progress          func(convert.Progress)
	Steps             func(Steps)
}

// An Engine is the maintainers' program for the steps that need Unreal.
type Engine struct {
	Program string
	Args    []string
	Timeout time.Duration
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

// A Night is a production that has passed its first checks. Close it.
type Night struct {
	// Log is the night's log file, for the caller to copy its output to. A dry run has none.
	Log io.Writer

	opts         Options
	folder       state.Folder
	settings     state.Settings
	plan, chosen *convert.Plan
	warnings     []string
	wording      recipe.BuildOptions

	store     *state.Store
	packer    *recipe.Packer
	archive   *archive.Archive
	progress  *progress
	tasks     []*task         // in the order in which they are taken
	published map[string]bool // the zips that the index named when the night started
	cleanup   []func()
}

const logName = "produce.log"

// Settings returns what the folder will remember of opts.
func (o Options) Settings() state.Settings {
	return state.Settings{
		Inputs: o.Inputs, Packs: o.Packs, Provenance: o.Convert, Recipe: o.Build, Command: o.Command,
		// Reviewed conversions are taken as they are, unless this run asks for a provenance of its own.
		KeepProvenance: o.Work != "" && o.Convert == state.Provenance{},
	}
}

// Folder returns where opts write.
func (o Options) Folder() state.Folder {
	return state.Folder{Dir: o.Dir, Work: cmp.Or(o.Work, filepath.Join(o.Dir, state.WorkFolder)), Produced: true}
}

// Prepare finds the cities and reads every list, before it creates anything; then it claims the folder.
func Prepare(ctx context.Context, opts Options) (*Night, error) {
	n := &Night{opts: opts, folder: opts.Folder(), settings: opts.Settings()}
	n.archive = archive.New(archive.Options{Dir: opts.Dir, Work: n.folder.Work, DryRun: opts.DryRun, Say: opts.Say})
	if err := n.read(ctx); err != nil {
		return nil, err
	}
	if err := n.claim(); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

func (n *Night) read(ctx context.Context) (err error) {
	o := &n.opts
	if n.plan, err = n.folder.Find(ctx, n.settings); err != nil {
		return err
	}
	if o.LotFile != "" {
		if o.Only, err = lists.Lot(o.LotFile, n.plan.Names()); err != nil {
			return err
		}
	}
	n.chosen = choose(n.plan, o.Only)
	if n.warnings, err = checkProvenance(ctx, n.settings, n.plan, n.chosen); err != nil {
		return err
	}
	for _, path := range append([]string{o.Places}, o.OSM...) {
		if _, err := os.Stat(path); path != "" && err != nil {
			return safefile.ExplainRead(err)
		}
	}
	if n.wording, err = o.Build.BuildOptions(); err != nil {
		return err
	}
	if n.writesIndex() {
		if err := index.Check(n.indexOptions()); err != nil {
			return err
		}
	}
	builder, err := recipe.NewBuilder(recipe.BuildOptions{Packs: o.Packs, Version: o.Build.Version})
	if err == nil {
		n.warnings = append(n.warnings, builder.Notes()...)
	}
	return err
}

// choose returns the part of a plan that only names, and leaves the plan whole.
func choose(plan *convert.Plan, only []string) *convert.Plan {
	chosen := &convert.Plan{Cities: slices.Clone(plan.Cities), Notes: slices.Clone(plan.Notes)}
	chosen.Only(only)
	return chosen
}

func (n *Night) writesIndex() bool {
	return len(n.opts.Index.LinksFiles) > 0 || n.opts.Index.BaseURL != ""
}

func (n *Night) indexOptions() index.Options {
	o := n.opts.Index.options(filepath.Join(n.opts.Dir, installer.IndexName), []string{n.folder.PacksDir()})
	if n.writesIndex() {
		o.Packs = append(o.Packs, n.opts.Packs...)
	}
	o.EngineVersion, o.InheritedTexts, o.UploadsFrom = n.wording.EngineVersion, []string{n.wording.InheritedText}, n.folder.PacksDir()
	return o
}

func (n *Night) claim() (err error) {
	o := n.opts
	// A folder that is also the work folder is claimed by the conversion.
	if !o.DryRun && safefile.Relative(o.Dir, n.folder.Work) != "." {
		unlock, err := safefile.Claim(o.Dir)
		if err != nil {
			return err
		}
		n.cleanup = append(n.cleanup, unlock)
	}
	if n.store, err = state.Open(n.folder); err != nil {
		return err
	}
	n.store.KeepCompressed = !o.DryRun
	if n.packer, err = recipe.NewPacker(n.packOptions()); err != nil {
		return err
	}
	n.cleanup = append(n.cleanup, n.packer.Close)
	if _, err = state.ReadNight(o.Dir); err != nil || o.DryRun {
		return err
	}
	log, err := os.OpenFile(filepath.Join(o.Dir, logName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return safefile.Explain(err)
	}
	n.Log = timestampWriter{log}
	n.cleanup = append(n.cleanup, func() { _ = log.Close() }, keepAwake())
	fmt.Fprintf(n.Log, "==== produce into %s\n", o.Dir)
	return nil
}

func (n *Night) packOptions() recipe.PackOptions {
	o := n.opts
	opts := o.Engine.packOptions(o.Say)
	opts.Dir, opts.Packs, opts.DryRun, opts.Resume = n.folder.PacksDir(), o.Packs, o.DryRun, true
	opts.AllowPlaceholder, opts.EngineVersion, opts.Hash = o.Build.AllowPlaceholder, o.Build.EngineVersion, n.store.Hashes.Hash
	opts.StepDone = func(city, step string, took time.Duration) { n.progress.stepDone(city, step, took) }
	if o.Redo {
		opts.SetAside = n.setPackAside
	}
	return opts
}

func (e Engine) packOptions(say func(string)) recipe.PackOptions {
	return recipe.PackOptions{
		Engine: e.Program, EngineArgs: e.Args, EngineTimeout: e.Timeout,
		Event: func(city, text string) { say(city + ": " + text) },
	}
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
