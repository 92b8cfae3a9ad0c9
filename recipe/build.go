package recipe

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// A Size is that of the files that a recipe poses, before and after the packer's compression.
type Size struct{ Plain, Compressed int64 }

// Ratio returns the compressed size as a share of the plain one.
func (s Size) Ratio() float64 { return float64(s.Compressed) / float64(max(s.Plain, 1)) }

// Build makes the recipe of a converted city, also of one from a dry run, and writes nothing.
// It runs every step but the engine's in memory, to measure the controls.
func (b *Builder) Build(ctx context.Context, city convert.City, choice Choice) (*Recipe, Size, error) {
	if choice.Skip != "" {
		return nil, Size{}, fmt.Errorf("%s gets no pack: %s", city.Name, choice.Skip)
	}
	b = b.inherit(ctx, city.Name)
	r, err := b.start(city, choice)
	if err != nil {
		return nil, Size{}, err
	}
	if err := r.checkPlaceholder(false); err != nil {
		return nil, Size{}, err
	}
	m, err := r.open(choice.Base, b.opts.EngineVersion, choice.NeedsEngine)
	if err != nil {
		return nil, Size{}, err
	}
	defer m.Close()
	base, err := textsOf(ctx, m)
	if err != nil {
		return nil, Size{}, blameZip(ctx, m, fmt.Errorf("%s: %w", choice.Base, err), getBaseAgain)
	}
	if err := b.addEngineSteps(r, choice, base.Statement()); err != nil {
		return nil, Size{}, err
	}
	if err := b.addSteps(ctx, r, m, base, city); err != nil {
		return nil, Size{}, err
	}
	var baseHash string
	var pinning errgroup.Group // a big base takes as long to hash as the data to compress
	if choice.Base != "" {
		pinning.Go(func() (err error) {
			baseHash, err = hashFunc(b.opts.Hash).of(ctx, choice.Base)
			if err == nil && b.opts.KeepCompressed && r.keepsCookedFiles() {
				_, _ = cook.Facts(ctx, choice.Base, baseHash) // for the packer, which comes next and reports a failure
			}
			if err == nil && !choice.NeedsEngine {
				_, err = r.checkBase(ctx, choice.Base, baseHash, b.opts.EngineVersion)
			}
			return err
		})
	}
	size, err := b.measure(ctx, r, m)
	if err := cmp.Or(err, pinning.Wait()); err != nil {
		return nil, Size{}, blameZip(ctx, m, err, getBaseAgain)
	}
	r.stored.Steps[0].SHA256 = baseHash
	r.record.addBuild(buildRecord{r.digest(), b.opts.EngineVersion, b.opts.Bytes, b.mapSource(r, base.Statement())})
	if previous := b.opts.Previous; previous != nil && len(previous.record.Builds) == 0 {
		r.record.UnrecordedSource = previous.Source().String()
	}
	return r, size, nil
}

// start returns the recipe as far as monter.
func (b *Builder) start(city convert.City, choice Choice) (r *Recipe, err error) {
	r = &Recipe{
		path:      PathFor(city.Dir, choice.Pack.Version),
		unwritten: map[string]mount.Content{},
		stored: &schema.Recipe{
			Format: schema.FirstFormat, City: city.Name,
			Pack: choice.Pack.ID, Version: choice.Pack.Version, GameVersion: choice.Pack.GameVersion,
			Source:      schema.Source{Source: city.Source, Path: safefile.Relative(city.Dir, city.Input)},
			Placeholder: city.Placeholder, AllowPlaceholder: city.Placeholder != "" && (b.opts.AllowPlaceholder || b.finishedSource == city.Source.SHA256),
			WithoutEngine: choice.NeedsEngine && b.opts.Bytes == [2]int64{},
			Steps:         []schema.Step{{Name: schema.Monter}},
		},
	}
	if b.opts.KeepCompressed {
		r.compressed = map[string]*mount.Cache{}
	}
	if monter := &r.stored.Steps[0]; choice.Base != "" {
		monter.Base, monter.Hint = filepath.Base(choice.Base), safefile.Relative(city.Dir, choice.Base)
	}
	r.record, err = readRecord(city.Dir, choice.Pack.Version)
	return r, err
}

func (r *Recipe) addStep(s schema.Step) {
	r.stored.Steps = append(r.stored.Steps, s)
	if s.Old != "" {
		r.stored.Format = schema.Format
	}
}

func (b *Builder) addSteps(ctx context.Context, r *Recipe, m *mount.Mount, base packTexts, city convert.City) error {
	r.addStep(schema.Step{Name: schema.Version})
	for _, part := range pack.Parts(r.stored.Version) {
		switch part.Origin {
		case pack.FromData:
			r.addStep(r.poseFile(city.GeoJSON))
		case pack.FromNotice:
			r.addStep(r.poseFile(city.Notice))
		case pack.FromLicence:
			// A reissue keeps its base's terms, unless it is given others.
			reissue := pack.CompareVersions(r.stored.Base().Version, part.Since) >= 0 && len(m.FindPart(part)) > 0
			if !reissue || b.opts.LicenceText != "" {
				r.addStep(schema.Step{Name: schema.Poser, Target: mount.ModuleTarget(part.Name), Text: cmp.Or(b.opts.LicenceText, odbl.PackLicence)})
			}
		}
	}
	err := b.addCreditsSteps(ctx, r, m, base, city)
	r.addStep(schema.Step{Name: schema.Demonter})
	return err
}

func (r *Recipe) poseFile(f convert.File) schema.Step {
	source := safefile.Relative(r.dir(), f.Path)
	r.unwritten[source] = f.CopyTo
	return schema.Step{Name: schema.Poser, Target: mount.ModuleTarget(pack.DataFolder + filepath.Base(f.Path)), Source: source, SHA256: f.SHA256}
}

// measure sets the controls. What the steps add is measured on the whole zip, so that its
// headers and the longer credits count too: on a small base they are more than 2%.
func (b *Builder) measure(ctx context.Context, r *Recipe, m *mount.Mount) (Size, error) {
	before, uncooked := m.ZipBytes, 0
	if isNew := before == 0; isNew {
		uncooked = len(pack.Parts(pack.FirstVersion)) - m.Installed()
		var err error
		if before, err = m.Measure(ctx); err != nil {
			return Size{}, err
		}
	}
	if err := r.refuse(r.apply(ctx, m)); err != nil {
		return Size{}, err
	}
	after, err := m.Measure(ctx)
	if err != nil {
		return Size{}, err
	}
	current := cmp.Or(b.opts.Bytes, [2]int64{before - before/50, before + before/50})
	added := after - before
	r.stored.Controls = schema.Controls{Files: m.Installed() + uncooked, Bytes: [2]int64{max(current[0]+added, 0), current[1] + added}}
	return r.posedSize(m), nil
}

func (r *Recipe) posedSize(m *mount.Mount) (size Size) {
	for _, s := range r.stored.Steps {
		if name, err := m.Resolve(s.Target); s.Name == schema.Poser && err == nil && m.Find(name) != nil {
			size.Plain += m.Find(name).Size
			size.Compressed += m.Find(name).Packed
		}
	}
	return size
}
