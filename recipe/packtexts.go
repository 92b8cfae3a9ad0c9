package recipe

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// packTexts is what a pack's text files say.
type packTexts struct {
	mount.Provenance
	version, engineVersion, licence string
}

func readTexts(ctx context.Context, path string) (packTexts, error) {
	m, err := mount.Open(path, pack.Name{}, mount.AnyEngine)
	if err != nil {
		return packTexts{}, err
	}
	defer m.Close()
	return textsOf(ctx, m)
}

func textsOf(ctx context.Context, m *mount.Mount) (packTexts, error) {
	provenance, err := m.Provenance(ctx, m.Version)
	licence, _ := m.Text(ctx, m.Module(pack.LicenceFile)) // it has none before 1.0.2
	return packTexts{provenance, m.Version, m.EngineVersion, textfile.Decode(licence)}, err
}

// ownStart matches the credits of a pack that was started without a base.
var ownStart = regexp.MustCompile(`(?m)^.* city map for LifePlay\r?\n` + sourcePrefix + `.*\n` + regexp.QuoteMeta(odbl.Attribution))

// readWording finds the paragraph and the classic line in a pack's credits. They end at the data
// line, but only the credits that they were added to can tell where several lines begin.
func (b *Builder) readWording(ctx context.Context, made packTexts) wording {
	for _, p := range b.olderPacks(made.City(), made.version) {
		if older, err := readTexts(ctx, p.Path); err == nil {
			if w, ok := wordingSince(older.Credits, made.Credits, schema.NeedsEngine(p.Version)); ok {
				return w
			}
		}
	}
	if w, ok := wordingSince(ownStart.FindString(made.Credits), made.Credits, true); ok {
		return w
	}
	if w, ok := wordingSince(odbl.ClassicLine, made.Credits, false); ok && !strings.Contains(w.inherited, "\n") {
		return w
	}
	if w, ok := wordingSince(odbl.Attribution, made.Credits, true); ok && w.classic == odbl.ClassicLine && !strings.Contains(w.inherited, "\n") {
		return w
	}
	return wording{}
}

// wordingSince returns what credits have in place of the built-in paragraph of older ones, or after their end.
func wordingSince(older, credits string, withClassic bool) (w wording, ok bool) {
	const gap = "\x00"
	older, _, hasData := strings.Cut(older, dataLineStart)
	marked, err := edit.Replace(odbl.InheritedMap, []string{gap})(older)
	switch {
	case err != nil && (hasData || older == ""):
		return w, false
	case err != nil:
		marked = older + "\n" + gap
	}
	var words []string
	for line := range strings.Lines(marked) {
		if len(mount.CreditedHashes(line)) > 0 && !strings.Contains(line, gap) {
			words = append(words, `.*`) // a citation follows the source
		} else {
			words = append(words, strings.Fields(regexp.QuoteMeta(line))...)
		}
	}
	pattern, classic := strings.Replace(strings.Join(words, `\s+`), gap, `((?s).+?)`, 1), `()`
	if withClassic {
		classic = `\n(.+)`
	}
	search, err := regexp.Compile(pattern + classic + `\s*\n` + regexp.QuoteMeta(dataLineStart))
	if err != nil {
		return w, false
	}
	found := search.FindStringSubmatch(edit.WithLineEnds(credits, "\n"))
	// A classic line within means that a later pack than older came between.
	if found == nil || slices.Contains(strings.Split(found[1], "\n"), odbl.ClassicLine) {
		return w, false
	}
	return wording{inherited: found[1], classic: found[2]}, true
}

// inheritedParagraph returns the paragraph that a pack's credits have, or "" if it can't be told.
// One wording may contain another, so the longest match counts.
func (b *Builder) inheritedParagraph(ctx context.Context, made packTexts, city convert.City) string {
	longest := func(texts ...string) string {
		texts = slices.DeleteFunc(texts, func(text string) bool { return !edit.Has(made.Credits, text) })
		return slices.MaxFunc(append(texts, ""), func(a, b string) int { return len(a) - len(b) })
	}
	known := longest(append(savedParagraphs(city), odbl.InheritedMap)...)
	// Further lines beside a known paragraph may be credits that were added by hand.
	if read := b.readWording(ctx, made).inherited; known == "" || !strings.Contains(read, "\n") {
		known = longest(known, read)
	}
	return longest(known, b.opts.InheritedText)
}

// savedParagraphs returns those of the city's recipes, under any spelling of its name.
func savedParagraphs(city convert.City) (paragraphs []string) {
	work := filepath.Dir(city.Dir)
	folders, _ := os.ReadDir(work) // a dry run's need not exist
	for _, folder := range folders {
		if _, name, _ := strings.Cut(folder.Name(), "-"); pack.CityKey(name) != pack.CityKey(city.Name) {
			continue
		}
		files, _ := os.ReadDir(filepath.Join(work, folder.Name()))
		for _, file := range files {
			if isRecipe, _ := filepath.Match(PathFor("", "*"), file.Name()); !isRecipe {
				continue
			}
			if r, err := Load(filepath.Join(work, folder.Name(), file.Name())); err == nil {
				paragraphs = append(paragraphs, r.wording().inherited)
			}
		}
	}
	return paragraphs
}
