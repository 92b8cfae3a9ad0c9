package odbl

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var plainSigns = strings.NewReplacer(
	"©", "(c)", "–", "-", "—", "-", "‘", "'", "’", "'", "“", `"`, "”", `"`, "«", `"`, "»", `"`,
	"…", "...", "\u00a0", " ", "\u202f", " ", "œ", "oe", "Œ", "OE", "æ", "ae", "Æ", "AE", "ß", "ss",
)

// toASCII converts prose to ASCII: accents are dropped, and what has no plain form is escaped.
func toASCII(prose string) string {
	var b strings.Builder
	for _, r := range norm.NFC.String(plainSigns.Replace(prose)) {
		switch base := norm.NFD.String(string(r))[0]; {
		case r == '\n' || r == '\t':
			b.WriteRune(r)
		case r > unicode.MaxASCII && base <= unicode.MaxASCII:
			b.WriteByte(base)
		default:
			b.WriteString(escape(string(r)))
		}
	}
	return b.String()
}

// escape converts a name to one line of ASCII. It loses nothing, since the name must still identify a file.
func escape(name string) string {
	var b strings.Builder
	for _, r := range name {
		switch {
		case ' ' <= r && r <= '~':
			b.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	return b.String()
}

var escaped = regexp.MustCompile(`\\u[0-9a-f]{4}|\\U[0-9a-f]{8}`)

func unescape(name string) string {
	return escaped.ReplaceAllStringFunc(name, func(sequence string) string {
		r, _, _, err := strconv.UnquoteChar(sequence, 0)
		if err != nil {
			return sequence
		}
		return string(r)
	})
}
