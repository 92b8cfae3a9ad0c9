package campaign

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/migrate"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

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
	if plan.NeedsEngine && f.writes {
		if err := migrate.RenameCheckpoints(ctx, r, f.engine()); err != nil {
			return err
		}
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

// needsDownload reports whether the plan starts from a pack that only the host has.
func (c *City) needsDownload() bool {
	return c.Plan.Pack != nil && c.Plan.Pack.From != nil && c.Plan.Pack.From.File == nil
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
			Checkpoint: plan.checkpoint, Engine: c.Wanted.EngineDigest,
		}
	}
	c.Record.Packs = append(slices.DeleteFunc(slices.Clone(c.Record.Packs), func(p record.Pack) bool { return p.SHA256 == made.SHA256 }), entry)
	c.Record.Recook, c.Wanted.Recook = false, false
	c.Record.Failure, c.Record.Changed = nil, nil
	c.noteTime()
	if err := f.save(c); err != nil {
		return err
	}
	for _, old := range c.Files.Own {
		if isSameVersion(old.Name.Version, plan.Name.Version) && old.SHA256 != made.SHA256 {
			if err := f.setAside(old.Path); err != nil {
				return err
			}
		}
	}
	return nil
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
