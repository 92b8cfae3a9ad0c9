// Package iostore reads Unreal's cooked files without Unreal or Oodle: a container's table of
// contents (.utoc), its data (.ucas) and the .pak beside them. It reads forward only, so that a
// file can come straight from a zip, and its memory use doesn't grow with the data.
//
// An error is a [DamageError], a [VersionError], an [UnsupportedError], or that of the caller's reader.
package iostore

import (
	"bytes"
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

// A VersionError is the version of a .utoc that this package can't read.
type VersionError int

func (e VersionError) Error() string { return fmt.Sprintf("unknown version %d", int(e)) }

// A DamageError says why a file is certainly bad.
type DamageError string

func (e DamageError) Error() string { return string(e) }

// refuseLFSPointer recognises the text that Git leaves in place of a large file when Git LFS is not installed.
func refuseLFSPointer(data []byte) error {
	if bytes.HasPrefix(data, []byte("version https://git-lfs.")) {
		return DamageError("it is a Git LFS pointer in place of the file")
	}
	return nil
}

func overLimit(what string, limit int) error {
	return UnsupportedError(fmt.Sprintf("%s is over the limit of %d", what, limit))
}

// packageID returns the id by which the engine finds a package such as /Plugin/Path/Name.
func packageID(name string) uint64 {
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
	return id == packageID(name) || id == packageID(strings.ToLower(name))
}
