package report

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

type file struct {
	Name, Link, Size, SHA256 string
}

// files returns the city's zip, and what was made from it.
func (c *city) files(dir string) []file {
	if !c.isConverted() {
		return nil
	}
	files := []file{{Name: c.conversion.Source.File, SHA256: c.conversion.Source.SHA256}}
	for _, output := range []convert.Output{c.conversion.GeoJSON, c.conversion.Notice} {
		files = append(files, newFile(dir, output.Path(c.Dir), output.Bytes, output.SHA256))
	}
	if path := c.Files.Recipe.Path; path != "" {
		files = append(files, newFile(dir, path, 0, ""))
	}
	if c.pack.File != nil {
		files = append(files, newFile(dir, c.pack.File.Path, c.pack.Bytes, c.pack.SHA256))
	} else if c.pack.Zip != "" {
		files = append(files, file{Name: c.pack.Zip, Size: size(c.pack.Bytes), SHA256: c.pack.SHA256})
	}
	return files
}

func newFile(dir, path string, bytes int64, sha256 string) file {
	f := file{Name: filepath.Base(path), Link: linkFrom(dir, path), SHA256: sha256}
	if bytes > 0 {
		f.Size = size(bytes)
	}
	return f
}

// linkFrom returns the address of path from dir. It returns "" for a path outside dir, since that link would break when dir is moved.
func linkFrom(dir, path string) string {
	relative := safefile.Relative(dir, path)
	if !filepath.IsLocal(relative) {
		return ""
	}
	address := "."
	for element := range strings.SplitSeq(relative, "/") {
		address += "/" + url.PathEscape(element)
	}
	return address
}
