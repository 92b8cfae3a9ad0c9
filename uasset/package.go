package uasset

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Package is the header of a .uasset.
type Package struct {
	Engine    string // the releases that can have saved it, such as "4.19 or 4.20"
	Versioned bool   // it states its version; otherwise Engine comes from its layout
	Cooked    bool
	Split     bool // its exports continue in a .uexp
	Exports   []Export

	version
	summary
	names   []name
	imports []imported
}

// An Export is an object that a package holds.
type Export struct {
	Name  string `json:"name"`
	Class string `json:"class"`
	Bytes int64  `json:"bytes"`

	offset int64 // counted through the .uasset, then the .uexp
}

type imported struct {
	name  string
	outer int32
}

// ReadHeader reads the header of a .uasset of size bytes, and none of its exports' bodies.
func ReadHeader(r io.Reader, size int64) (*Package, error) {
	c := &cursor{src: r, keep: true, field: "magic number"}
	if uint32(c.i32()) != magic {
		if c.err != nil && !errors.Is(c.srcErr, io.EOF) {
			return nil, c.err
		}
		return nil, ErrNotPackage
	}
	candidates, versioned := readVersions(c)
	if c.err != nil {
		return nil, c.err
	}
	start := c.offset()
	var first error
	for _, candidate := range candidates {
		c.err = nil
		c.seek(start)
		p := &Package{Engine: candidate.name, Versioned: versioned, version: candidate.version}
		p.read(c, size)
		switch {
		case c.err == nil:
			return p, nil
		case first == nil:
			first = c.err
		}
	}
	return nil, first
}

func (p *Package) read(c *cursor, fileSize int64) {
	p.summary = readSummary(c, p.version, fileSize)
	if !p.Versioned && p.ue4 < ue4SearchableNames {
		confirm414(c)
	}
	p.Cooked = p.cooked()
	importBytes := p.entryBytes(c, "import table", p.summary.imports, p.importBytes(p.Cooked), p.exports.offset)
	exportBytes := p.entryBytes(c, "export table", p.exports, p.exportBytes(p.untagged()), p.dependsOffset)
	p.readNames(c)
	p.readImports(c, importBytes)
	p.readExports(c, exportBytes, fileSize)
}

// entryBytes returns the size of a table's entries, given the offset of what follows it.
func (p *Package) entryBytes(c *cursor, name string, t table, predicted, next int64) int64 {
	c.field = name
	switch measured := t.stride(next); {
	case p.ue5 >= ue5Last && measured > predicted && measured <= predicted+32:
		// Releases since 5.7 add fields at the end of an entry without a new version number.
		predicted = measured
	case !p.Versioned && t.count > 0 && next != 0 && measured != predicted:
		c.fail(fmt.Sprintf("%d entries don't fill the %d bytes of the table in any known layout", t.count, next-t.offset))
	}
	t.fits(c, name, predicted, p.headerSize)
	return predicted
}

func (p *Package) readNames(c *cursor) {
	t, hashes := p.summary.names, when(p.ue4 >= ue4NameHashes, 4)
	t.fits(c, "name table", 4+hashes, p.headerSize)
	c.seek(t.offset)
	p.names = make([]name, 0, min(max(t.count, 0), 256)) // The count may be false, so it is only a hint.
	for i := int64(0); i < t.count && c.err == nil; i++ {
		p.names = append(p.names, newName(c.str(p.headerSize)))
		c.skip(hashes)
	}
}

func (p *Package) readImports(c *cursor, entryBytes int64) {
	c.field = "import table"
	for i := int64(0); i < p.summary.imports.count && c.err == nil; i++ {
		c.seek(p.summary.imports.offset + i*entryBytes + 16) // past the class
		outer := c.i32()
		p.imports = append(p.imports, imported{p.readName(c).text, outer})
	}
}

func (p *Package) readExports(c *cursor, entryBytes, fileSize int64) {
	c.field = "export table"
	for i := int64(0); i < p.exports.count && c.err == nil; i++ {
		c.seek(p.exports.offset + i*entryBytes)
		class, _ := p.imported(c.i32())
		c.skip(8 + when(p.ue4 >= ue4ExportTemplate, 4))
		e := Export{Class: class.name, Name: p.readName(c).text}
		c.skip(4) // object flags
		if p.ue4 >= ue4WideExports {
			e.Bytes, e.offset = c.i64(), c.i64()
		} else {
			e.Bytes, e.offset = int64(c.i32()), int64(c.i32())
		}
		const absurd = 1 << 40
		if e.Bytes < 0 || e.Bytes > absurd || e.offset > absurd || e.offset < p.headerSize {
			c.fail(fmt.Sprintf("export %q declares %d bytes at offset %d, outside the package's body", e.Name, e.Bytes, e.offset))
		}
		// Only a file that stops where its header does can continue in a .uexp.
		p.Split = p.Split || e.offset+e.Bytes > fileSize && fileSize == p.headerSize
		p.Exports = append(p.Exports, e)
	}
}

// imported returns the import that a package index points to.
func (p *Package) imported(index int32) (imported, bool) {
	if i := -int64(index) - 1; i >= 0 && i < int64(len(p.imports)) {
		return p.imports[i], true
	}
	return imported{}, false
}

// Export returns the first export of a class.
func (p *Package) Export(class string) (Export, bool) {
	i := slices.IndexFunc(p.Exports, func(e Export) bool { return strings.EqualFold(e.Class, class) })
	if i < 0 {
		return Export{}, false
	}
	return p.Exports[i], true
}

// RedirectTarget returns where the ObjectRedirector that a renamed asset leaves behind
// points to, such as "/Game/Maps/Paris.Paris". r is as for ReadMap.
func (p *Package) RedirectTarget(r io.Reader) (string, error) {
	e, ok := p.Export("ObjectRedirector")
	if !ok || e.Bytes < 4 || e.offset+e.Bytes > maxHeaderBytes {
		return "", errors.New("it holds no redirector")
	}
	c := &cursor{src: r, field: "DestinationObject"}
	c.seek(e.offset + e.Bytes - 4)
	var path []string
	for target, ok := p.imported(c.i32()); ok && len(path) < maxNesting; target, ok = p.imported(target.outer) {
		path = slices.Insert(path, 0, target.name)
	}
	if len(path) == 0 {
		c.fail("the redirector points nowhere")
		return "", p.locate(c.err)
	}
	return strings.Join(path, "."), nil
}

// locate turns an offset that counts through both files into one within a file.
func (p *Package) locate(e *Error) error {
	if p.Split && e.Offset >= p.headerSize {
		e.InUexp, e.Offset = true, e.Offset-p.headerSize
	}
	return e
}
