package uasset

import (
	"fmt"
	"math"

	"github.com/paulmach/orb"
)

// A Kind is one of a StreetMap's arrays.
type Kind uint8

// The kinds of feature.
const (
	Road Kind = iota
	Building
	Park
	Water
)

func (k Kind) String() string { return [...]string{"road", "building", "park", "water"}[k] }

// A RoadType is the class of a road. It is zero where none is stored.
type RoadType uint8

// The classes of road.
const (
	Street RoadType = iota + 1
	MajorRoad
	Highway
	OtherRoad
)

// A Feature is a road, building, park or water as it is stored: lengths in centimetres,
// Y pointing south, XML entities undecoded. Fields that are not stored are zero.
type Feature struct {
	Kind     Kind
	Index    int // within its kind
	Name     string
	Points   []orb.Point
	RoadType RoadType
	OneWay   bool
	Height   float64
	Levels   int
	Amenity  string
	Building string
	// NodeIndices are a road's junctions, if ReadOptions asks for them: one for each point, or
	// none if none are stored. Points with the same index are one node; -1 marks a point that no other road has.
	NodeIndices []int
}

// readFeature fills f from a struct that must end by the offset end.
func (r *tagReader) readFeature(f *Feature, end int64) {
	var t tag
	for r.next(&t, end) {
		field := t.name.word
		if t.ignored {
			field = unknownWord
		}
		switch field {
		case nameField:
			f.Name = r.text(&t)
		case pointsField:
			f.Points = r.points(&t, f.Points[:0])
		case nodeIndicesField:
			if r.wantNodes {
				f.NodeIndices = r.integers(&t, f.NodeIndices[:0])
			} else {
				r.seek(t.end)
			}
		case roadTypeField:
			f.RoadType = r.roadType(&t)
		case oneWayField:
			f.OneWay = t.boolean || t.kind.word != boolProperty && r.number(&t) != 0
		case heightField:
			f.Height = r.number(&t)
		case levelsField:
			f.Levels = r.integer(&t)
		case amenityField:
			f.Amenity = r.text(&t)
		case buildingField:
			f.Building = r.text(&t)
		default:
			r.seek(t.end)
		}
		r.closeValue(&t)
	}
	if len(f.NodeIndices) > 0 && len(f.NodeIndices) != len(f.Points) {
		r.field = "NodeIndices"
		r.fail(fmt.Sprintf("there are %d for %d points", len(f.NodeIndices), len(f.Points)))
	}
}

func (r *tagReader) text(t *tag) string {
	switch t.kind.word {
	case strProperty:
		return r.str(t.end)
	case nameProperty:
		if n := r.p.readName(&r.cursor); n.word != none {
			return n.text
		}
	default:
		r.wrongType(t, "a string")
	}
	return ""
}

func (r *tagReader) integer(t *tag) int {
	switch {
	case t.kind.word == intProperty:
		return int(r.i32())
	case t.kind.word == byteProperty && t.size == 1:
		return int(r.u8())
	}
	r.wrongType(t, "a number")
	return 0
}

func (r *tagReader) integers(t *tag, values []int) []int {
	if t.kind.word != arrayProperty || t.inner != intProperty {
		r.wrongType(t, "an array of integers")
		return values
	}
	count := int64(r.i32())
	if count > maxPoints || 4+4*count != t.size {
		r.fail(fmt.Sprintf("%d integers don't fill the array's %d bytes, or are over the limit of %d", count, t.size, maxPoints))
	}
	for ; count > 0 && r.err == nil; count-- {
		values = append(values, int(r.i32()))
	}
	return values
}

func (r *tagReader) number(t *tag) float64 {
	switch t.kind.word {
	case floatProperty:
		return single(r.take(4))
	case doubleProperty:
		return double(r.take(8))
	}
	return float64(r.integer(t))
}

func single(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) }
func double(b []byte) float64 { return math.Float64frombits(le.Uint64(b)) }

func (r *tagReader) roadType(t *tag) RoadType {
	switch {
	case t.kind.word != byteProperty && t.kind.word != enumProperty:
		r.wrongType(t, "an enum")
	case t.size == 1:
		return min(RoadType(r.u8()), OtherRoad-Street) + Street
	default:
		if value := r.p.readName(&r.cursor).word; streetValue <= value && value <= highwayValue {
			return Street + RoadType(value-streetValue)
		}
	}
	return OtherRoad
}

// points reads an array of Vector2D. Their size tells UE4's floats from UE5's doubles.
func (r *tagReader) points(t *tag, points []orb.Point) []orb.Point {
	count, element := r.openStructs(t, 8)
	left := t.end - r.offset()
	const pointsAtOnce = 512
	switch {
	case count == 0:
	case count > maxPoints:
		r.fail(fmt.Sprintf("%d points are over the limit of %d", count, maxPoints))
	case element != vector2D && r.p.ue4 >= ue4InnerArrayTag:
		r.fail("the elements are not Vector2D")
	case left == 8*count:
		for ; count > 0 && r.err == nil; count -= pointsAtOnce {
			for b := r.take(8 * int(min(count, pointsAtOnce))); len(b) >= 8; b = b[8:] {
				points = append(points, orb.Point{single(b), single(b[4:])})
			}
		}
	case left == 16*count && r.p.ue5 > 0:
		for ; count > 0 && r.err == nil; count-- {
			b := r.take(16)
			points = append(points, orb.Point{double(b), double(b[8:])})
		}
	default:
		r.fail(fmt.Sprintf("%d points don't fill the array's %d bytes", count, left))
	}
	return points
}
