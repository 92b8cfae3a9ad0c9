package recipe

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// addCreditsSteps brings CREDITS.txt up to date: it replaces what an earlier version says
// differently, and adds what is missing.
func (b *Builder) addCreditsSteps(ctx context.Context, r *Recipe, m *mount.Mount, city convert.City) error {
	data, err := m.Text(ctx, m.Module(pack.CreditsFile))
	if err != nil {
		return hint.Wrap(err, "a base must have its credits")
	}
	base, err := m.Provenance(ctx, m.Version)
	if err != nil {
		return err
	}
	credits, target := base.Credits, mount.ModuleTarget(pack.CreditsFile)
	replace := func(old, text string) {
		lines := strings.Split(text, "\n")
		if changed, err := edit.Replace(old, lines)(credits); err == nil && (!edit.Has(old, text) || !edit.Has(text, old)) {
			credits = changed
			r.addStep(schema.Step{Name: schema.Remplacer, Target: target, Old: old, Lines: lines})
		}
	}
	reissue := base.GeoJSON != nil && edit.Has(credits, odbl.DataLine(base.City()))
	if reissue {
		replace(odbl.DataLine(base.City()), odbl.DataLine(city.Name))
		replace(sourcePrefix+base.Source, sourcePrefix+city.Source.String())
	}

	var lines []string
	switch wording := b.opts.InheritedText; {
	case wording != "":
		old := inheritedParagraph(credits, city)
		if old == "" && reissue && !edit.Has(credits, wording) {
			return hint.Wrap(errors.New("the base's CREDITS.txt has an inherited-map paragraph of a wording that this work folder doesn't know"),
				`build the recipe without new wording, and add a remplacer step with that paragraph as "old"`)
		}
		replace(old, wording)
		lines = append(lines, wording)
	case reissue: // it keeps its base's wording
	case strings.ContainsFunc(string(data), func(r rune) bool { return r > unicode.MaxASCII }):
		lines = append(lines, odbl.InheritedMap)
	default:
		lines = append(lines, strings.ReplaceAll(odbl.InheritedMap, "–", "-"))
	}
	if _, ok := r.stored.Step(schema.Classique); ok {
		lines = append(lines, cmp.Or(b.opts.ClassicLine, odbl.ClassicLine))
	}
	r.addStep(schema.Step{
		Name: schema.Remplacer, Target: target,
		Anchor: edit.Anchor(credits), Lines: edit.Missing(credits, append(lines, odbl.DataLine(city.Name))),
	})
	return nil
}

// sourcePrefix starts the line of odbl.Credits that cites the legacy map.
const sourcePrefix = "Source: "

// inheritedParagraph returns the longest known wording that credits have: the built-in one, or
// one that was given for this city, under any spelling.
func inheritedParagraph(credits string, city convert.City) string {
	known := []string{odbl.InheritedMap}
	work := filepath.Dir(city.Dir)
	folders, _ := os.ReadDir(work) // a dry run's need not exist
	for _, folder := range folders {
		if _, name, _ := strings.Cut(folder.Name(), "-"); pack.CityKey(name) == pack.CityKey(city.Name) {
			known = append(known, recordedWordings(filepath.Join(work, folder.Name()))...)
		}
	}
	known = slices.DeleteFunc(known, func(text string) bool { return !edit.Has(credits, text) })
	return slices.MaxFunc(append(known, ""), func(a, b string) int { return len(a) - len(b) })
}

func recordedWordings(dir string) (wordings []string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if version, ok := strings.CutPrefix(strings.TrimSuffix(file.Name(), ".json"), recordPrefix); ok {
			r, _ := readRecord(dir, version) // one that can't be read tells of no wording
			for _, b := range r.Builds {
				wordings = append(wordings, b.InheritedText)
			}
		}
	}
	return wordings
}

// citeSource gives the credits of a new pack today's date and collection, since they went into its checkpoint with those of its cook.
func (r *Recipe) citeSource(ctx context.Context, m *mount.Mount) error {
	source := r.stored.Source
	return editText(ctx, m, m.Module(pack.CreditsFile), func(text string) (string, error) {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, sourcePrefix) && strings.HasSuffix(line, source.SHA256) {
				return strings.Replace(text, line, sourcePrefix+source.String(), 1), nil
			}
		}
		return text, nil
	})
}
