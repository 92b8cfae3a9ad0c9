package schema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

var sha256Hex = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Name returns the name of the pack that the recipe makes.
func (r *Recipe) Name() pack.Name {
	return pack.Name{ID: r.Pack, Version: r.Version, GameVersion: r.GameVersion}
}

func (r *Recipe) validate() []error {
	var problems []error
	if err := names.CheckFile(r.City); err != nil {
		problems = append(problems, fmt.Errorf(`"ville" %w`, err))
	}
	if name, err := pack.ParseName(r.Name().String()); err != nil || name != r.Name() {
		problems = append(problems, fmt.Errorf(`"pack", "version" and "game_version" give %q, which is no name for a pack`, r.Name()))
	}
	if r.Source.File == "" || !sha256Hex.MatchString(r.Source.SHA256) {
		problems = append(problems, errors.New(`"source" needs the "file" and the "sha256" of the legacy map`))
	}
	if r.Controls.Files < 1 {
		problems = append(problems, errors.New(`"controles" needs "fichiers installes", 1 or more`))
	}
	if b := r.Controls.Bytes; b[0] < 0 || b[1] < max(b[0], 1) {
		problems = append(problems, errors.New(`"controles" needs "octets", [min, max] with the smaller first`))
	}
	for i, s := range r.Steps {
		if s.Old != "" && r.Format < Format {
			problems = append(problems, fmt.Errorf(`%s"old" needs "format": %d`, Where(i, s), Format))
		}
		if err := s.validate(r.Name()); err != nil {
			problems = append(problems, fmt.Errorf("%s%w", Where(i, s), err))
		}
	}
	return append(problems, r.validateOrder()...)
}

// Base returns the name of the recipe's base, or the zero Name if it has none.
func (r *Recipe) Base() pack.Name {
	monter, _ := r.Step(Monter)
	name, _ := pack.ParseName(monter.Base)
	return name
}

// ChangesGame reports whether the pack is for another build of the game than its base.
func (r *Recipe) ChangesGame() bool {
	base := r.Base()
	return base.ID != "" && base.GameVersion != r.GameVersion
}

func (s Step) validate(name pack.Name) error {
	switch {
	case (s.Name == Poser || s.Name == Remplacer) && s.Target == "":
		return errors.New(`"cible" is missing`)
	case s.Name == Poser && (s.Source == "") == (s.Text == ""):
		return errors.New(`it takes either "source" or "texte"`)
	case s.Old != "" && s.Anchor != "":
		return errors.New(`it takes either "anchor" or "old"`)
	case (s.Source != "" || s.Base != "") && !sha256Hex.MatchString(s.SHA256):
		return errors.New(`"sha256" must pin its file with 64 hexadecimal digits`)
	case s.Name == Monter && s.Base == "" && s.Hint+s.SHA256 != "":
		return errors.New(`"base" is missing`)
	case s.Base == "":
		return nil
	}
	base, err := pack.ParseName(s.Base)
	switch {
	case err != nil:
		return fmt.Errorf("the base %w", err)
	case base.ID != name.ID:
		return fmt.Errorf("the base is a pack of %s, not of %s", base.ID, name.ID)
	}
	return nil
}

func (r *Recipe) validateOrder() []error {
	var problems []error
	before, seen := -1, map[string]bool{}
	for i, s := range r.Steps {
		switch rank := slices.Index(Order, s.Name); {
		case rank < 0:
			continue
		case seen[s.Name] && s.Name != Poser && s.Name != Remplacer:
			problems = append(problems, fmt.Errorf("%sa recipe has only one", Where(i, s)))
		case rank < before:
			problems = append(problems, fmt.Errorf("%sout of order, after %s: the order is %s", Where(i, s), Order[before], strings.Join(Order, ", ")))
		}
		before, seen[s.Name] = slices.Index(Order, s.Name), true
	}
	required := []string{Monter, Version, Demonter}
	monter, _ := r.Step(Monter)
	base, err := pack.ParseName(monter.Base)
	if seen[Classique] || seen[Monter] && monter.Base == "" || err == nil && NeedsEngine(base.Version) {
		required = append(required, Classique, Cuire)
	}
	for _, name := range required {
		if !seen[name] {
			problems = append(problems, fmt.Errorf("the step %s is missing", name))
		}
	}
	return problems
}

// NeedsEngine reports whether a base of that version, or none (""), must go through the engine.
func NeedsEngine(baseVersion string) bool {
	return pack.CompareVersions(baseVersion, pack.ClassicVersion) < 0
}
