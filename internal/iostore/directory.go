package iostore

const (
	noRow         = 0xFFFFFFFF
	folderRowSize = 16
	fileRowSize   = 12
)

// A directory is the index of a .utoc that names its chunks: a tree of folders, each with a list of files.
type directory struct {
	folders, files []byte
	names          []string
	// Every row and every path spends some of the budget, so rows that point at each other can't loop for ever.
	budget  int
	damaged bool
}

// readDirectory returns the path of each chunk that the index names, by the chunk's number. It returns nil if the index can't be read.
func readDirectory(data []byte) map[int]string {
	c := cursor{rest: data}
	mountPoint := c.text()
	d := directory{budget: maxNamesSize}
	d.folders = c.take(c.u32() * folderRowSize)
	d.files = c.take(c.u32() * fileRowSize)
	for left := c.u32(); left > 0 && !c.short; left-- {
		d.names = append(d.names, c.text())
	}
	if c.short {
		return nil
	}
	return d.paths(mountPoint)
}

func (d *directory) paths(mountPoint string) map[int]string {
	type visit struct {
		folder int64
		parent string
	}
	paths := map[int]string{}
	for todo := []visit{{0, mountPoint}}; len(todo) > 0 && !d.damaged; {
		v := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if v.folder == noRow {
			continue
		}
		folder := d.row(d.folders, v.folder, folderRowSize)
		name, child, sibling, nextFile := folder.u32(), folder.u32(), folder.u32(), folder.u32()
		here := v.parent
		if name != noRow {
			here = d.join(here, name) + "/"
		}
		for nextFile != noRow && !d.damaged {
			file := d.row(d.files, nextFile, fileRowSize)
			name, nextFile = file.u32(), file.u32()
			paths[int(file.u32())] = d.join(here, name)
		}
		if sibling != noRow {
			todo = append(todo, visit{sibling, v.parent})
		}
		todo = append(todo, visit{child, here})
	}
	if d.damaged {
		return nil
	}
	return paths
}

func (d *directory) row(table []byte, number, size int64) cursor {
	rows := cursor{rest: table}
	rows.take(number * size)
	row := cursor{rest: rows.take(size)}
	d.budget -= int(size)
	if rows.short || d.budget < 0 {
		d.damaged = true
	}
	return row
}

func (d *directory) join(parent string, name int64) string {
	if name >= int64(len(d.names)) || len(parent)+len(d.names[name]) > maxPathSize {
		d.damaged = true
		return ""
	}
	path := parent + d.names[name]
	d.budget -= len(path)
	return path
}
