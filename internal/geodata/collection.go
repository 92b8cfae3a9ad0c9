package geodata

import (
	"bytes"
	"strings"

	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/uasset"
)

const (
	featuresStart = `"features":[`
	// End follows the last feature.
	End = "\n]}\n"

	localCRS = `"lifeplay_crs":{"type":"local","units":"metres","x":"east","y":"north","origin":"not recorded",` +
		`"to_unreal":"in centimetres, X = 100 * x and Y = -100 * y"}`
	// Without this member of the 2008 GeoJSON specification, GDAL and QGIS take the metres for degrees.
	gdalCRS = `"crs":{"type":"name","properties":{"name":"LOCAL_CS[\"LifePlay local\",UNIT[\"metre\",1]]"}}`
)

// Start returns the first line of a city's file, without its line end.
func Start(city string, source odbl.Source) []byte {
	line := appendString([]byte(`{"type":"FeatureCollection","name":`), city)
	line = append(line, ","+localCRS+`,"lifeplay_source":`...)
	separator := "{"
	for _, member := range [][2]string{
		{"city", city}, {"file", source.File}, {"sha256", source.SHA256},
		{"collection", source.Collection}, {"collection_url", source.CollectionURL}, {"date", source.Date},
		{"attribution", odbl.Credit}, {"licence", odbl.Licence}, {"licence_url", odbl.LicenceURI},
	} {
		if member[1] != "" {
			line = appendString(append(line, separator+`"`+member[0]+`":`...), strings.ToValidUTF8(member[1], "\ufffd"))
			separator = ","
		}
	}
	return append(line, "},"+gdalCRS+","+featuresStart...)
}

// Count adds the features in text, which is cut between lines, to counts. It looks only at
// the bytes on their way to the file, so it can disagree with what the map declares.
func Count(text []byte, counts *odbl.Counts) {
	for line := range bytes.Lines(text) {
		if rest, ok := bytes.CutPrefix(line, []byte(featureStart)); ok {
			name, _, _ := bytes.Cut(rest, []byte(`"`))
			if kind, known := kindNamed(string(name)); known {
				*countOf(counts, kind)++
			}
		}
	}
}

func countOf(c *odbl.Counts, kind uasset.Kind) *int {
	return [...]*int{uasset.Road: &c.Roads, uasset.Building: &c.Buildings, uasset.Park: &c.Parks, uasset.Water: &c.Waters}[kind]
}
