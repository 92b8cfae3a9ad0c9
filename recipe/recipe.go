// Package recipe builds, checks and runs the recipes that make a city's pack.
// A Builder writes one from a conversion, a Packer runs it, and Check tries any pack.
package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// DefaultVersion is the version of a pack unless another is asked for.
const DefaultVersion = "1.0.2"

// A Recipe is the steps and controls that make one pack.
type Recipe struct {
	path     string
	stored   *schema.Recipe
	problems []error // of its text
	// unwritten holds, by their names in the recipe, the sources that a dry run didn't write.
	unwritten map[string]mount.Content
}

// PathFor returns where the recipe of a version lives, given the city's MAPDL1-<City> folder.
func PathFor(cityDir, version string) string {
	return filepath.Join(cityDir, "recette-"+version+".json")
}

// Load reads a recipe, also one edited by hand. It fails only if the file is no recipe
// at all; a Packer lists any other problem, together with those of the files that it names.
func Load(path string) (*Recipe, error) {
	data, err := jsonfile.ReadText(path, schema.Format)
	if err != nil {
		return nil, err
	}
	r := &Recipe{path: path}
	r.stored, r.problems = schema.Parse(data)
	return r, nil
}

// Path returns the recipe's file.
func (r *Recipe) Path() string { return r.path }

// City returns the recipe's ville.
func (r *Recipe) City() string { return r.stored.City }

// NeedsEngine reports whether the recipe has a step that runs the engine.
func (r *Recipe) NeedsEngine() bool { return len(r.stored.EngineSteps()) > 0 }

// Pack returns the name of the pack that the recipe makes.
func (r *Recipe) Pack() installer.PackName { return installer.PackName(r.stored.Name()) }

// JSON returns the recipe as it is stored.
func (r *Recipe) JSON() ([]byte, error) { return jsonfile.Encode(r.stored) }

// Save writes the recipe to its Path, unless a file is there.
func (r *Recipe) Save() error {
	data, err := r.JSON()
	if err == nil {
		// A converted city's folder has no other drafts than those of a Save that was killed.
		safefile.Sweep(r.dir())
		err = safefile.WriteNew(r.path, data)
	}
	if errors.Is(err, fs.ErrExist) {
		return hint.Wrap(fmt.Errorf("%s exists, and is left as it is", r.path), "run it with pack, or move it away to build it again")
	}
	return safefile.Explain(err)
}

func (r *Recipe) dir() string { return filepath.Dir(r.path) }

// refuse lists problems in one error, or returns nil if there are none.
func (r *Recipe) refuse(problems []error) error {
	if len(problems) == 0 {
		return nil
	}
	if len(problems) == 1 {
		return fmt.Errorf("%s: %w", r.path, problems[0])
	}
	const shown = 50
	var list strings.Builder
	for _, problem := range problems[:min(len(problems), shown)] {
		fmt.Fprintf(&list, "\n- %v", problem)
	}
	return fmt.Errorf("%s has %d problems:%s", r.path, len(problems), &list)
}
