package geodata

import (
	"encoding/binary"
	"math/bits"

	"github.com/lifeplay-revival/reprise/convert/internal/normalize"
)

// appendMetres appends up to 20,000 km of centimetres as metres, with no exponent, trailing zero or -0.
// It writes whole words and then cuts them, which is faster than branching on each number's length.
func appendMetres(dst []byte, cm int64) []byte {
	if cm < 0 {
		dst, cm = append(dst, '-'), -cm
	}
	metres, fraction := uint32(cm)/100, uint32(cm)%100
	digits := uint64(digitPairs[metres/1e6]) | uint64(digitPairs[metres/1e4%100])<<16 |
		uint64(digitPairs[metres/100%100])<<32 | uint64(digitPairs[metres%100])<<48
	zeros := bits.TrailingZeros64(digits|1<<56) / 8
	dst = binary.LittleEndian.AppendUint64(dst, (digits|0x3030303030303030)>>(8*zeros))[:len(dst)+8-zeros]
	decimals := uint32(digitPairs[fraction])
	length := [...]int{0, len(".5"), len(".25")}[(bits.Len32(decimals)+7)/8]
	return binary.LittleEndian.AppendUint32(dst, '.'|(decimals|0x3030)<<8)[:len(dst)+length]
}

// digitPairs holds the tens of a number in its low byte, and the units in its high one.
var digitPairs = func() (pairs [100]uint16) {
	for n := range uint16(100) {
		pairs[n] = n/10 | n%10<<8
	}
	return pairs
}()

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
