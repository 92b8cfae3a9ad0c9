package uasset

import "fmt"

const (
	magic        = 0x9E2A83C1
	flagCooked   = 0x80000000
	flagUntagged = 0x2000
)

// A summary is the start of a package: where its tables are.
type summary struct {
	headerSize              int64
	flags                   uint32
	names, imports, exports table
	dependsOffset           int64
}

type table struct{ count, offset int64 }

func (s summary) cooked() bool   { return s.flags&flagCooked != 0 }
func (s summary) untagged() bool { return s.flags&flagUntagged != 0 }

// readVersions returns the releases that may have saved the file: only one, if the file states its version.
func readVersions(c *cursor) (candidates []release, versioned bool) {
	c.field = "file version"
	legacy := c.i32()
	switch {
	case legacy > -6:
		c.fail(fmt.Sprintf("legacy version %d is older than Unreal 4.11, or damaged", legacy))
	case legacy < -9:
		c.fail(fmt.Sprintf("legacy version %d is newer than this program, or damaged", legacy))
	}
	c.skip(4) // the UE3 version
	v := version{ue4: c.i32()}
	if legacy <= -8 {
		v.ue5 = c.i32()
	}
	c.skip(4) // the licensee's version
	if v == (version{}) && layouts[legacy] != nil {
		return layouts[legacy], false
	}
	if v.ue4 < ue4Oldest {
		c.fail(fmt.Sprintf("version %d is older than Unreal 4.11, or damaged", v.ue4))
	}
	return []release{v.release()}, true
}

// readSummary reads the fields after the versions, up to the last field that locates a table.
func readSummary(c *cursor, v version, fileSize int64) summary {
	var s summary
	c.field = "header size"
	if v.ue5 >= ue5SavedHash {
		c.skip(20)
		s.headerSize = int64(c.i32())
	}
	c.field = "custom versions"
	count := int64(c.i32())
	if count < 0 || 20*count > fileSize-c.offset() {
		c.fail(fmt.Sprintf("%d entries can't fit in a file of %d bytes", count, fileSize))
	}
	c.skip(20 * count)
	c.field = "header size"
	if v.ue5 < ue5SavedHash {
		s.headerSize = int64(c.i32())
	}
	if s.headerSize < c.offset() || s.headerSize > fileSize {
		c.fail(fmt.Sprintf("the header declares %d bytes and the file has %d: it is cut short or damaged", s.headerSize, fileSize))
	}
	c.field = "package name"
	c.str(s.headerSize)
	c.field = "table offsets"
	s.flags = uint32(c.i32())
	s.names = readTable(c)
	c.skip(when(v.ue5 >= ue5SoftObjectPaths, 8))
	if !s.cooked() && v.ue4 >= ue4LocalizationID {
		c.str(s.headerSize)
	}
	c.skip(8) // gatherable text
	s.exports, s.imports = readTable(c), readTable(c)
	c.skip(when(v.ue5 >= ue5Cells, 16) + when(v.ue5 >= ue5MetadataOffset, 4))
	s.dependsOffset = int64(c.i32())
	return s
}

// confirm414 checks the count of generations, the first field that tells an unversioned 4.14
// from 4.15. In 4.15 an added field shifts the rest, so the end of a GUID is found there instead.
func confirm414(c *cursor) {
	c.field = "generations"
	c.skip(8 + 4 + 16)
	if count := c.i32(); count < 1 || count > 64 {
		c.fail(fmt.Sprintf("%d is no count of generations", count))
	}
}

func readTable(c *cursor) table { return table{count: int64(c.i32()), offset: int64(c.i32())} }

// fits fails unless t's entries, of at least entryBytes each, lie inside the header.
func (t table) fits(c *cursor, name string, entryBytes, headerSize int64) {
	c.field = name
	switch end := t.offset + t.count*entryBytes; {
	case t.count == 0:
	case t.count < 0 || t.offset < 0 || end > headerSize:
		c.fail(fmt.Sprintf("%d entries at offset %d can't fit in a header of %d bytes", t.count, t.offset, headerSize))
	case end > maxHeaderBytes:
		c.fail(fmt.Sprintf("the header is over the limit of %d MiB", maxHeaderBytes>>20))
	case t.count > maxEntries:
		c.fail(fmt.Sprintf("%d entries are over the limit of %d", t.count, maxEntries))
	}
}

// stride returns the size of t's entries if the table ends at next, else 0.
func (t table) stride(next int64) int64 {
	if span := next - t.offset; t.count > 0 && span > 0 && span%t.count == 0 {
		return span / t.count
	}
	return 0
}
