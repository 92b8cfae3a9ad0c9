package pack

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/names"
)

// memberName returns a member's name in UTF-8. A zip doesn't say which code page a name is in
// when it isn't UTF-8, and none is guessed. The GeoJSON takes the city's name that it holds.
// In any other name, each byte that isn't UTF-8 is spelled %XX.
func (p *Archive) memberName(m *zip.File) string {
	if utf8.ValidString(m.Name) {
		return m.Name
	}
	dir, ext := GameFolder+ModulesDir(p.ID)+"/"+DataFolder, path.Ext(m.Name)
	if strings.EqualFold(path.Dir(m.Name)+"/", dir) && strings.EqualFold(ext, ".geojson") {
		if city := geoJSONName(m.Open); city != "" && names.CheckFile(city+ext) == nil {
			return path.Dir(m.Name) + "/" + city + ext
		}
	}
	var name strings.Builder
	for rest := m.Name; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&name, "%%%02X", rest[0])
		} else {
			name.WriteRune(r)
		}
		rest = rest[size:]
	}
	return name.String()
}

// geoJSONName returns the "name" that a GeoJSON has before its features, or "".
// Errors are ignored, because damage is reported when the whole file is read.
func geoJSONName(open func() (io.ReadCloser, error)) string {
	const maxHeadSize, maxNameSize = 64 << 10, 255
	r, err := open()
	if err != nil {
		return ""
	}
	defer r.Close()
	decoder := json.NewDecoder(io.LimitReader(skipBOM(r), maxHeadSize))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return ""
	}
	for {
		key, err := decoder.Token()
		var value json.RawMessage
		if err != nil || key == "features" || decoder.Decode(&value) != nil {
			return ""
		}
		var name string
		isName := key == "name" && utf8.Valid(value) && json.Unmarshal(value, &name) == nil
		if isName && len(name) <= maxNameSize && !strings.ContainsFunc(name, unicode.IsControl) {
			return strings.TrimSpace(name)
		}
	}
}
