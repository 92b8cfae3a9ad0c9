// Package textfile reads text as Notepad, Excel and PowerShell save it.
package textfile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Encoding returns the encoding of data: the one its byte order mark names, else
// UTF-16 if it starts like it, else UTF-8 if it is valid, else Windows-1252.
// Encoding text with it writes the mark again where data had one.
func Encoding(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.Valid(data):
		return unicode.UTF8
	}
	return charmap.Windows1252
}

// Decode returns data as UTF-8 without a byte order mark.
func Decode(data []byte) string {
	// These decoders put U+FFFD for what they can't read, and never fail.
	text, _ := Encoding(data).NewDecoder().Bytes(data)
	return string(text)
}
