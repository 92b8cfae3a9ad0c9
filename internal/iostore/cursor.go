package iostore

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

var le = binary.LittleEndian

// A cursor reads little-endian values. Past the end it sets short, and gives nil and zeros.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(size int64) []byte {
	if c.short || size < 0 || size > int64(len(c.rest)) {
		c.short = true
		return nil
	}
	taken := c.rest[:size]
	c.rest = c.rest[size:]
	return taken
}

func (c *cursor) u32() int64 { return littleEndian(c.take(4)) }

// i64 is negative for a value that no size or offset can have.
func (c *cursor) i64() int64 { return littleEndian(c.take(8)) }

// text reads Unreal's string, whose length is negative for UTF-16.
func (c *cursor) text() string {
	length := int64(int32(c.u32()))
	if length >= 0 {
		return strings.TrimSuffix(string(c.take(length)), "\x00")
	}
	data := c.take(-2 * length)
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = le.Uint16(data[2*i:])
	}
	return strings.TrimSuffix(string(utf16.Decode(units)), "\x00")
}

func littleEndian(data []byte) (n int64) {
	for i, b := range data {
		n |= int64(b) << (8 * i)
	}
	return n
}

func bigEndian(data []byte) (n int64) {
	for _, b := range data {
		n = n<<8 | int64(b)
	}
	return n
}
