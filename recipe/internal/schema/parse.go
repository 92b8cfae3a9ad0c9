package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// Parse reads as much of a recipe's JSON as it can, and lists every problem that its text has.
func Parse(data []byte) (*Recipe, []error) {
	var p parser
	r := &Recipe{}
	var steps []json.RawMessage
	p.object("", data, keys{
		"format": into(&r.Format, "a number"), "ville": text(&r.City), "pack": text(&r.Pack),
		"version": text(&r.Version), "game_version": text(&r.GameVersion),
		"placeholder": text(&r.Placeholder), "allow_placeholder": into(&r.AllowPlaceholder, "true or false"),
		"octets_without_engine": into(&r.WithoutEngine, "true or false"), "etapes": into(&steps, "a list of steps"),
		"source": p.nested("source: ", keys{
			"file": text(&r.Source.File), "path": text(&r.Source.Path), "sha256": folded(&r.Source.SHA256),
			"collection": text(&r.Source.Collection), "collection_url": text(&r.Source.CollectionURL), "date": text(&r.Source.Date),
		}),
		"controles": p.nested("controles: ", keys{
			"fichiers installes": into(&r.Controls.Files, "a whole number"), "octets": pair(&r.Controls.Bytes),
		}),
	})
	for i, raw := range steps {
		r.Steps = append(r.Steps, p.step(i, raw))
	}
	return r, append(p.problems, r.validate()...)
}

// Where names a step in a message.
func Where(index int, s Step) string {
	if !slices.Contains(Order, s.Name) {
		return fmt.Sprintf("step %d: ", index+1)
	}
	return fmt.Sprintf("step %d (%s): ", index+1, s.Name)
}

type parser struct{ problems []error }

// keys says how to read the value of each key that an object may have.
type keys map[string]func(json.RawMessage) error

func (p *parser) step(index int, raw json.RawMessage) Step {
	var s Step
	var head struct{ Etape string }
	_ = json.Unmarshal(raw, &head) // the full reading below reports what is wrong
	s.Name = strings.ToLower(strings.TrimSpace(head.Etape))
	known := keys{"etape": text(new(string))}
	switch s.Name {
	case Monter:
		maps.Copy(known, keys{"base": text(&s.Base), "path": text(&s.Hint), "sha256": folded(&s.SHA256)})
	case Poser:
		maps.Copy(known, keys{"cible": text(&s.Target), "source": text(&s.Source), "sha256": folded(&s.SHA256), "texte": into(&s.Text, "a string")})
	case Remplacer:
		maps.Copy(known, keys{
			"cible": text(&s.Target), "anchor": into(&s.Anchor, "a string"), "old": into(&s.Old, "a string"), "lines": list(&s.Lines),
		})
	case Classique, Cuire, Version, Demonter:
	case "":
		p.problems = append(p.problems, fmt.Errorf(`%sit must be an object with its name in "etape"`, Where(index, s)))
		return s
	default:
		p.problems = append(p.problems, hint.Wrap(fmt.Errorf("%sunknown step %.60q", Where(index, s), head.Etape), nearest(s.Name, Order)))
		return s
	}
	p.object(Where(index, s), raw, known)
	return s
}

func nearest(typed string, known []string) string {
	return cmp.Or(names.Suggest(typed, known), "use one of "+strings.Join(known, ", "))
}

// object reads the keys in the file's order, so that one that is given twice is noticed.
func (p *parser) object(where string, raw json.RawMessage, known keys) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		p.problems = append(p.problems, fmt.Errorf("%sit must be an object", where))
		return
	}
	seen := map[string]bool{}
	for decoder.More() {
		token, _ := decoder.Token()
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			p.problems = append(p.problems, fmt.Errorf("%s%w", where, err))
			return
		}
		typed, _ := token.(string)
		key := strings.ToLower(strings.TrimSpace(typed))
		switch read := known[key]; {
		case read == nil:
			p.problems = append(p.problems, hint.Wrap(fmt.Errorf("%sunknown key %.60q", where, typed), nearest(key, slices.Sorted(maps.Keys(known)))))
		case seen[key]:
			p.problems = append(p.problems, fmt.Errorf("%s%q is given twice", where, key))
		default:
			if err := read(value); err != nil {
				p.problems = append(p.problems, fmt.Errorf("%s%q %w", where, key, err))
			}
		}
		seen[key] = true
	}
}

func (p *parser) nested(where string, known keys) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		p.object(where, raw, known)
		return nil
	}
}

func into[T bool | int | string | []string | []json.RawMessage](v *T, want string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		if json.Unmarshal(raw, v) != nil {
			return errors.New("must be " + want)
		}
		return nil
	}
}

func text(v *string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		defer func() { *v = strings.TrimSpace(*v) }()
		return into(v, "a string")(raw)
	}
}

// folded reads a hash, which PowerShell prints in upper case.
func folded(v *string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		defer func() { *v = strings.ToLower(*v) }()
		return text(v)(raw)
	}
}

// list takes a bare string too, as PowerShell writes a list of one.
func list(v *[]string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		if bytes.HasPrefix(raw, []byte(`"`)) {
			raw = slices.Concat([]byte("["), raw, []byte("]"))
		}
		return into(v, "a list of strings")(raw)
	}
}

func pair(v *[2]int64) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		var numbers []int64
		if json.Unmarshal(raw, &numbers) != nil || len(numbers) != len(v) {
			return errors.New("must be two whole numbers, [min, max]")
		}
		*v = [2]int64(numbers)
		return nil
	}
}
