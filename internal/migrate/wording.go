package migrate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

// A wording holds a pack's licence-text, inherited-text and classic-line. An empty text is unknown.
type wording struct{ licence, paragraph, classic string }

// or fills in the unknown texts from other.
func (w wording) or(other wording) wording {
	return wording{cmp.Or(w.licence, other.licence), cmp.Or(w.paragraph, other.paragraph), cmp.Or(w.classic, other.classic)}
}

// wording returns the texts of the pack that the recipe makes, with those that it keeps from its base.
func (v *version) wording() wording {
	if v.recipe == nil && len(v.Packs) == 0 {
		return wording{}
	}
	if v.recipe == nil {
		return v.wordingOf(v.Packs[len(v.Packs)-1])
	}
	kept := wordingInTexts(v.baseTexts)
	if _, base := v.recipe.Base(); v.parent != nil {
		kept = v.parent.wordingOf(*v.parent.pack(base))
	} else if pack.CompareVersions(v.base.Version, pack.DataVersion) < 0 {
		// A recipe leaves out the paragraph if the earlier pack has it already.
		kept.paragraph = odbl.InheritedMap
	}
	return v.ownWording().or(kept)
}

// wordingOf returns the texts of one of the version's packs.
func (v *version) wordingOf(p oldPack) wording {
	if v.isFromRecipe(p) {
		return v.wording()
	}
	w := wordingInTexts(p.texts)
	if own := v.ownWording().paragraph; recipe.HasParagraph(p.texts.Credits, own) {
		w.paragraph = own
	}
	return w
}

// wordingInTexts returns the wording that can be read from a pack alone. Only the built-in paragraph
// is recognised, since nothing in the credits marks where a maintainers' paragraph starts.
func wordingInTexts(texts pack.Texts) wording {
	w := wording{licence: settings.NormalizeText(texts.Licence)}
	if recipe.HasParagraph(texts.Credits, odbl.InheritedMap) {
		w.paragraph = odbl.InheritedMap
	}
	return w
}

// dataLineStart is the part of odbl.DataLine that is the same for every city.
var dataLineStart, _, _ = strings.Cut(odbl.DataLine("\n"), "\n")

func isDataLine(line string) bool { return strings.HasPrefix(line, dataLineStart) }

var anyHash = regexp.MustCompile(`(?i)\b[0-9a-f]{64}\b`)

// ownWording returns the texts that the recipe's own steps write.
func (v *version) ownWording() wording {
	var w wording
	hasAddedLines := false
	for _, s := range v.steps.Steps {
		text := strings.Join(s.Lines, "\n")
		switch {
		case strings.EqualFold(s.Name, "poser") && s.changes(pack.LicenceFile):
			w.licence = settings.NormalizeText(v.posedText(s))
		case !strings.EqualFold(s.Name, "remplacer") || !s.changes(pack.CreditsFile):
		case s.Old == "":
			hasAddedLines = true
			if end := slices.IndexFunc(s.Lines, isDataLine); end > 0 {
				w = w.or(v.wordingInLines(s.Lines[:end]))
			}
		case isDataLine(text) || anyHash.MatchString(s.Old):
			// This step corrects the city's name or its source.
		case !hasAddedLines || recipe.HasParagraph(s.Old, odbl.InheritedMap):
			// Reprise put its replacements before its added lines, so a later one is a person's.
			w.paragraph = text
		}
	}
	return w
}

// wordingInLines reads the lines that a recipe adds before the data line: the paragraph, and then any classic line.
func (v *version) wordingInLines(lines []string) wording {
	addsClassicMap := v.cooksFromSource() && pack.CompareVersions(v.base.Version, pack.ClassicVersion) < 0
	at := slices.Index(lines, odbl.ClassicLine)
	if at < 0 && !recipe.HasParagraph(lines[len(lines)-1], odbl.InheritedMap) {
		at = len(lines) - 1
	}
	if !addsClassicMap || at < 0 {
		return wording{paragraph: strings.Join(lines, "\n")}
	}
	return wording{paragraph: strings.Join(lines[:at], "\n"), classic: lines[at]}
}

func (v *version) posedText(s oldStep) string {
	if s.Source == "" {
		return s.Text
	}
	data, _ := safefile.ReadSmall(safefile.Resolve(v.dir, s.Source), settings.MaxTextSize) // A file that is gone leaves the text unknown.
	return textfile.Decode(data)
}

// changes reports whether a step's target is that file of the module.
func (s oldStep) changes(file string) bool {
	return strings.EqualFold(strings.ReplaceAll(s.Target, `\`, "/"), "${Monte}/Module/"+strings.ReplaceAll(file, `\`, "/"))
}

// sameWords ignores how two texts are wrapped and how they spell their dashes.
func sameWords(a, b string) bool {
	return a != "" && a == b || recipe.HasParagraph(a, b) && recipe.HasParagraph(b, a)
}
