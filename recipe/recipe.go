// Package recipe builds, checks and runs the recipes that make a city's pack.
//
// A [Builder] chooses a converted city's base and builds its [Recipe], which is saved as JSON
// that a person may edit. A [Packer] runs it, and [Check] tries any pack. Both record what
// they worked from beside the recipe, so that [Builder.Compare] and [Packer.Compare] can
// later give an [*OutOfDateError] that says what has changed.
package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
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
	// compressed holds, by their hashes, the sources that were measured and are yet to be packed.
	compressed map[string]*mount.Cache
	// record is the one beside the recipe, and for a new recipe also holds how it was built.
	record record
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
	r.record, err = readRecord(r.dir(), r.stored.Version)
	return r, err
}

// Path returns the recipe's file.
func (r *Recipe) Path() string { return r.path }

// City returns the recipe's ville.
func (r *Recipe) City() string { return r.stored.City }

// Source returns the legacy map that the recipe is for.
func (r *Recipe) Source() odbl.Source { return r.stored.Source.Source }

// Base returns the file name of the recipe's base, or "" if it has none.
func (r *Recipe) Base() string {
	monter, _ := r.stored.Step(schema.Monter)
	return monter.Base
}

// WasPacked reports whether a pack of the recipe's version is on record, whether or not it is still there.
func (r *Recipe) WasPacked() bool { return len(r.record.Packs) > 0 }

// InheritedText returns the inherited-map paragraph that the recipe's steps write, or "" for the built-in one or none.
func (r *Recipe) InheritedText() string {
	if text := r.wording().inherited; !sameWords(text, odbl.InheritedMap) {
		return text
	}
	return ""
}

func (r *Recipe) built() buildRecord {
	built, _ := r.record.build(r.digest())
	return built
}

// EngineSteps returns how many of the recipe's steps run the engine.
func (r *Recipe) EngineSteps() int { return len(r.stored.EngineSteps()) }

// NeedsEngine reports whether the recipe has a step that runs the engine.
func (r *Recipe) NeedsEngine() bool { return r.EngineSteps() > 0 }

// Pack returns the name of the pack that the recipe makes.
func (r *Recipe) Pack() pack.Name { return r.stored.Name() }

// JSON returns the recipe as it is stored.
func (r *Recipe) JSON() ([]byte, error) { return jsonfile.Encode(r.stored) }

// Edited reports whether the recipe is not known to be as a Builder made it.
func (r *Recipe) Edited() bool {
	_, unedited := r.record.build(r.digest())
	return !unedited
}

// Save writes the recipe to its Path, unless a file is there: see [ErrExists].
func (r *Recipe) Save() error {
	if !safefile.Exists(r.path) {
		if err := r.write(safefile.WriteNew); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return hint.Wrap(fmt.Errorf("%s %w", r.path, ErrExists), "run it with pack")
}

// Replace writes the recipe to its Path, in place of the one that is there.
func (r *Recipe) Replace() error { return r.write(safefile.Write) }

func (r *Recipe) write(writeFile func(path string, data []byte) error) error {
	data, err := r.JSON()
	if err != nil {
		return err
	}
	// A pack may have been recorded since the recipe was built.
	if now, _ := readRecord(r.dir(), r.stored.Version); len(now.Packs) > 0 {
		r.record.Packs = now.Packs
	}
	// The record goes first, so that a recipe of ours is never taken for an edited one.
	if err = r.writeRecord(); err == nil {
		err = writeFile(r.path, data)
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
	return &problemList{r.path, problems}
}
