// Package iostore reads Unreal's cooked files without Unreal or Oodle: a container's table of
// contents (.utoc), its data (.ucas) and the .pak beside them. It reads forward only, so that a
// file can come straight from a zip, and its memory doesn't follow the size of the data.
//
// An error is an [UnsupportedError], a [DamageError], or that of the caller's reader.
package iostore

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/go-faster/city"
)

// A file past one of these limits gets an UnsupportedError. A container of 4 GiB has a .utoc of about 1 MiB.
const (
	maxTOCSize      = 8 << 20
	maxNamesSize    = 8 << 20 // of all the paths that a directory index spells
	maxPathSize     = 1024
	maxBlockSize    = 1 << 20
	maxParts        = 256
	maxPakIndexSize = 4 << 20 // from the index to the end of the file
)

// An UnsupportedError says why a file was not read. The file may well be good.
type UnsupportedError string

func (e UnsupportedError) Error() string { return string(e) }

// A DamageError says why a file of a known version is certainly bad.
type DamageError string

func (e DamageError) Error() string { return string(e) }

func overLimit(what string, limit int) error {
	return UnsupportedError(fmt.Sprintf("%s is over the limit of %d", what, limit))
}

// PackageID returns the id by which the engine finds a package such as /Plugin/Path/Name.
func PackageID(name string) uint64 {
	var text []byte
	for _, unit := range utf16.Encode([]rune(name)) {
		if 'A' <= unit && unit <= 'Z' {
			unit += 'a' - 'A'
		}
		text = binary.LittleEndian.AppendUint16(text, unit)
	}
	return city.Hash64(text)
}

// IsPackage reports whether id is that of the named package. No sample shows whether the
// engine lowers a letter such as É, so either id counts.
func IsPackage(id uint64, name string) bool {
	return id == PackageID(name) || id == PackageID(strings.ToLower(name))
}
