package recipe

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// sourcePrefix starts the line of odbl.Credits that cites the legacy map.
const sourcePrefix = "Source: "

// credits is a CREDITS.txt as the steps that were added so far would leave it.
type credits struct {
	recipe *Recipe
	text   string
}

// replace adds a step that puts text in the place of old, if the credits have old.
func (c *credits) replace(old, text string) {
	lines := strings.Split(text, "\n")
	changed, err := edit.Replace(old, lines)(c.text)
	if err == nil && !sameWords(old, text) {
		c.text = changed
		c.recipe.addStep(schema.Step{Name: schema.Remplacer, Target: mount.ModuleTarget(pack.CreditsFile), Old: old, Lines: lines})
	}
}

// addCreditsSteps brings CREDITS.txt up to date. It replaces what the base says differently, and adds what is missing.
func (r *Recipe) addCreditsSteps(ctx context.Context, m *mount.Mount, o Order) error {
	text, err := readText(ctx, m, m.Module(pack.CreditsFile))
	if err != nil {
		return hint.Wrap(err, "an earlier pack must have its credits")
	}
	var base pack.Texts
	if o.Base.Path != "" {
		base, err = pack.ReadTexts(ctx, o.Base.Path)
		if err != nil {
			return err
		}
	}
	c := &credits{recipe: r, text: text}
	madeByReprise := base.City != "" && edit.Has(text, odbl.DataLine(base.City))
	oldParagraph := cmp.Or(o.Base.Paragraph, odbl.InheritedMap)
	if madeByReprise && !edit.Has(text, oldParagraph) && !edit.Has(text, o.Wording.Paragraph) {
		return hint.Wrap(fmt.Errorf("the credits of %s have a paragraph on the inherited map that reprise doesn't know, so it can't replace it", o.Base.Path),
			"set inherited-text to that paragraph, or put the city's 1.0.1 pack among the earlier packs")
	}
	if madeByReprise {
		c.replace(odbl.DataLine(base.City), odbl.DataLine(r.City()))
	}
	c.replaceCitation(base, madeByReprise)
	paragraph := c.spellParagraph(o.Wording.Paragraph, oldParagraph)
	c.replace(oldParagraph, paragraph)
	c.replace(o.Base.ClassicLine, o.Wording.ClassicLine)
	c.addMissing(base, paragraph, o.Wording.ClassicLine)
	if edit.Has(c.text+"\n"+paragraph, odbl.InheritedMap) {
		return nil
	}
	return r.referToCredits(ctx, poseOutput(o, o.Conversion.Notice))
}

// replaceCitation makes the credits cite the recipe's source. A citation in reprise's own form is
// replaced whole. In any other, only the hash changes.
func (c *credits) replaceCitation(base pack.Texts, madeByReprise bool) {
	source := c.recipe.Source()
	otherSource := base.StatesOtherSource(source.SHA256)
	if (madeByReprise || otherSource) && base.SourceLine == base.Source.String() {
		c.replace(sourcePrefix+base.SourceLine, sourcePrefix+source.String())
	}
	if otherSource {
		c.replace(withNewHash(c.text, base.SourceHashes, source.SHA256))
	}
}

// addMissing adds the step that appends the lines which the credits still lack.
func (c *credits) addMissing(base pack.Texts, paragraph, classicLine string) {
	r, source := c.recipe, c.recipe.Source()
	lines := []string{paragraph}
	if r.addsClassicMap() {
		lines = append(lines, classicLine)
	}
	lines = append(lines, odbl.DataLine(r.City()))
	if base.StatesOtherSource(source.SHA256) && !strings.Contains(c.text, source.SHA256) {
		lines = append(lines, sourcePrefix+source.String())
	}
	r.addStep(schema.Step{Name: schema.Remplacer, Target: mount.ModuleTarget(pack.CreditsFile), Anchor: edit.Anchor(c.text), Lines: edit.Missing(c.text, lines)})
}

// spellParagraph returns the built-in paragraph in ASCII unless the rest of the credits shows
// that they are in UTF-8. Any other paragraph stays as the maintainers wrote it.
func (c *credits) spellParagraph(paragraph, oldParagraph string) string {
	if !sameWords(paragraph, odbl.InheritedMap) {
		return paragraph
	}
	rest, err := edit.Replace(oldParagraph, nil)(c.text)
	if err != nil {
		rest = c.text
	}
	if utf8.ValidString(rest) && strings.ContainsFunc(rest, func(r rune) bool { return r > unicode.MaxASCII }) {
		return odbl.InheritedMap
	}
	return strings.ReplaceAll(odbl.InheritedMap, "–", "-")
}

// addsClassicMap reports whether the recipe gives the classic map to a pack that lacks it.
func (r *Recipe) addsClassicMap() bool { return schema.NeedsEngine(r.stored.Base().Version) }

// referToCredits keeps ODbL.txt from saying that the author is unknown, when the pack's own paragraph may name one.
func (r *Recipe) referToCredits(ctx context.Context, poseNotice schema.Step) error {
	var notice bytes.Buffer
	if err := r.content(poseNotice)(ctx, &notice); err != nil {
		return err
	}
	if edit.Has(notice.String(), odbl.AuthorNotRecorded) {
		r.addStep(schema.Step{Name: schema.Remplacer, Target: poseNotice.Target, Old: odbl.AuthorNotRecorded, Lines: []string{odbl.AuthorInCredits}})
	}
	return nil
}

// withNewHash returns the part of the credits that cites a source in words of its own, and that part with
// the new hash. Of several hashes, the source's is the first on a line that names a zip, or else the first of all.
func withNewHash(credits string, hashes []string, sha256 string) (old, changed string) {
	cited := hashes[0]
	if found := regexp.MustCompile(`(?i)\.zip\b.*?(` + strings.Join(hashes, "|") + `)`).FindStringSubmatch(credits); found != nil {
		cited = found[1]
	}
	old = regexp.MustCompile(`(?is)` + cited + `(.*` + cited + `)?`).FindString(credits)
	return old, edit.WithLineEnds(regexp.MustCompile(`(?i)`+cited).ReplaceAllString(old, sha256), "\n")
}

// citeSource updates the citation in the checkpoint of a pack that started from nothing.
// The checkpoint has the date and the collection of the day that it was cooked.
func (r *Recipe) citeSource(ctx context.Context, m *mount.Mount) error {
	if base, _ := r.Base(); base != "" || m.Find(m.Module(pack.CreditsFile)) == nil {
		return nil
	}
	return editText(ctx, m, m.Module(pack.CreditsFile), func(text string) (string, error) {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, sourcePrefix) && strings.HasSuffix(line, r.Source().SHA256) {
				return strings.Replace(text, line, sourcePrefix+r.Source().String(), 1), nil
			}
		}
		return text, nil
	})
}

// sameWords compares two texts, and ignores how they are wrapped and how they spell their dashes.
func sameWords(a, b string) bool { return edit.Has(a, b) && edit.Has(b, a) }

// HasParagraph reports whether a pack's credits hold a paragraph, however they wrap it.
func HasParagraph(credits, paragraph string) bool { return edit.Has(credits, paragraph) }
