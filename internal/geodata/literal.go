package geodata

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
)

// metresRoom is more than putMetres writes.
const metresRoom = 16

// putMetres writes up to 20,000 km of centimetres as metres, with no exponent, trailing zero or -0,
// and returns their length. It writes whole words, which is faster than branching on each number's length.
func putMetres(dst *[metresRoom]byte, cm int64) int {
	dst[0] = '-'
	sign := int(uint64(cm) >> 63)
	size := uint32(max(cm, -cm))
	metres, fraction := size/100, size%100
	digits := uint64(fourDigits[metres/1e4]) | uint64(fourDigits[metres%1e4])<<32
	zeros := bits.TrailingZeros64(digits|1<<56) / 8 & 7
	binary.LittleEndian.PutUint64(dst[sign:], (digits|0x3030303030303030)>>(8*zeros))
	length := sign + 8 - zeros
	binary.LittleEndian.PutUint32(dst[length:], decimals[fraction])
	return length + int(decimals[fraction]>>24)
}

// fourDigits holds a digit in each byte, the thousands in the lowest.
var fourDigits = func() (table [1e4]uint32) {
	for n := range uint32(len(table)) {
		table[n] = n/1000 | n/100%10<<8 | n/10%10<<16 | n%10<<24
	}
	return table
}()

// decimals holds the text of some hundredths, such as ".25", and its length in the highest byte.
var decimals = func() (table [100]uint32) {
	for n := uint32(1); n < 100; n++ {
		length := 2 + min(n%10, 1)
		table[n] = '.' | ('0'+n/10)<<8 | ('0'+n%10)<<16 | length<<24
	}
	return table
}()

func appendMetres(dst []byte, cm int64) []byte {
	var text [metresRoom]byte
	return append(dst, text[:putMetres(&text, cm)]...)
}

func appendPositions(dst []byte, shape []normalize.Position) []byte {
	const positionRoom = 2*metresRoom + len(",[,]")
	separator := byte('[')
	for _, p := range shape {
		dst = slices.Grow(dst, positionRoom)
		text := (*[positionRoom]byte)(dst[len(dst):cap(dst)])
		text[0], text[1] = separator, '['
		n := 2 + putMetres((*[metresRoom]byte)(text[2:]), p.X)
		text[n] = ','
		n += 1 + putMetres((*[metresRoom]byte)(text[n+1:]), p.Y)
		text[n] = ']'
		dst, separator = dst[:len(dst)+n+1], ','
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
