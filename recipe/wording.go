package recipe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// A wording is the texts that options can set. One that is empty is unknown, or left as the base has it.
type wording struct{ licence, inherited, classic string }

// dataLineStart is what odbl.DataLine says for every city.
var dataLineStart, _, _ = strings.Cut(odbl.DataLine("\n"), "\n")

func isDataLine(line string) bool { return strings.HasPrefix(line, dataLineStart) }

// wording reads the texts that the recipe's steps put into its pack.
func (r *Recipe) wording() (w wording) {
	m := mount.New(r.stored.Pack)
	added := false // a Builder's replacements come before its added lines
	for _, s := range r.stored.Steps {
		name, _ := m.Resolve(s.Target)
		text := strings.Join(s.Lines, "\n")
		switch {
		case s.Name == schema.Poser && strings.EqualFold(name, m.Module(pack.LicenceFile)):
			w.licence = r.posedText(s)
		case s.Name != schema.Remplacer || !strings.EqualFold(name, m.Module(pack.CreditsFile)):
		case s.Old == "":
			added = true
			if end := slices.IndexFunc(s.Lines, isDataLine); end > 0 {
				w.takeLines(s.Lines[:end], r.addsClassicMap())
			}
		case isDataLine(text) || len(mount.CreditedHashes(s.Old)) > 0:
		case !added || edit.Has(s.Old, odbl.InheritedMap):
			w.inherited = text
		}
	}
	return w
}

func (r *Recipe) posedText(s schema.Step) string {
	if s.Source == "" {
		return s.Text
	}
	const limit = 1 << 20
	data, _ := safefile.ReadSmall(safefile.Resolve(r.dir(), s.Source), limit) // one that is gone tells nothing
	return textfile.Decode(data)
}

// takeLines reads the lines that were added before the data line: the paragraph, then any classic line.
func (w *wording) takeLines(lines []string, withClassic bool) {
	at := slices.Index(lines, odbl.ClassicLine)
	if last := lines[len(lines)-1]; at < 0 && !edit.Has(last, odbl.InheritedMap) && !edit.Has(last, odbl.ClassicLine) {
		at = len(lines) - 1
	}
	if withClassic && at >= 0 {
		w.classic, lines = lines[at], lines[:at]
	}
	w.inherited = cmp.Or(w.inherited, strings.Join(lines, "\n"))
}

// addsClassicMap reports whether the recipe gives the classic map to a pack that lacked it.
func (r *Recipe) addsClassicMap() bool {
	return r.cooksSource() && schema.NeedsEngine(r.stored.Base().Version)
}

// sameWords ignores how two texts are wrapped and how they spell their dashes.
func sameWords(a, b string) bool { return edit.Has(a, b) && edit.Has(b, a) }
