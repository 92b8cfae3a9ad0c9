package export

import (
	"bytes"
	"encoding/xml"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/uasset"
)

// A map keeps only a road's class, so each class gets its commonest value. A road without a class counts as a street.
var highways = [...]string{
	0: "residential", uasset.Street: "residential", uasset.MajorRoad: "secondary", uasset.Highway: "primary", uasset.OtherRoad: "road",
}

// appendTags appends the tags from which the importer makes f again.
func appendTags(dst []byte, f *uasset.Feature) []byte {
	tag := func(key, value string) {
		dst = append(append(append(dst, `<tag k="`...), key...), `" v=`...)
		dst = append(appendValue(dst, value), "/>"...)
	}
	switch f.Kind {
	case uasset.Road:
		tag("highway", highways[f.RoadType])
		if f.OneWay {
			tag("oneway", "yes")
		}
	case uasset.Park:
		tag("leisure", "park")
	case uasset.Water:
		tag("natural", "water")
	case uasset.Building:
		// Shops and gyms are the buildings that the importer leaves without a kind of building.
		switch {
		case f.Building != "" || f.Amenity == "":
			tag("building", f.Building)
			if f.Amenity != "" {
				tag("amenity", f.Amenity)
			}
		case f.Amenity == "fitness_centre" || f.Amenity == "sports_centre":
			tag("leisure", f.Amenity)
		default:
			tag("shop", f.Amenity)
		}
		if f.Levels != 0 {
			tag("building:levels", strconv.Itoa(f.Levels))
		}
		if f.Height != 0 {
			tag("height", strconv.FormatFloat(f.Height/100, 'f', -1, 32))
		}
	}
	if f.Name != "" {
		tag("name", f.Name)
	}
	return dst
}

// appendValue appends stored text as a quoted attribute. The importer decodes no entity, so the
// text is kept as it is wherever that is sound XML of the same meaning.
func appendValue(dst []byte, stored string) []byte {
	quote := `"`
	if strings.Contains(stored, quote) {
		quote = "'"
	}
	special := func(r rune) bool { return r == '&' || r == '<' || r == '"' || r < ' ' || r >= 0xfffd }
	if strings.ContainsFunc(stored, special) && !isAttribute(stored, quote) {
		return append(appendEscaped(append(dst, '"'), normalize.Text(stored)), '"')
	}
	return append(append(append(dst, quote...), stored...), quote...)
}

func isAttribute(stored, quote string) bool {
	if strings.ContainsAny(stored, quote+"\t\r\n") {
		return false
	}
	token, err := xml.NewDecoder(strings.NewReader("<a v=" + quote + stored + quote + ">")).RawToken()
	element, _ := token.(xml.StartElement)
	return err == nil && element.Attr[0].Value == normalize.Text(stored) && !strings.ContainsRune(element.Attr[0].Value, 0xfffd)
}

func appendEscaped(dst []byte, text string) []byte {
	buffer := bytes.NewBuffer(dst)
	_ = xml.EscapeText(buffer, []byte(text)) // Writing to a buffer can't fail.
	return buffer.Bytes()
}
