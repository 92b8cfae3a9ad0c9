package campaign

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// planAll looks at the files of every city, and plans it.
func (f *Folder) planAll(ctx context.Context) error {
	if f.opts.RecordsOnly {
		return nil
	}
	published := f.published()
	var done atomic.Int64
	_, err := parallel.Map(ctx, f.Cities, parallel.Options[*City, *City]{Jobs: f.Settings.Jobs}, func(ctx context.Context, c *City) (*City, error) {
		c.published = published[c.key()]
		c.published.Final = f.Hosted != nil
		f.observe(ctx, c)
		f.tell(Progress{Doing: "reading the folder", Done: done.Add(1), Total: int64(len(f.Cities))})
		return c, nil
	})
	return err
}

// republish plans each city again after the catalog has changed.
func (f *Folder) republish() {
	published := f.published()
	for _, c := range f.Cities {
		c.published.Entries = published[c.key()].Entries
		c.replan()
	}
}

// published returns what players can get of each city: the repository's entries, or the folder's if there is no repository.
func (f *Folder) published() map[string]Published {
	live := f.live()
	cities := map[string]Published{}
	for key, entries := range live.ByCity() {
		var city Published
		for _, e := range entries {
			city.Entries = append(city.Entries, PublishedPack{*e, publish.ParagraphOf(live, *e)})
		}
		cities[key] = city
	}
	return cities
}

// observe reads what lies on the disk for a city, and plans it.
func (f *Folder) observe(ctx context.Context, c *City) {
	files := Files{NewestGame: f.inputs.newestGame, SourceErr: cmp.Or(c.recordErr, c.Found.Err)}
	// A zip and an earlier pack are large, so they are hashed only if there is something to compare them with.
	hasPast := c.Record.Convert != nil || c.Record.Failure != nil || len(c.Record.Packs)+len(c.published.Entries)+len(c.own) > 0
	if c.Found.Name != "" && files.SourceErr == nil {
		var sum string
		sum, files.SourceErr = f.cache.sourceHash(ctx, c.Found, hasPast)
		files.Source = c.Found.Cite(sum, f.convertOptions(c))
	}
	files.HasConversion = safefile.Exists(filepath.Join(c.Dir, convert.DataFolder))
	files.ConversionIntact = c.convertedInMemory || f.isConversionIntact(ctx, c)
	if !c.Wanted.ConvertOnly {
		for _, file := range c.own {
			file = f.checkPack(ctx, c, file)
			if !slices.ContainsFunc(c.Record.Packs, func(p record.Pack) bool { return p.SHA256 == file.SHA256 }) {
				file.IsCooked = recipe.HasEngineOutput(file.Path)
			}
			files.Own = append(files.Own, file)
		}
		files.Earlier = f.readEarlierPacks(ctx, c, hasPast)
		files.Recipe, files.Checkpoints = f.readRecipe(c), f.checkpointsOf(c)
	}
	c.Files = files
	c.replan()
}

func (c *City) replan() { c.Plan = Plan(c.Wanted, c.Record, c.published, c.Files) }

func (f *Folder) isConversionIntact(ctx context.Context, c *City) bool {
	if c.Record.Convert == nil {
		return false
	}
	for _, output := range []convert.Output{c.Record.Convert.GeoJSON, c.Record.Convert.Notice} {
		if sum, err := f.cache.hash(ctx, output.Path(c.Dir)); err != nil || sum != output.SHA256 {
			return false
		}
	}
	return true
}

// checkOptions returns what a city's pack is checked against. A pack that was made for another
// Unreal is sound for that one, so its record says which.
func (c *City) checkOptions(name pack.Name) pack.CheckOptions {
	opts := pack.CheckOptions{Name: name, Unreal: c.Wanted.EngineVersion}
	for _, e := range c.published.Entries {
		if e.Zip == name.String() {
			opts.Unreal = cmp.Or(e.Inputs[record.EngineVersion], opts.Unreal)
		}
	}
	for _, p := range c.Record.Packs {
		if p.Zip == name.String() {
			opts.Unreal = cmp.Or(p.Inputs[record.EngineVersion], opts.Unreal)
		}
	}
	if made := c.Record.Convert; made != nil {
		opts.Counted = pack.CountedGeoJSON{SHA256: made.GeoJSON.SHA256, Totals: made.Written}
	}
	return opts
}

func (f *Folder) checkPack(ctx context.Context, c *City, file PackFile) PackFile {
	file.Checked, file.Err = f.cache.check(ctx, file.Path, c.checkOptions(file.Name))
	return file
}

// readEarlierPacks checks those that could be published as they are, and reads the texts of the newest of the others.
func (f *Folder) readEarlierPacks(ctx context.Context, c *City, hash bool) []PackFile {
	var files []PackFile
	for _, file := range f.inputs.earlier[c.key()] {
		if pack.CompareVersions(file.Name.Version, pack.DataVersion) >= 0 {
			files = append(files, f.checkPack(ctx, c, file))
			continue
		}
		file.Texts, file.Err = pack.ReadTexts(ctx, file.Path)
		if hash && file.Err == nil {
			file.SHA256, file.Err = f.cache.hash(ctx, file.Path)
		}
		return append(files, file)
	}
	return files
}

func (f *Folder) readRecipe(c *City) RecipeFile {
	path := recipe.PathFor(c.Dir, c.Wanted.Version)
	if !safefile.Exists(path) {
		return RecipeFile{}
	}
	// The plan needs only the digest of a recipe that is as reprise wrote it, and parsing every city's is slow.
	stamp, _ := stampOf(path) // If this fails, so does Load.
	if digest := f.cache.recipeDigest(path, stamp); digest != "" && digest == c.Record.Recipes[c.Wanted.Version] {
		return RecipeFile{Path: path, Digest: digest}
	}
	r, err := recipe.Load(path)
	if err != nil {
		cause, next := hint.Split(err)
		if !errors.Is(err, jsonfile.ErrNewer) {
			next = cmp.Or(next, "correct it") + ", or delete the recipe to have it built again"
		}
		return RecipeFile{Path: path, Err: hint.New(cause, next)}
	}
	_, base := r.Base()
	file := RecipeFile{Path: path, Digest: r.Digest(), Start: Start{Name: r.Pack(), Base: recipe.Base{SHA256: base}, EngineSteps: r.EngineSteps()}}
	f.cache.setRecipeDigest(path, stamp, file.Digest)
	if made := c.Record.Convert; made != nil {
		pins := r.Pins()
		isStale := func(output convert.Output) bool {
			return cmp.Or(pins[output.Path(c.Dir)], output.SHA256) != output.SHA256
		}
		file.MatchesConversion = r.Source().SHA256 == made.Source.SHA256 && !slices.ContainsFunc([]convert.Output{made.GeoJSON, made.Notice}, isStale)
	}
	return file
}

func (f *Folder) checkpointsOf(c *City) []string {
	var files []string
	for _, path := range recipe.Checkpoints(c.Dir) {
		if f.migration != nil {
			path = cmp.Or(f.migration.Renames[path], path)
		}
		files = append(files, filepath.Base(path))
	}
	return files
}
