package uasset

import "fmt"

// A tag is the header of a property. Its value lies between the cursor and end.
type tag struct {
	name, kind *name
	inner      word // an array's element type, or a struct's name
	element    word // from 5.4, the name of the struct in an array
	size, end  int64
	boolean    bool
	ignored    bool // a later slot of a C array, or a value that the engine left out
}

// A tagReader walks tagged properties.
type tagReader struct {
	cursor
	p         *Package
	wantNodes bool
}

// next reads a tag whose value must end by the offset end. It returns false at the
// closing None, and after a failure.
func (r *tagReader) next(t *tag, end int64) bool {
	if !r.readUsualTag(t) {
		r.readTag(t)
	}
	t.end = r.offset() + t.size
	if t.size < 0 || t.end > end {
		r.overrun(t.size, end)
	}
	return t.name.word != none && r.err == nil
}

func (r *tagReader) readTag(t *tag) {
	r.field = "property tag"
	*t = tag{name: r.p.readName(&r.cursor)}
	if t.name.word != none {
		r.field = t.name.text
		if r.p.ue5 >= ue5TypeTrees {
			r.readTreeTag(t)
		} else {
			r.readFlatTag(t)
		}
	}
}

// readUsualTag reads a flat tag in one piece, which is several times faster than readTag. It
// reads nothing and returns false for an unusual or damaged one, or at the end of the window.
func (r *tagReader) readUsualTag(t *tag) bool {
	const headBytes, longest = 24, 24 + 8 + 16 + 1
	p := r.p
	if len(r.window)-r.pos < longest || p.ue4 < ue4PropertyGUID || p.ue5 >= ue5TagExtensions {
		return false
	}
	b, known := (*[longest]byte)(r.window[r.pos:]), uint64(len(p.names))
	name, kind, inner := le.Uint64(b[0:]), le.Uint64(b[8:]), le.Uint64(b[headBytes:])
	if name >= known || kind >= known || p.names[name].word == none {
		return false
	}
	length, innerWord := headBytes, unknownWord
	switch p.names[kind].word {
	case strProperty, intProperty, floatProperty, doubleProperty:
	case structProperty:
		length += 16 // its GUID
		fallthrough
	case arrayProperty:
		if inner >= known {
			return false
		}
		length, innerWord = length+8, p.names[inner].word
	default:
		return false
	}
	if hasGUID := b[length] != 0; hasGUID {
		return false
	}
	*t = tag{name: &p.names[name], kind: &p.names[kind], inner: innerWord}
	t.size, t.ignored = int64(int32(le.Uint32(b[16:]))), le.Uint32(b[20:]) != 0
	r.pos, r.field = r.pos+length+1, t.name.text
	return true
}

func (r *tagReader) overrun(size, end int64) {
	if left := end - r.offset(); left >= 0 {
		r.fail(fmt.Sprintf("a value of %d bytes runs past the %d that are left", size, left))
	} else {
		r.fail("the properties run past the end of the value that holds them")
	}
}

func (r *tagReader) readFlatTag(t *tag) {
	c, p := &r.cursor, r.p
	t.kind = p.readName(c)
	sizeAndIndex := c.take(8)
	t.size, t.ignored = int64(int32(le.Uint32(sizeAndIndex))), le.Uint32(sizeAndIndex[4:]) != 0
	switch t.kind.word {
	case structProperty:
		t.inner = p.readName(c).word
		c.take(16) // the struct's GUID
	case boolProperty:
		t.boolean = c.u8() != 0
	case byteProperty, enumProperty, arrayProperty:
		t.inner = p.readName(c).word
	case setProperty:
		c.skip(when(p.ue4 >= ue4SetAndMapTags, 8))
	case mapProperty:
		c.skip(when(p.ue4 >= ue4SetAndMapTags, 16))
	}
	if p.ue4 >= ue4PropertyGUID && c.u8() != 0 {
		c.take(16)
	}
	if p.ue5 >= ue5TagExtensions {
		r.skipExtension()
	}
}

const (
	tagHasIndex     = 0x01
	tagHasGUID      = 0x02
	tagHasExtension = 0x04
	tagIsTrue       = 0x10
	tagWasSkipped   = 0x20
)

func (r *tagReader) readTreeTag(t *tag) {
	var firstBranch [3]*name
	r.readType(firstBranch[:], 1)
	t.kind = firstBranch[0]
	if firstBranch[1] != nil {
		t.inner = firstBranch[1].word
	}
	if firstBranch[2] != nil {
		t.element = firstBranch[2].word
	}
	t.size = int64(r.i32())
	flags := r.u8()
	t.boolean, t.ignored = flags&tagIsTrue != 0, flags&tagWasSkipped != 0
	if flags&tagHasIndex != 0 && r.i32() != 0 {
		t.ignored = true
	}
	r.skip(when(flags&tagHasGUID != 0, 16))
	if flags&tagHasExtension != 0 {
		r.skipExtension()
	}
}

// readType reads a node of a type tree, and notes it and its first descendants in branch.
func (r *tagReader) readType(branch []*name, depth int) {
	node := r.p.readName(&r.cursor)
	if len(branch) > 0 {
		branch[0], branch = node, branch[1:]
	}
	children := r.i32()
	switch {
	case children < 0 || children > maxNesting:
		r.fail(fmt.Sprintf("a type with %d parameters is damaged", children))
	case children > 0 && depth >= maxNesting:
		r.fail(fmt.Sprintf("types are nested past the limit of %d", maxNesting))
	}
	for ; children > 0 && r.err == nil; children-- {
		r.readType(branch, depth+1)
		branch = nil
	}
}

const hasOverrides = 0x02

func (r *tagReader) skipExtension() { r.skip(when(r.u8()&hasOverrides != 0, 5)) }

// openObject skips the control bytes that start an object's body since 5.4.
func (r *tagReader) openObject() {
	if r.p.ue5 >= ue5TagExtensions {
		r.skip(when(r.u8()&hasOverrides != 0, 1))
	}
}

// openStructs enters an array of structs, of which each takes at least minBytes, and
// returns their count and name. Before 4.12 nothing records the name.
func (r *tagReader) openStructs(t *tag, minBytes int64) (count int64, element word) {
	if t.kind.word != arrayProperty || t.inner != structProperty {
		r.wrongType(t, "an array of structs")
		return 0, unknownWord
	}
	count, element = int64(r.i32()), t.element
	hasInnerTag := r.p.ue4 >= ue4InnerArrayTag && r.p.ue5 < ue5TypeTrees
	if hasInnerTag && (count != 0 || r.offset() < t.end) {
		var inner tag
		r.next(&inner, t.end)
		r.field, element = t.name.text, inner.inner
	}
	if left := t.end - r.offset(); count < 0 || count*minBytes > left {
		r.fail(fmt.Sprintf("%d elements can't fit in the %d bytes that are left", count, left))
	}
	if r.err != nil {
		return 0, unknownWord
	}
	return count, element
}

// closeValue fails unless the value was read to its last byte, since any bytes left over would be lost.
func (r *tagReader) closeValue(t *tag) {
	if r.offset() != t.end {
		r.field = t.name.text
		r.fail(fmt.Sprintf("the value takes %d bytes, but declares %d", t.size+r.offset()-t.end, t.size))
	}
}

func (r *tagReader) wrongType(t *tag, want string) {
	r.fail(fmt.Sprintf("expected %s, found %.60q of %d bytes", want, t.kind.text, t.size))
}
