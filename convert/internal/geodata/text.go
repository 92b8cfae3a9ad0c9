package geodata

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

var (
	entity        = regexp.MustCompile(`&(?:amp|lt|gt|quot|apos);|(?:&#(?:[0-9]+|x[0-9a-fA-F]+);)+`)
	namedEntities = map[string]string{"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": `"`, "&apos;": "'"}
)

// decodeEntities decodes, once, the XML entities that the importer left in text.
func decodeEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, func(match string) string {
		if named, ok := namedEntities[match]; ok {
			return named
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

// appendString appends valid UTF-8 as a JSON string, escaping only what JSON requires.
func appendString(dst []byte, s string) []byte {
	const hexDigits = "0123456789abcdef"
	dst = append(dst, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&15])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
