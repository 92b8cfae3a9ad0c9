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
	case s.Name == Monter && s.Base == "" && s.BasePath+s.SHA256 != "":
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
		rank := slices.Index(Order, s.Name)
		switch {
		case rank < 0:
			continue
		case seen[s.Name] && s.Name != Poser && s.Name != Remplacer:
			problems = append(problems, fmt.Errorf("%sa recipe has only one", Where(i, s)))
		case rank < before:
			problems = append(problems, fmt.Errorf("%sout of order, after %s: the order is %s", Where(i, s), Order[before], strings.Join(Order, ", ")))
		}
		before = rank
		seen[s.Name] = true
	}
	required := []string{Monter, Version, Demonter}
	monter, _ := r.Step(Monter)
	base, err := pack.ParseName(monter.Base)
	startsFromNothing := seen[Monter] && monter.Base == ""
	lacksClassicMap := err == nil && NeedsEngine(base.Version)
	if seen[Classique] || startsFromNothing || lacksClassicMap {
		required = append(required, Classique, Cuire)
	}
	for _, name := range required {
		if !seen[name] {
			problems = append(problems, fmt.Errorf("the step %s is missing", name))
		}
	}
	return problems
}
