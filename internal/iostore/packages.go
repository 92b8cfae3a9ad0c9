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
	files := t.files()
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

// files returns the path of each chunk that the directory index names, or nil if that can't be read.
func (t *TOC) files() map[int]string {
	const none, folderSize, fileSize = 0xFFFFFFFF, 16, 12
	if t.Encrypted {
		return nil
	}
	c := cursor{rest: t.directory}
	mountPoint := c.text()
	folders := c.take(c.u32() * folderSize)
	files := c.take(c.u32() * fileSize)
	var names []string
	for left := c.u32(); left > 0 && !c.short; left-- {
		names = append(names, c.text())
	}

	// Every row that is visited spends some of the budget, so rows that point at each other can't loop for ever.
	budget := maxNamesSize
	bad := c.short
	row := func(table []byte, number, size int64) cursor {
		rows := cursor{rest: table}
		rows.take(number * size)
		r := cursor{rest: rows.take(size)}
		budget -= int(size)
		bad = bad || rows.short || budget < 0
		return r
	}
	join := func(parent string, name int64) string {
		bad = bad || name >= int64(len(names)) || len(parent)+len(names[name]) > maxPathSize
		if bad {
			return ""
		}
		budget -= len(parent) + len(names[name])
		return parent + names[name]
	}

	type visit struct {
		folder int64
		parent string
	}
	paths := map[int]string{}
	for todo := []visit{{0, mountPoint}}; len(todo) > 0 && !bad; {
		v := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if v.folder == none {
			continue
		}
		folder := row(folders, v.folder, folderSize)
		name, child, sibling, next := folder.u32(), folder.u32(), folder.u32(), folder.u32()
		here := v.parent
		if name != none {
			here = join(here, name) + "/"
		}
		for next != none && !bad {
			file := row(files, next, fileSize)
			name, next = file.u32(), file.u32()
			paths[int(file.u32())] = join(here, name)
		}
		if sibling != none {
			todo = append(todo, visit{sibling, v.parent})
		}
		todo = append(todo, visit{child, here})
	}
	if bad {
		return nil
	}
	return paths
}
