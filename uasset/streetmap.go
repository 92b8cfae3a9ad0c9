package uasset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// MapClass is the class of the export that holds a map.
const MapClass = "StreetMap"

// A Map holds what a StreetMap records apart from its features.
type Map struct {
	// Totals are the lengths that its arrays declare, indexed by Kind.
	Totals [Water + 1]int
	// ImportSource is the name, without its folder, of the file that it was imported
	// from. A cooked package records none.
	ImportSource string
}

// ReadOptions say what to do with a map's features.
type ReadOptions struct {
	// Visit receives each feature in stored order; the feature and its slices are reused
	// by the next call. If Visit is nil, features are only counted.
	Visit func(*Feature) error
	// NodeIndices asks for each road's Feature.NodeIndices.
	NodeIndices bool
	// UnknownArray is called for each non-empty array of the map that has no Kind, such as
	// the railways of another fork of the plugin. It isn't called for Nodes, which only repeats NodeIndices.
	UnknownArray func(name string, length int)
}

// CheckMap says from the header alone why ReadMap would refuse a package whose files
// hold size bytes together, or returns nil.
func (p *Package) CheckMap(size int64) error {
	e, ok := p.Export(MapClass)
	switch {
	case !ok:
		return errors.New("it holds no StreetMap")
	case p.untagged():
		return ErrUntagged
	case max(e.offset+e.Bytes, size) > maxMapBytes:
		return fmt.Errorf("a map of %d bytes is over the limit of %d GiB", max(e.offset+e.Bytes, size), maxMapBytes>>30)
	case e.offset+e.Bytes > size:
		short := fmt.Errorf("the file ends %d bytes too soon", e.offset+e.Bytes-size)
		return p.locate(&Error{Offset: size, Field: MapClass, Err: short})
	}
	return nil
}

const windowBytes = 64 << 10

// ReadMap decodes the package's StreetMap from r, which gives the .uasset from its first
// byte and then, if the package is split, the .uexp. Memory use follows the largest
// feature, not the map. An error from Visit is returned as it is.
func (p *Package) ReadMap(ctx context.Context, r io.Reader, opts ReadOptions) (Map, error) {
	e, _ := p.Export(MapClass)
	if err := p.CheckMap(e.offset + e.Bytes); err != nil {
		return Map{}, err
	}
	tags := &tagReader{p: p, wantNodes: opts.NodeIndices, cursor: cursor{src: contextReader{ctx, r}, window: make([]byte, 0, windowBytes)}}
	var m Map
	imported, hasSource := p.Export("AssetImportData")
	hasSource = hasSource && !p.Cooked
	if hasSource && imported.offset < e.offset {
		m.ImportSource = tags.readImportSource(imported)
	}
	if err := tags.readArrays(e, &m, opts); err != nil {
		return Map{}, err
	}
	if tags.err != nil {
		return Map{}, p.locate(tags.err)
	}
	if hasSource && imported.offset > e.offset {
		m.ImportSource = tags.readImportSource(imported)
	}
	return m, nil
}

// A contextReader fails once its context has ended.
type contextReader struct {
	ctx context.Context
	r   io.Reader
}

func (c contextReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

// The engine writes this JSON without escaping its paths, so a JSON parser can't read it.
var importedFile = regexp.MustCompile(`"RelativeFilename"\s*:\s*"(?:[^"]*[/\\])?([^"]*)"`)

// readImportSource returns "" for a record that it can't read: the map is usable without it.
func (r *tagReader) readImportSource(e Export) string {
	r.seek(e.offset)
	match := importedFile.FindStringSubmatch(r.str(e.offset + e.Bytes))
	r.err = nil
	if match == nil {
		return ""
	}
	return match[1]
}

func (r *tagReader) readArrays(e Export, m *Map, opts ReadOptions) error {
	r.field = MapClass
	r.seek(e.offset)
	r.openObject()
	var seen [Water + 1]bool
	var t tag
	for r.next(&t, e.offset+e.Bytes) {
		if t.name.word < roadsField || t.name.word > watersField || t.ignored {
			r.skipProperty(&t, opts.UnknownArray)
			continue
		}
		kind := Kind(t.name.word - roadsField)
		if seen[kind] {
			r.fail("the array is stored twice")
		}
		const closingNone = 8
		count, _ := r.openStructs(&t, closingNone)
		seen[kind], m.Totals[kind] = true, int(count)
		if opts.Visit == nil {
			r.seek(t.end)
		} else if err := r.readFeatures(&t, kind, int(count), opts.Visit); err != nil {
			return err
		}
	}
	// A few bytes follow the properties. More than that means that a damaged tag hides some arrays, which would be lost.
	const trailerBytes = 64
	if left := e.offset + e.Bytes - r.offset(); left > trailerBytes {
		r.field = MapClass
		r.fail(fmt.Sprintf("%d bytes are left after the last property", left))
	}
	return nil
}

func (r *tagReader) skipProperty(t *tag, unknownArray func(string, int)) {
	if unknownArray != nil && t.kind.word == arrayProperty && t.name.word != nodesField && t.size >= 4 {
		if length := r.i32(); length > 0 {
			unknownArray(t.name.text, int(length))
		}
	}
	r.seek(t.end)
}

func (r *tagReader) readFeatures(array *tag, kind Kind, count int, visit func(*Feature) error) error {
	var f Feature
	for i := range count {
		f = Feature{Kind: kind, Index: i, Points: f.Points[:0], NodeIndices: f.NodeIndices[:0]}
		r.readFeature(&f, array.end)
		if r.err != nil {
			r.err.Field = fmt.Sprintf("%s[%d].%s", array.name.text, i, r.err.Field)
			break
		}
		if err := visit(&f); err != nil {
			return err
		}
	}
	r.closeValue(array)
	return nil
}
