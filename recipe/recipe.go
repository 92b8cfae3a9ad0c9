// Package recipe builds and runs the recipe that makes a city's pack, and calls the engine.
//
// [Build] turns an [Order] into a [Recipe], which is saved as JSON that a person may edit.
// [Recipe.Run] makes the pack. The package keeps no record and chooses nothing: the caller says
// which pack to start from, which engine steps to run, and with what wording.
package recipe

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// The two steps that need Unreal.
const (
	Classique = schema.Classique // adds the classic 3D map
	Cuire     = schema.Cuire     // cooks the pack
)

// A Recipe is the steps and controls that make one pack.
type Recipe struct {
	path     string
	stored   *schema.Recipe
	problems []error // found when it was parsed
	// unwritten holds the sources that a dry run didn't write, by path.
	unwritten map[string]Content
	// compressed keeps what Build compressed to measure it, by hash, so that Run needn't do so again.
	compressed map[string]*mount.Cache
}

// PathFor returns where the recipe of a version lives, given the city's folder.
func PathFor(cityDir, version string) string {
	return filepath.Join(cityDir, "recette-"+version+".json")
}

// Load reads a recipe, which may have been edited by hand. It fails only if the file is no recipe
// at all. Run lists any other problem, together with those of the files that the recipe names.
func Load(path string) (*Recipe, error) {
	data, err := jsonfile.Read[json.RawMessage](path, schema.Format)
	if err != nil {
		return nil, err
	}
	r := &Recipe{path: path, compressed: map[string]*mount.Cache{}}
	r.stored, r.problems = schema.Parse(data)
	return r, nil
}

// UseUnwritten gives a loaded recipe the files that [Order.Unwritten] gives a new one.
func (r *Recipe) UseUnwritten(files map[string]Content) { r.unwritten = files }

// Save writes the recipe to its Path, in place of any that is there.
func (r *Recipe) Save() error {
	return safefile.Explain(jsonfile.Write(r.path, r.stored))
}

// JSON returns the recipe as Save writes it.
func (r *Recipe) JSON() ([]byte, error) { return jsonfile.Encode(r.stored) }

// Digest returns a hash of what the recipe does. Its layout and the places where files were last seen don't count.
func (r *Recipe) Digest() string {
	plain := *r.stored
	plain.Source.Path, plain.Steps = "", slices.Clone(plain.Steps)
	for i := range plain.Steps {
		plain.Steps[i].BasePath = ""
	}
	data, _ := json.Marshal(plain) // It holds only strings and numbers.
	return safefile.HashBytes(data)
}

// Path returns the recipe's file.
func (r *Recipe) Path() string { return r.path }

func (r *Recipe) dir() string { return filepath.Dir(r.path) }

// City returns the recipe's ville.
func (r *Recipe) City() string { return r.stored.City }

// Source returns the legacy map that the recipe is for.
func (r *Recipe) Source() odbl.Source { return r.stored.Source.Source }

// Pack returns the name of the pack that the recipe makes.
func (r *Recipe) Pack() pack.Name { return r.stored.Name() }

// Base returns the file name and the hash of the pack that the recipe starts from. Both are empty if it starts from nothing.
func (r *Recipe) Base() (file, sha256 string) {
	monter, _ := r.stored.Step(schema.Monter)
	return monter.Base, monter.SHA256
}

// EngineSteps returns those of the recipe's steps that run the engine.
func (r *Recipe) EngineSteps() []string { return r.stored.EngineSteps() }

func (r *Recipe) needsEngine() bool { return len(r.EngineSteps()) > 0 }

// Pins returns the hash that the recipe asks of each file that it poses, by the file's path.
func (r *Recipe) Pins() map[string]string {
	pins := map[string]string{}
	for _, s := range r.stored.Steps {
		if s.Source != "" {
			pins[safefile.Resolve(r.dir(), s.Source)] = s.SHA256
		}
	}
	return pins
}
