package recipe

import (
	"context"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// An Order says what a new recipe must make, and from what.
type Order struct {
	Dir        string // the city's folder, which holds the conversion
	Conversion convert.Conversion
	SourcePath string // the city's zip, which the engine is given
	// Unwritten gives the content of the conversion's files by path, after a dry run that didn't write them.
	Unwritten map[string]Content

	Pack        pack.Name
	Base        Base     // the zero Base starts from nothing
	EngineSteps []string // none, Cuire alone, or Classique and Cuire
	Unreal      string
	Bytes       [2]int64 // the range of the pack's size before its data; zeros for the base's size, within 2%
	Wording     Wording
}

// Content writes the bytes of a file, the same at each call.
type Content = mount.Content

// A Base is the pack that a recipe starts from: an earlier pack, or one that reprise made.
type Base struct {
	Path, SHA256 string
	// Paragraph and ClassicLine are what reprise wrote in its credits, if it made the pack. The order's wording replaces them.
	Paragraph, ClassicLine string
}

// Wording is the text that a recipe writes in a pack.
type Wording struct {
	Licence     string // LICENCE.txt
	Paragraph   string // of CREDITS.txt, on the inherited map
	ClassicLine string // of CREDITS.txt, if the recipe adds the classic 3D map
}

// A Size is that of the files that a recipe poses, before and after compression.
type Size struct {
	Plain      int64 `json:"plain"`
	Compressed int64 `json:"compressed"`
}

// Ratio returns the compressed size as a share of the plain one.
func (s Size) Ratio() float64 { return float64(s.Compressed) / float64(max(s.Plain, 1)) }

// Build returns the recipe for an order, and writes nothing. To measure the controls, it runs
// every step but the engine's in memory.
func Build(ctx context.Context, o Order) (*Recipe, Size, error) {
	r := newRecipe(o)
	for _, step := range o.EngineSteps {
		r.addStep(schema.Step{Name: step})
	}
	m, err := r.open(o.Base.Path, o.Unreal)
	if err != nil {
		return nil, Size{}, err
	}
	defer m.Close()
	r.addStep(schema.Step{Name: schema.Version})
	r.addStep(poseOutput(o, o.Conversion.GeoJSON))
	r.addStep(poseOutput(o, o.Conversion.Notice))
	r.addStep(schema.Step{Name: schema.Poser, Target: mount.ModuleTarget(pack.LicenceFile), Text: o.Wording.Licence})
	if err := r.addCreditsSteps(ctx, m, o); err != nil {
		return nil, Size{}, preferZipDamage(ctx, m, err, getBaseAgain)
	}
	r.addStep(schema.Step{Name: schema.Demonter})
	if err := r.setControls(ctx, m, o); err != nil {
		return nil, Size{}, preferZipDamage(ctx, m, err, getBaseAgain)
	}
	return r, r.posedSize(m), nil
}

// newRecipe returns the recipe as far as the step monter.
func newRecipe(o Order) *Recipe {
	c := o.Conversion
	monter := schema.Step{Name: schema.Monter}
	if o.Base.Path != "" {
		monter.Base, monter.SHA256, monter.BasePath = filepath.Base(o.Base.Path), o.Base.SHA256, safefile.Relative(o.Dir, o.Base.Path)
	}
	return &Recipe{
		path:       PathFor(o.Dir, o.Pack.Version),
		unwritten:  o.Unwritten,
		compressed: map[string]*mount.Cache{},
		stored: &schema.Recipe{
			Format:           schema.FirstFormat,
			City:             c.City,
			Pack:             o.Pack.ID,
			Version:          o.Pack.Version,
			GameVersion:      o.Pack.GameVersion,
			Source:           schema.Source{Source: c.Source, Path: safefile.Relative(o.Dir, o.SourcePath)},
			Placeholder:      c.Placeholder,
			AllowPlaceholder: c.Placeholder != "",
			WithoutEngine:    len(o.EngineSteps) > 0 && o.Bytes == [2]int64{},
			Steps:            []schema.Step{monter},
		},
	}
}

func (r *Recipe) addStep(s schema.Step) {
	r.stored.Steps = append(r.stored.Steps, s)
	if s.Old != "" {
		r.stored.Format = schema.Format
	}
}

func poseOutput(o Order, file convert.Output) schema.Step {
	source := safefile.Relative(o.Dir, file.Path(o.Dir))
	return schema.Step{Name: schema.Poser, Target: mount.ModuleTarget(pack.DataFolder + file.Name), Source: source, SHA256: file.SHA256}
}

func (r *Recipe) posedSize(m *mount.Mount) (size Size) {
	for _, s := range r.stored.Steps {
		name, err := m.Resolve(s.Target)
		if posed := m.Find(name); s.Name == schema.Poser && err == nil && posed != nil {
			size.Plain += posed.Size
			size.Compressed += posed.Packed
		}
	}
	return size
}
