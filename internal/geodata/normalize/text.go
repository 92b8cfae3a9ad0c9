package normalize

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

var (
	entity        = regexp.MustCompile(`&(?:amp|lt|gt|quot|apos);|(?:&#(?:[0-9]+|x[0-9a-fA-F]+);)+`)
	namedEntities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", `"`, "&apos;", "'")
)

// Text decodes, once, the XML entities that the importer left in text.
func Text(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	if !strings.Contains(text, "&#") {
		return namedEntities.Replace(text)
	}
	return entity.ReplaceAllStringFunc(text, func(match string) string {
		if match[1] != '#' {
			return namedEntities.Replace(match)
		}
		// Numeric ones come as a run, so that the halves of a surrogate pair meet.
		var units []uint16
		for reference := range strings.SplitAfterSeq(match, ";") {
			units = appendReference(units, reference)
		}
		return string(utf16.Decode(units))
	})
}

func appendReference(units []uint16, reference string) []uint16 {
	digits, base := strings.Trim(reference, "&#;"), 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	switch code, err := strconv.ParseUint(digits, base, 32); {
	case err != nil || code == 0 || code > unicode.MaxRune:
		return append(units, utf16.Encode([]rune(reference))...) // no character: it stays as text
	case code <= 0xffff:
		return append(units, uint16(code))
	default:
		return utf16.AppendRune(units, rune(code))
	}
}
