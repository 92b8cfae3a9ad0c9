package iostore

import (
	"path"
	"slices"
	"strings"
)

// A Package is a cooked asset of a container.
type Package struct {
	ID uint64
	// File is its path at cook time. It is empty if the directory index is absent, encrypted or unreadable.
	File string
	// Name is /Plugin/Path/Name. It is empty unless ID confirms it.
	Name string
}

// Packages lists the container's packages. A plugin's folder need not bear its name, so plugin,
// which may be empty, is tried as the first part of each name, as well as the folders of its File.
func (t *TOC) Packages(plugin string) []Package {
	var files map[int]string
	if !t.Encrypted {
		files = readDirectory(t.directory)
	}
	var packages []Package
	seen := map[uint64]bool{}
	for i, c := range t.chunks {
		if c.isPackage && !seen[c.id] {
			seen[c.id] = true
			packages = append(packages, Package{c.id, files[i], packageName(c.id, files[i], plugin)})
		}
	}
	return packages
}

// maxDepth bounds the names that are tried for one file.
const maxDepth = 16

func packageName(id uint64, file, plugin string) string {
	folders := strings.SplitN(strings.TrimSuffix(file, path.Ext(file)), "/", maxDepth)
	for i, folder := range folders {
		if !strings.EqualFold(folder, "Content") {
			continue
		}
		inside := strings.Join(folders[i+1:], "/")
		for _, root := range slices.Backward(slices.Concat([]string{plugin, "Game"}, folders[:i])) {
			if name := "/" + root + "/" + inside; IsPackage(id, name) {
				return name
			}
		}
	}
	return ""
}
