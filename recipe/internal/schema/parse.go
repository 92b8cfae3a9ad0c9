package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/textfile"
)

// Parse reads as much of a recipe's JSON as it can, and lists every problem that its text has.
func Parse(data []byte) (*Recipe, []error) {
	var p parser
	r := &Recipe{}
	var steps []json.RawMessage
	p.object("", data, keys{
		"format": count(&r.Format), "ville": text(&r.City), "pack": text(&r.Pack),
		"version": text(&r.Version), "game_version": text(&r.GameVersion),
		"placeholder": text(&r.Placeholder), "allow_placeholder": decodeAs(&r.AllowPlaceholder, "true or false"),
		"octets_without_engine": decodeAs(&r.WithoutEngine, "true or false"), "etapes": decodeAs(&steps, "a list of steps"),
		"source": p.nested("source: ", keys{
			"file": text(&r.Source.File), "path": filePath(&r.Source.Path), "sha256": hash(&r.Source.SHA256),
			"collection": text(&r.Source.Collection), "collection_url": text(&r.Source.CollectionURL), "date": text(&r.Source.Date),
		}),
		"controles": p.nested("controles: ", keys{
			"fichiers installes": count(&r.Controls.Files), "octets": byteRange(&r.Controls.Bytes),
		}),
	})
	for i, raw := range steps {
		r.Steps = append(r.Steps, p.step(i, raw))
	}
	return r, append(p.problems, r.validate()...)
}

// Where returns the start of a message about a step.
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
	_ = json.Unmarshal(raw, &head) // The full reading below reports any error.
	s.Name = strings.ToLower(strings.TrimSpace(head.Etape))
	known := keys{"etape": text(new(string))}
	switch s.Name {
	case Monter:
		maps.Copy(known, keys{"base": text(&s.Base), "path": filePath(&s.BasePath), "sha256": hash(&s.SHA256)})
	case Poser:
		maps.Copy(known, keys{"cible": filePath(&s.Target), "source": filePath(&s.Source), "sha256": hash(&s.SHA256), "texte": verbatimText(&s.Text)})
	case Remplacer:
		maps.Copy(known, keys{
			"cible": filePath(&s.Target), "anchor": decodeAs(&s.Anchor, "a string"), "old": decodeAs(&s.Old, "a string"), "lines": lines(&s.Lines),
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
	members, err := jsonfile.Members(raw)
	if err != nil {
		p.problems = append(p.problems, fmt.Errorf("%s%w", where, err))
		return
	}
	seen := map[string]bool{}
	for _, member := range members {
		key := strings.ToLower(strings.TrimSpace(member.Key))
		switch read := known[key]; {
		case read == nil:
			p.problems = append(p.problems, hint.Wrap(fmt.Errorf("%sunknown key %.60q", where, member.Key), nearest(key, slices.Sorted(maps.Keys(known)))))
		case seen[key]:
			p.problems = append(p.problems, fmt.Errorf("%s%q is given twice", where, key))
		case string(member.Value) == "null":
		default:
			if err := read(member.Value); err != nil {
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

func decodeAs[T bool | string | []json.RawMessage](v *T, want string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		if json.Unmarshal(raw, v) != nil {
			return errors.New("must be " + want)
		}
		return nil
	}
}

func text(v *string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		return cmp.Or(jsonfile.Text(v)(raw), checkLetters(*v))
	}
}

// verbatimText reads a text whose spaces matter.
func verbatimText(v *string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		return cmp.Or(decodeAs(v, "a string")(raw), checkLetters(*v))
	}
}

func checkLetters(value string) error {
	if err := textfile.CheckLetters(value); err != nil {
		return fmt.Errorf("is damaged: %w", err)
	}
	return nil
}

// filePath catches a path such as "D:\new\base.zip", which is valid JSON with the wrong meaning.
func filePath(v *string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		if err := text(v)(raw); err != nil {
			return err
		}
		if strings.ContainsFunc(*v, unicode.IsControl) {
			return hint.New("has a control character", `write each backslash twice, as \\`)
		}
		return nil
	}
}

// hash reads a SHA-256, which PowerShell prints in upper case.
func hash(v *string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		err := text(v)(raw)
		*v = strings.ToLower(*v)
		return err
	}
}

// lines keeps empty lines and spaces, unlike jsonfile.Texts.
func lines(v *[]string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		for _, item := range jsonfile.Items(raw) {
			var line string
			if json.Unmarshal(item, &line) != nil {
				return errors.New("must be a list of strings")
			}
			*v = append(*v, line)
		}
		return checkLetters(strings.Join(*v, "\n"))
	}
}

func count(v *int) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		var n int64
		err := jsonfile.Integer(&n)(raw)
		*v = int(n)
		return err
	}
}

func byteRange(v *[2]int64) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		items := jsonfile.Items(raw)
		if len(items) != 2 || jsonfile.Integer(&v[0])(items[0]) != nil || jsonfile.Integer(&v[1])(items[1]) != nil {
			return errors.New("must be two whole numbers, [min, max]")
		}
		return nil
	}
}
