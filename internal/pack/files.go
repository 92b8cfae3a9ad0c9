package pack

import (
	"io"
	"path"
	"slices"
	"strings"
)

// A File is a file of a pack that gets installed.
type File struct {
	Path  string // below LifePlay/, with forward slashes
	Size  int64
	CRC32 uint32 // zero for a file that is not in a zip

	// open gives the content. In a zip, reading fails if that is longer than Size or has another CRC.
	open func() (io.ReadCloser, error)
}

func (f File) name() string { return path.Base(f.Path) }

func (f File) hasExt(ext string) bool { return strings.EqualFold(path.Ext(f.Path), ext) }

// contents are what a pack installs.
type contents struct {
	Manifest
	ID    string
	Files []File // in the zip's order
}

// engineFiles returns the files of ModsDir.
func (c contents) engineFiles() []File {
	return slices.DeleteFunc(slices.Clone(c.Files), func(f File) bool { return !hasPrefixFold(f.Path, ModsDir(c.ID)+"/") })
}

// find returns the files that are a given part of the pack.
func (c contents) find(part Part) []File {
	var files []File
	for _, f := range c.Files {
		if part.Matches(c.ID, f.Path) {
			files = append(files, f)
		}
	}
	return files
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
