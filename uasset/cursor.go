package uasset

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

var le = binary.LittleEndian

// A cursor reads a stream through a window. It keeps its first error, and later reads return
// zeros, so callers can check for an error once in a loop and not after every number.
type cursor struct {
	src    io.Reader
	srcErr error
	window []byte
	pos    int
	base   int64 // the stream offset of window[0]
	keep   bool  // the window only grows, so that the header can be read in any order
	field  string
	err    *Error
	recent [64]string // a map repeats a few words, such as "yes", for every building
}

func (c *cursor) offset() int64 { return c.base + int64(c.pos) }

func (c *cursor) failAt(offset int64, err error) {
	if c.err == nil {
		c.err = &Error{Offset: offset, Field: c.field, Err: err}
	}
}

func (c *cursor) fail(problem string) { c.failAt(c.offset(), errors.New(problem)) }

// fill makes n bytes available. The window grows only as bytes are read, so a false size allocates nothing.
func (c *cursor) fill(n int) bool {
	if c.err != nil {
		return false
	}
	if !c.keep {
		c.window = c.window[:copy(c.window, c.window[c.pos:])]
		c.base, c.pos = c.offset(), 0
	} else if c.pos+n > maxHeaderBytes {
		c.fail(fmt.Sprintf("the header is over the limit of %d MiB", maxHeaderBytes>>20))
		return false
	}
	for len(c.window) < c.pos+n && c.srcErr == nil {
		c.window = slices.Grow(c.window, 1024)
		var got int
		got, c.srcErr = c.src.Read(c.window[len(c.window):cap(c.window)])
		c.window = c.window[:len(c.window)+got]
	}
	switch end := c.base + int64(len(c.window)); {
	case len(c.window) >= c.pos+n:
		return true
	case errors.Is(c.srcErr, io.EOF):
		c.failAt(end, errors.New("the file ends too soon"))
	default:
		c.failAt(end, c.srcErr)
	}
	return false
}

var zeros [16]byte

// take returns the next n bytes, valid until the next read. After a failure it returns 16 zeros.
func (c *cursor) take(n int) []byte {
	if c.pos+n > len(c.window) && !c.fill(n) {
		return zeros[:]
	}
	c.pos += n
	return c.window[c.pos-n : c.pos]
}

func (c *cursor) u8() byte   { return c.take(1)[0] }
func (c *cursor) i32() int32 { return int32(le.Uint32(c.take(4))) }
func (c *cursor) i64() int64 { return int64(le.Uint64(c.take(8))) }

func (c *cursor) skip(n int64) { c.seek(c.offset() + n) }

// seek goes to an offset in the stream. It can go backwards only within the window.
func (c *cursor) seek(offset int64) {
	if offset < c.base {
		c.fail(fmt.Sprintf("offset %d points backwards", offset))
		return
	}
	for offset > c.base+int64(len(c.window)) {
		c.pos = len(c.window)
		if !c.fill(1) {
			return
		}
	}
	c.pos = int(offset - c.base)
}

// str reads an FString, which must end by the offset end.
func (c *cursor) str(end int64) string {
	size := int64(c.i32())
	wide := size < 0
	if wide {
		size *= -2
	}
	switch {
	case size == 0:
		return ""
	case size > end-c.offset():
		c.fail(fmt.Sprintf("a string of %d bytes runs past the %d that are left", size, max(end-c.offset(), 0)))
		return ""
	case size > maxStringBytes:
		c.fail(fmt.Sprintf("a string of %d bytes is over the limit of %d MiB", size, maxStringBytes>>20))
		return ""
	}
	raw := c.take(int(size))
	recent := &c.recent[(int(raw[0])+7*len(raw))%len(c.recent)]
	switch last := len(raw) - 1; {
	case c.err != nil:
		return ""
	case raw[last] != 0 || wide && raw[last-1] != 0:
		c.fail("a string lacks its closing zero")
		return ""
	case wide:
		return fromUTF16(raw[:last-1])
	case string(raw[:last]) == *recent:
		return *recent
	case utf8.Valid(raw):
		*recent = string(raw[:last])
		return *recent
	default:
		// Every byte is a Latin-1 character, so this can't fail.
		text, _ := charmap.ISO8859_1.NewDecoder().Bytes(raw[:last])
		return string(text)
	}
}

func fromUTF16(raw []byte) string {
	units := make([]uint16, 0, 64)
	for ; len(raw) >= 2; raw = raw[2:] {
		units = append(units, le.Uint16(raw))
	}
	return string(utf16.Decode(units))
}
