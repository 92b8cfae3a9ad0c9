package recipe

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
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
	r := b.start(city, choice)
	if err := r.checkPlaceholder(false); err != nil {
		return nil, Size{}, err
	}
	m, err := r.open(ctx, choice.Base)
	if err != nil {
		return nil, Size{}, err
	}
	defer m.Close()
	if err := b.addSteps(ctx, r, m, city, choice.NeedsEngine); err != nil {
		return nil, Size{}, err
	}
	monter := schema.Step{Name: schema.Monter}
	var pinning errgroup.Group // a big base takes as long to hash as the data to compress
	if choice.Base != "" {
		monter.Base, monter.Hint = filepath.Base(choice.Base), safefile.Relative(city.Dir, choice.Base)
		pinning.Go(func() (err error) {
			monter.SHA256, _, err = safefile.Hash(ctx, choice.Base)
			return err
		})
	}
	size, err := b.measure(ctx, r, m)
	if err := cmp.Or(err, pinning.Wait()); err != nil {
		return nil, Size{}, err
	}
	r.stored.Steps[0] = monter
	return r, size, nil
}

func (b *Builder) start(city convert.City, choice Choice) *Recipe {
	return &Recipe{
		path:      PathFor(city.Dir, choice.Pack.Version),
		unwritten: map[string]mount.Content{},
		stored: &schema.Recipe{
			Format: schema.Format, City: city.Name,
			Pack: choice.Pack.ID, Version: choice.Pack.Version, GameVersion: choice.Pack.GameVersion,
			Source:      schema.Source{Source: city.Source, Path: safefile.Relative(city.Dir, city.Input)},
			Placeholder: city.Placeholder, AllowPlaceholder: city.Placeholder != "" && b.opts.AllowPlaceholder,
			WithoutEngine: choice.NeedsEngine && b.opts.Bytes == [2]int64{},
		},
	}
}

func (b *Builder) addSteps(ctx context.Context, r *Recipe, m *mount.Mount, city convert.City, withEngine bool) error {
	data, err := m.Text(ctx, m.Module(pack.CreditsFile))
	if err != nil {
		return hint.Wrap(err, "a base must have its credits")
	}
	credits := textfile.Decode(data)
	lines := []string{odbl.InheritedMap}
	if !strings.ContainsFunc(string(data), func(r rune) bool { return r > unicode.MaxASCII }) {
		lines[0] = strings.ReplaceAll(lines[0], "–", "-")
	}
	steps := []schema.Step{{Name: schema.Monter}}
	if withEngine {
		steps = append(steps, schema.Step{Name: schema.Classique}, schema.Step{Name: schema.Cuire})
		lines = append(lines, cmp.Or(b.opts.ClassicLine, odbl.ClassicLine))
	}
	steps = append(steps, schema.Step{Name: schema.Version})
	for _, part := range pack.Parts(r.stored.Version) {
		switch part.Origin {
		case pack.FromData:
			steps = append(steps, r.poseFile(city.GeoJSON))
		case pack.FromNotice:
			steps = append(steps, r.poseFile(city.Notice))
		case pack.FromLicence:
			steps = append(steps, schema.Step{Name: schema.Poser, Target: mount.ModuleTarget(part.Name), Text: odbl.PackLicence})
		}
	}
	steps = append(steps,
		schema.Step{
			Name: schema.Remplacer, Target: mount.ModuleTarget(pack.CreditsFile),
			Anchor: edit.Anchor(credits), Lines: edit.Missing(credits, append(lines, odbl.DataLine(city.Name))),
		},
		schema.Step{Name: schema.Demonter})
	r.stored.Steps = steps
	return nil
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
