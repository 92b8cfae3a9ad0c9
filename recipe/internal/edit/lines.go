package edit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

var lineEnd = regexp.MustCompile(`\r\n|\n|\r`)

// WithLineEnds returns text with every line end made end.
func WithLineEnds(text, end string) string { return lineEnd.ReplaceAllLiteralString(text, end) }

// Anchor returns the shortest run of text's last lines that occurs once in it. Blank
// lines at the end don't count, and line ends are given as \n.
func Anchor(text string) string {
	text = WithLineEnds(text, "\n")
	trimmed := strings.TrimRight(text, " \t\n")
	start := len(trimmed)
	for start > 0 {
		start = strings.LastIndexByte(trimmed[:start-1], '\n') + 1
		if strings.Index(text, trimmed[start:]) == start {
			break
		}
	}
	return trimmed[start:]
}

// Missing returns the lines that text doesn't have yet, however it wraps them or spells their dashes.
func Missing(text string, lines []string) []string {
	var missing []string
	for _, line := range lines {
		if strings.TrimSpace(line) != "" && !Has(text, line) {
			missing = append(missing, line)
			text += " " + line
		}
	}
	return missing
}

// AddLines puts those of lines that are missing after the line on which anchor ends.
func AddLines(anchor string, lines []string) Change {
	return func(text string) (string, error) {
		at, err := endOfAnchor(text, WithLineEnds(anchor, "\n"))
		if err != nil {
			return "", err
		}
		end := "\r\n"
		if after := lineEnd.FindString(text[at:]); after != "" {
			end = after
		} else if before := lineEnd.FindString(text); before != "" {
			end = before
		}
		added := ""
		for _, line := range Missing(text, lines) {
			added += end + spellFor(text, line, end)
		}
		if at == 0 {
			added = strings.TrimPrefix(added, end)
		}
		return text[:at] + added + text[at:], nil
	}
}

// spellFor returns new text as it must be written in the file whose content is text.
func spellFor(text, added, end string) string {
	if !utf8.ValidString(text) {
		// The dash of our credits would be unreadable in the file's code page.
		added = strings.ReplaceAll(added, "–", "-")
	}
	return WithLineEnds(added, end)
}

// literal returns a pattern that matches s. In a file that isn't UTF-8, the regexp package reads
// each accented letter as U+FFFD, so a letter outside ASCII matches that too.
func literal(s string) string {
	var pattern strings.Builder
	for _, r := range s {
		if r < utf8.RuneSelf {
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		} else {
			pattern.WriteString("[" + string(r) + "\ufffd]")
		}
	}
	return pattern.String()
}

// find returns the first two places where old occurs in text, however the two wrap their lines or spell their dashes.
func find(text, old string) [][]int {
	words := strings.Fields(strings.ReplaceAll(old, "–", "-"))
	for i, word := range words {
		words[i] = strings.ReplaceAll(literal(word), "-", "[-–\ufffd]")
	}
	pattern, err := regexp.Compile(strings.Join(words, `[\s\pZ]+`))
	if err != nil || len(words) == 0 {
		return nil
	}
	return pattern.FindAllStringIndex(text, 2)
}

// Replace puts lines in the place of old, which must occur once.
func Replace(old string, lines []string) Change {
	return func(text string) (string, error) {
		switch found := find(text, old); len(found) {
		case 0:
			return "", fmt.Errorf("the old text %.80q is not in the file", old)
		case 1:
			end := cmp.Or(lineEnd.FindString(text), "\r\n")
			return text[:found[0][0]] + spellFor(text, strings.Join(lines, end), end) + text[found[0][1]:], nil
		}
		return "", fmt.Errorf("the old text %.80q is in the file more than once", old)
	}
}

// Has reports whether text has part, as Replace would find it.
func Has(text, part string) bool { return len(find(text, part)) > 0 }

func endOfAnchor(text, anchor string) (int, error) {
	plain := WithLineEnds(text, "\n")
	if anchor == "" {
		if strings.TrimSpace(text) != "" {
			return 0, errors.New("the anchor is empty")
		}
		return 0, nil
	}
	pattern, err := regexp.Compile(literal(anchor))
	if err != nil {
		return 0, fmt.Errorf("the anchor %.80q is too long", anchor)
	}
	found := pattern.FindStringIndex(plain)
	if found == nil {
		return 0, fmt.Errorf("the anchor %.80q is not in the file", anchor)
	}
	// A second occurrence may overlap the first.
	if _, size := utf8.DecodeRuneInString(plain[found[0]:]); pattern.MatchString(plain[found[0]+size:]) {
		return 0, fmt.Errorf("the anchor %.80q is in the file more than once", anchor)
	}
	line := strings.Count(plain[:found[1]-1], "\n")
	if ends := lineEnd.FindAllStringIndex(text, line+1); len(ends) > line {
		return ends[line][0], nil
	}
	return len(text), nil
}
