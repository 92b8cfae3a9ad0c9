package recipe

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// addCreditsSteps brings CREDITS.txt up to date: it replaces what an earlier version says
// differently, and adds what is missing.
func (b *Builder) addCreditsSteps(ctx context.Context, r *Recipe, m *mount.Mount, base packTexts, city convert.City) error {
	data, err := m.Text(ctx, m.Module(pack.CreditsFile))
	if err != nil {
		return hint.Wrap(err, "a base must have its credits")
	}
	credits, target := base.Credits, mount.ModuleTarget(pack.CreditsFile)
	replace := func(old, text string) {
		lines := strings.Split(text, "\n")
		if changed, err := edit.Replace(old, lines)(credits); err == nil && !sameWords(old, text) {
			credits = changed
			r.addStep(schema.Step{Name: schema.Remplacer, Target: target, Old: old, Lines: lines})
		}
	}
	reissue := base.GeoJSON != nil && edit.Has(credits, odbl.DataLine(base.City()))
	if reissue {
		replace(odbl.DataLine(base.City()), odbl.DataLine(city.Name))
	}
	stated := base.Statement()
	otherSource, citation := stated.OtherSource(city.Source.SHA256), sourcePrefix+city.Source.String()
	if (reissue || otherSource) && base.Source == stated.Source.String() {
		replace(sourcePrefix+base.Source, citation)
	}
	if otherSource {
		replace(withNewHash(credits, stated.Hashes, city.Source.SHA256))
	}

	var lines []string
	paragraph := b.opts.InheritedText
	if paragraph == "" || sameWords(paragraph, odbl.InheritedMap) {
		paragraph = odbl.InheritedMap
		if !strings.ContainsFunc(string(data), func(r rune) bool { return r > unicode.MaxASCII }) {
			paragraph = strings.ReplaceAll(paragraph, "–", "-")
		}
	}
	if b.opts.InheritedText != "" {
		old := b.inheritedParagraph(ctx, base, city)
		if old == "" && reissue {
			return hint.Wrap(errors.New("the base's CREDITS.txt has an inherited-map paragraph of a wording that this work folder doesn't know"),
				`build the recipe without new wording, and add a remplacer step with that paragraph as "old"`)
		}
		replace(old, paragraph)
	}
	if !reissue || b.opts.InheritedText != "" { // a reissue keeps its base's wording
		lines = append(lines, paragraph)
	}
	if r.addsClassicMap() {
		lines = append(lines, cmp.Or(b.opts.ClassicLine, odbl.ClassicLine))
	}
	lines = append(lines, odbl.DataLine(city.Name))
	if otherSource && !strings.Contains(credits, city.Source.SHA256) {
		lines = append(lines, citation)
	}
	r.addStep(schema.Step{Name: schema.Remplacer, Target: target, Anchor: edit.Anchor(credits), Lines: edit.Missing(credits, lines)})
	if edit.Has(credits+"\n"+strings.Join(lines, "\n"), odbl.InheritedMap) {
		return nil
	}
	return r.referToCredits(ctx, city.Notice)
}

// referToCredits keeps ODbL.txt from denying an author whom the pack's own paragraph may name.
// The conversion's file stays as it is, since the city's earlier packs pin it.
func (r *Recipe) referToCredits(ctx context.Context, notice convert.File) error {
	var text strings.Builder
	if err := notice.CopyTo(ctx, &text); err != nil {
		return err
	}
	if edit.Has(text.String(), odbl.AuthorNotRecorded) {
		r.addStep(schema.Step{Name: schema.Remplacer, Target: mount.ModuleTarget(pack.NoticeFile), Old: odbl.AuthorNotRecorded, Lines: []string{odbl.AuthorInCredits}})
	}
	return nil
}

// withNewHash returns the part of credits that cites a source in words of its own, and that part with
// the new hash. Of several hashes, the source's is the first on a line that names a zip, else the first.
func withNewHash(credits string, hashes []string, sha256 string) (old, changed string) {
	hash := "(" + strings.Join(hashes, "|") + ")"
	cited := hashes[0]
	if found := regexp.MustCompile(`(?i)\.zip\b.*?` + hash).FindStringSubmatch(credits); found != nil {
		cited = found[1]
	}
	old = regexp.MustCompile(`(?is)` + cited + `(.*` + cited + `)?`).FindString(credits)
	return old, edit.WithLineEnds(regexp.MustCompile(`(?i)`+cited).ReplaceAllString(old, sha256), "\n")
}

// sourcePrefix starts the line of odbl.Credits that cites the legacy map.
const sourcePrefix = "Source: "

// citeSource gives the credits of a new pack today's date and collection, since they went into its checkpoint with those of its cook.
// It closes m if it fails.
func (c cooking) citeSource(ctx context.Context, m *mount.Mount) (*mount.Mount, error) {
	if c.base != "" || m.Find(m.Module(pack.CreditsFile)) == nil {
		return m, nil
	}
	source := c.r.stored.Source
	err := editText(ctx, m, m.Module(pack.CreditsFile), func(text string) (string, error) {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, sourcePrefix) && strings.HasSuffix(line, source.SHA256) {
				return strings.Replace(text, line, sourcePrefix+source.String(), 1), nil
			}
		}
		return text, nil
	})
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}
