// Package produce is the unattended production: convert, recipe, pack and index, with each
// city going its own way, and a rerun doing only what is left.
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

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// Options configure a night. It sets the folders, the dry run and the callbacks of the nested options itself.
type Options struct {
	Inputs  []string
	Dir     string
	Work    string // by default Dir/work
	Packs   []string
	Only    []string
	LotFile string
	Jobs    int
	DryRun  bool

	Convert convert.Options
	Build   recipe.BuildOptions
	Pack    recipe.PackOptions
	Index   index.Options

	// Say gets notes and events, Finished each city as it ends, and InOrder each in name order.
	// Say and Progress may be called by several goroutines at once.
	Say               func(string)
	Finished, InOrder func(City)
	Progress          func(convert.Progress)
}

// A City is the outcome of a city's night.
type City struct {
	Name       string
	Err        error
	Conversion convert.City
	Skip       string // why it is converted but not packed
	Recipe     *recipe.Recipe
	Pack       recipe.Pack
	Elapsed    time.Duration

	finished time.Time
}

// A Night is a production that has passed its first checks. Close it.
type Night struct {
	// Log is the night's log file, for the caller to copy its output to. A dry run has none.
	Log io.Writer

	opts    Options
	plan    *convert.Plan
	builder *recipe.Builder
	packer  *recipe.Packer
	record  record
	tasks   map[string]*task // by city
	cleanup []func()
}

const (
	workFolder  = "work"
	packsFolder = "packs"
	logName     = "produce.log"
)

// Prepare finds the cities and reads every list, before it creates anything; then it claims the folder.
func Prepare(ctx context.Context, opts Options) (*Night, error) {
	n := &Night{opts: opts}
	n.settleOptions()
	if err := n.read(ctx); err != nil {
		return nil, err
	}
	if err := n.claim(); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

func (n *Night) settleOptions() {
	o := &n.opts
	c := &o.Convert
	// Reviewed conversions are taken as they are, unless this run asks for a provenance of its own.
	c.KeepOptions = o.Work != "" && c.Collection+c.CollectionURL+c.SourcesFile+c.TemplateFile == ""
	o.Work = cmp.Or(o.Work, filepath.Join(o.Dir, workFolder))
	c.Dir, c.Jobs, c.DryRun, c.Resume = o.Work, o.Jobs, o.DryRun, true
	o.Build.Packs, o.Build.Version = o.Packs, cmp.Or(o.Build.Version, recipe.DefaultVersion)
	p := &o.Pack
	p.Dir, p.Packs, p.DryRun, p.Resume = filepath.Join(o.Dir, packsFolder), o.Packs, o.DryRun, true
	p.AllowPlaceholder = o.Build.AllowPlaceholder
	p.Event = func(city, text string) { o.Say(city + ": " + text) }
	o.Index.Index, o.Index.Packs = filepath.Join(o.Dir, installer.IndexName), append([]string{p.Dir}, o.Packs...)
}

func (n *Night) writesIndex() bool { return n.opts.Index.LinksFile+n.opts.Index.BaseURL != "" }

func (n *Night) read(ctx context.Context) (err error) {
	o := &n.opts
	if n.plan, err = convert.Find(ctx, o.Inputs, convert.FindOptions{Skip: append([]string{o.Pack.Dir}, o.Packs...)}); err != nil {
		return err
	}
	for _, city := range n.plan.Cities {
		if city.Err == nil {
			o.Build.Cities = append(o.Build.Cities, city.Name)
		}
	}
	if o.LotFile != "" {
		if o.Only, err = lists.Lot(o.LotFile, n.plan.Names()); err != nil {
			return err
		}
	}
	n.plan.Only(o.Only)
	if n.writesIndex() {
		if err := index.Check(o.Index); err != nil {
			return err
		}
	}
	n.builder, err = recipe.NewBuilder(o.Build)
	return err
}

func (n *Night) claim() (err error) {
	o := n.opts
	// A folder that is also the work folder is claimed by the conversion.
	if !o.DryRun && safefile.Relative(o.Dir, o.Work) != "." {
		unlock, err := safefile.Claim(o.Dir)
		if err != nil {
			return err
		}
		n.cleanup = append(n.cleanup, unlock)
	}
	if n.packer, err = recipe.NewPacker(o.Pack); err != nil {
		return err
	}
	n.cleanup = append(n.cleanup, n.packer.Close)
	if n.record, err = readRecord(o.Dir); err != nil || o.DryRun {
		return err
	}
	log, err := os.OpenFile(filepath.Join(o.Dir, logName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return safefile.Explain(err)
	}
	n.Log = stamped{log}
	n.cleanup = append(n.cleanup, func() { _ = log.Close() }, keepAwake())
	fmt.Fprintf(n.Log, "==== produce into %s\n", o.Dir)
	return nil
}

// Close lets Windows sleep again, and other runs use the folder.
func (n *Night) Close() {
	for _, release := range slices.Backward(n.cleanup) {
		release()
	}
}

// stamped puts the time before each line of a log.
type stamped struct{ w io.Writer }

func (s stamped) Write(text []byte) (int, error) {
	var out []byte
	for line := range bytes.Lines(text) {
		out = append(time.Now().AppendFormat(out, time.DateTime+" "), line...)
	}
	_, err := s.w.Write(out)
	return len(text), err
}
