package geodata

import (
	"strconv"

	"github.com/lifeplay-revival/reprise/convert/internal/normalize"
)

// appendMetres appends centimetres as metres, with no exponent, trailing zero or -0.
func appendMetres(dst []byte, cm int64) []byte {
	if cm < 0 {
		dst, cm = append(dst, '-'), -cm
	}
	dst = strconv.AppendInt(dst, cm/100, 10)
	switch tenths, hundredths := byte(cm%100/10), byte(cm%10); {
	case hundredths != 0:
		return append(dst, '.', '0'+tenths, '0'+hundredths)
	case tenths != 0:
		return append(dst, '.', '0'+tenths)
	}
	return dst
}

func appendPositions(dst []byte, shape []normalize.Position) []byte {
	separator := byte('[')
	for _, p := range shape {
		dst = appendMetres(append(dst, separator, '['), p.X)
		dst = append(appendMetres(append(dst, ','), p.Y), ']')
		separator = ','
	}
	return append(dst, ']')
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
