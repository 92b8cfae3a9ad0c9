package uasset

import (
	"fmt"
	"strings"
)

// A word is a name that the decoder acts on. Names are looked up once, in the header,
// so that the millions of tags in a map are told apart by comparing bytes.
type word uint8

const (
	unknownWord word = iota
	none

	arrayProperty
	boolProperty
	byteProperty
	doubleProperty
	enumProperty
	floatProperty
	intProperty
	mapProperty
	nameProperty
	setProperty // or an optional: one inner type
	strProperty
	structProperty
	vector2D

	roadsField
	buildingsField
	parksField
	watersField
	nodesField
	nameField
	pointsField
	nodeIndicesField
	roadTypeField
	oneWayField
	heightField
	levelsField
	amenityField
	buildingField

	streetValue
	majorRoadValue
	highwayValue
)

// Keys are in lower case: Unreal's names ignore case, and keep the first spelling met.
var words = map[string]word{
	"none": none,

	"arrayproperty": arrayProperty, "boolproperty": boolProperty, "byteproperty": byteProperty,
	"doubleproperty": doubleProperty, "enumproperty": enumProperty, "floatproperty": floatProperty,
	"intproperty": intProperty, "mapproperty": mapProperty, "nameproperty": nameProperty,
	"setproperty": setProperty, "optionalproperty": setProperty, "strproperty": strProperty,
	"structproperty": structProperty, "vector2d": vector2D, "vector2f": vector2D,

	"roads": roadsField, "buildings": buildingsField, "parks": parksField, "waters": watersField,
	"roadname": nameField, "buildingname": nameField, "parkname": nameField, "watername": nameField,
	"roadpoints": pointsField, "buildingpoints": pointsField, "parkpoints": pointsField, "waterpoints": pointsField,
	"roadtype": roadTypeField, "bisoneway": oneWayField, "height": heightField, "buildinglevels": levelsField,
	"amenity": amenityField, "building": buildingField, "nodes": nodesField, "nodeindices": nodeIndicesField,

	"street": streetValue, "majorroad": majorRoadValue, "highway": highwayValue,
}

type name struct {
	text string
	word word
}

func newName(text string) name {
	bare := text
	if _, value, ok := strings.Cut(text, "::"); ok {
		bare = value // an enum's value may carry the enum's name
	}
	return name{text, words[strings.ToLower(bare)]}
}

var invalidName = &name{}

// readName reads an FName.
func (p *Package) readName(c *cursor) *name {
	both := le.Uint64(c.take(8))
	if both < uint64(len(p.names)) {
		return &p.names[both]
	}
	index, number := uint32(both), uint32(both>>32)
	if uint64(index) >= uint64(len(p.names)) {
		c.failAt(c.offset()-8, fmt.Errorf("name %d is outside the table of %d names", int32(index), len(p.names)))
		return invalidName
	}
	return &name{text: fmt.Sprintf("%.200s_%d", p.names[index].text, number-1)}
}
