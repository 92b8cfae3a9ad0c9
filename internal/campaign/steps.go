package campaign

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

// The steps at which a city's failure is recorded.
const (
	stepConvert = "convert"
	stepCook    = "cook"
	stepPack    = "pack"
	stepWaiting = "waiting" // it lacked an earlier pack or an engine
)

func (f *Folder) save(c *City) error {
	if !f.writes {
		return nil
	}
	c.Record.Name = c.Name
	return c.Record.Write(c.Dir)
}

func (f *Folder) convertOptions(c *City) convert.ConvertOptions {
	return convert.ConvertOptions{
		Dir: c.Dir, DryRun: !f.writes, SetAside: f.setAside,
		Collection: c.Wanted.Collection, CollectionURL: c.Wanted.CollectionURL, Date: c.Date,
		Template: f.inputs.templates[string(c.Wanted.Template)],
	}
}

// convert writes a city's GeoJSON and ODbL.txt, records them, and plans the city again.
func (f *Folder) convert(ctx context.Context, c *City, progress func(mapBytes int)) error {
	opts := f.convertOptions(c)
	opts.Progress = progress
	if f.writes {
		safefile.Sweep(c.Dir)
	} else if c.Files.HasConversion {
		_ = f.setAside(filepath.Join(c.Dir, convert.DataFolder)) // A dry run only tells of it.
	}
	made, err := c.Found.Convert(ctx, opts)
	if err != nil {
		return err
	}
	f.cache.setSourceHash(c.Found, made.Source.SHA256)
	if f.writes {
		f.cache.wrote(made.GeoJSON.Path(c.Dir), made.GeoJSON.SHA256)
	}
	c.convertedInMemory = !f.writes
	c.Record.Convert = &record.Convert{
		Inputs: record.ConversionInputs(c.Name, made.Source, c.Wanted.Template), Path: safefile.Relative(c.Dir, c.Found.Input), Conversion: made,
	}
	// No earlier pack was made from a placeholder, so the real map that replaces one is still the first.
	if made.Placeholder == "" {
		c.Record.FirstSource = cmp.Or(c.Record.FirstSource, made.Source.SHA256)
	}
	c.Record.Failure = nil
	if err := f.save(c); err != nil {
		return err
	}
	f.observe(ctx, c)
	return nil
}

// buildRecipe returns the recipe of a city's plan: the edited one, or else a new one, which it saves.
func (f *Folder) buildRecipe(ctx context.Context, c *City) (*recipe.Recipe, recipe.Size, error) {
	plan, made := c.Plan.Pack, c.Record.Convert
	if plan.Edited {
		r, err := recipe.Load(c.Files.Recipe.Path)
		return r, recipe.Size{}, err
	}
	order := recipe.Order{
		Dir: c.Dir, Conversion: made.Conversion, SourcePath: cmp.Or(c.Found.Input, safefile.Resolve(c.Dir, made.Path)),
		Pack: plan.Name, Base: plan.Base, EngineSteps: plan.EngineSteps, Unreal: c.Wanted.EngineVersion, Bytes: c.Wanted.Bytes,
		Wording: recipe.Wording{Licence: c.Wanted.LicenceText, Paragraph: c.Wanted.InheritedText, ClassicLine: c.Wanted.ClassicLine},
	}
	if c.convertedInMemory {
		order.Unwritten = f.unwrittenFiles(c)
	}
	r, size, err := recipe.Build(ctx, order)
	if err != nil {
		return nil, size, err
	}
	return r, size, f.saveRecipe(c, r)
}

// unwrittenFiles makes again, from the map, the files that a dry run's conversion didn't write.
func (f *Folder) unwrittenFiles(c *City) map[string]mount.Content {
	made := c.Record.Convert
	return map[string]mount.Content{
		made.GeoJSON.Name: func(ctx context.Context, w io.Writer) error { return c.Found.WriteGeoJSON(ctx, w, made.Source) },
		made.Notice.Name: func(_ context.Context, w io.Writer) error {
			notice, err := made.RenderNotice(f.convertOptions(c).Template)
			if err == nil {
				_, err = w.Write(notice)
			}
			return err
		},
	}
}

// saveRecipe replaces the recipe on the disk. One that reprise didn't write is set aside first.
func (f *Folder) saveRecipe(c *City, r *recipe.Recipe) error {
	version, old := c.Wanted.Version, c.Files.Recipe
	data, err := r.JSON()
	if saved, _ := os.ReadFile(r.Path()); err != nil || bytes.Equal(saved, data) && c.Record.Recipes[version] == r.Digest() {
		return err
	}
	if old.Path != "" && old.Digest != c.Record.Recipes[version] && old.Digest != r.Digest() || old.Err != nil {
		err = f.setAside(old.Path)
	} else if old.Path != "" && f.writes {
		// Between the two writes below, a recipe that the record doesn't name would look edited.
		err = os.Remove(old.Path)
	}
	if err != nil || !f.writes {
		return err
	}
	c.Record.Recipes = maps.Clone(c.Record.Recipes)
	if c.Record.Recipes == nil {
		c.Record.Recipes = map[string]string{}
	}
	c.Record.Recipes[version] = r.Digest()
	if err := f.save(c); err != nil {
		return err
	}
	return r.Save()
}

// fetchBase downloads the published pack that the plan starts from, if it is not on this disk, and plans the city again.
func (f *Folder) fetchBase(ctx context.Context, c *City) error {
	from := c.Plan.Pack.From
	path := filepath.Join(f.PacksDir(), from.Name.String())
	f.tell(Note{City: c.Name, Text: "downloading " + from.Zip + " for its cooked files"})
	err := os.MkdirAll(f.PacksDir(), 0o777)
	if err == nil && safefile.Exists(path) {
		err = f.setAside(path)
	}
	if err != nil {
		return err
	}
	for _, link := range from.Entry.URLs() {
		err = f.client.Download(ctx, link, web.File{Size: from.Bytes, SHA256: from.SHA256}, path)
		if err == nil {
			f.addOwnPack(ctx, c, PackFile{Path: path, Name: from.Name})
			return nil
		}
		err = fmt.Errorf("its cooked files are in %s, which can't be downloaded: %w", link, err)
	}
	return err
}

// addOwnPack takes note of a new file in the folder's packs, and plans the city again.
func (f *Folder) addOwnPack(ctx context.Context, c *City, file PackFile) {
	c.own = append(slices.DeleteFunc(slices.Clone(c.own), func(other PackFile) bool {
		return other.Path == file.Path || !safefile.Exists(other.Path)
	}), file)
	f.observe(ctx, c)
}

// needsDownload reports whether the plan starts from a pack that only the host has.
func (c *City) needsDownload() bool {
	return c.Plan.Pack != nil && c.Plan.Pack.From != nil && c.Plan.Pack.From.File == nil
}

// pack builds a city's recipe and runs it. In a dry run it only tries it.
func (f *Folder) pack(ctx context.Context, c *City, out *Outcome, onStep func(step string, took time.Duration)) error {
	if c.needsDownload() && !f.writes {
		f.tell(Note{City: c.Name, Text: "it would download " + c.Plan.Pack.From.Zip + " for its cooked files"})
		return nil
	}
	// A pack that turns out to be unsound is passed over by the next plan, which may need another.
	for c.needsDownload() && c.Plan.Obstacle == nil {
		if err := f.fetchBase(ctx, c); err != nil {
			return err
		}
	}
	if c.Plan.Obstacle != nil {
		return c.Plan.Obstacle.Err
	}
	plan := c.Plan.Pack
	r, _, err := f.buildRecipe(ctx, c)
	if err != nil {
		return err
	}
	out.Recipe = r
	if plan.Edited {
		f.tell(Note{City: c.Name, Text: r.Path() + " was edited, and is run as it stands"})
	}
	opts := f.runOptions(c)
	opts.OnStep = onStep
	opts.Ready = func(made recipe.Pack) error { return f.recordPack(c, plan, made) }
	out.Pack, err = r.Run(ctx, opts)
	if err != nil || !f.writes {
		return err
	}
	f.cache.wrote(out.Pack.Path, out.Pack.SHA256)
	f.cache.setVerdict(c.checkOptions(plan.Name), verdict{Checked: out.Pack.Checked})
	f.addOwnPack(ctx, c, PackFile{Path: out.Pack.Path, Name: plan.Name})
	return nil
}

func (f *Folder) runOptions(c *City) recipe.RunOptions {
	made := c.Record.Convert
	return recipe.RunOptions{
		Dir: f.PacksDir(), Packs: append([]string{f.PacksDir()}, f.Settings.Packs...),
		Unreal: majorAndMinor(c.Wanted.EngineVersion), AllowPlaceholder: c.Wanted.AllowPlaceholder, DryRun: !f.writes,
		Engine: f.engine(), Location: c.Record.LocationOf(made.Source.SHA256),
		Hash: f.cache.hash, Counted: pack.CountedGeoJSON{SHA256: made.GeoJSON.SHA256, Totals: made.Written},
	}
}

// recordPack runs just before a pack gets its name. It records the pack, and then sets aside the other files of its version.
func (f *Folder) recordPack(c *City, plan *PackPlan, made recipe.Pack) error {
	entry := record.Pack{
		Inputs: plan.Inputs, Zip: filepath.Base(made.Path), SHA256: made.SHA256, Bytes: made.Bytes, Files: made.Files,
		Posed: made.Posed, Warnings: made.Warnings,
	}
	if text := c.Wanted.InheritedText; text != odbl.InheritedMap && recipe.HasParagraph(made.Credits, text) {
		entry.Paragraph = text
	}
	if plan.NeedsEngine {
		c.Record.Cook = &record.Cook{
			Inputs:     plan.Inputs.Only(record.Source, record.EarlierPack, record.Game, record.EngineVersion),
			Checkpoint: c.cookOf(plan.Start).Checkpoint(), Engine: c.Wanted.EngineDigest,
		}
	}
	c.Record.Packs = append(slices.DeleteFunc(slices.Clone(c.Record.Packs), func(p record.Pack) bool { return p.SHA256 == made.SHA256 }), entry)
	c.Record.Recook, c.Wanted.Recook, c.Record.Failure, c.Record.Changed = false, false, nil, nil
	c.finish()
	if err := f.save(c); err != nil {
		return err
	}
	for _, old := range c.Files.Own {
		if old.Name.Version == plan.Name.Version && old.SHA256 != made.SHA256 {
			if err := f.setAside(old.Path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *City) cookOf(s Start) recipe.Cook {
	return (&planner{wanted: c.Wanted, record: c.Record, files: c.Files}).cookOf(s)
}

// finish notes when the night's work on the city ended.
func (c *City) finish() {
	c.Record.Finished, c.Record.Seconds = time.Now().Truncate(time.Second), int(time.Since(c.started).Seconds())
}

// startRecook records that a city is to be cooked again, so that a plain run goes on after an interruption.
func (f *Folder) startRecook(c *City) error {
	for _, path := range recipe.Checkpoints(c.Dir) {
		if err := f.setAside(path); err != nil {
			return err
		}
	}
	if !f.writes {
		return nil
	}
	c.Record.Recook, c.Files.Checkpoints = true, nil
	return f.save(c)
}

// recordFailure keeps why a city failed, for status and the report.
func (f *Folder) recordFailure(ctx context.Context, c *City, step string, err error) {
	if !f.writes || c.Found.Err != nil || c.recordErr != nil {
		return
	}
	if errors.As(err, new(*recipe.EngineError)) {
		step = stepCook
	}
	// The failed step may have left a recipe or a checkpoint, which the plan must take into account.
	f.observe(ctx, c)
	cause, next := hint.Split(err)
	failure := &record.Failure{Step: step, Cause: cause, Next: next, Inputs: c.Plan.wantedDigest}
	if c.Record.Failure != nil && *c.Record.Failure == *failure {
		return
	}
	c.Record.Failure = failure
	c.finish()
	_ = f.save(c) // The failure is reported anyway, and may be that the disk is full.
	c.replan()
}
