package pack

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/names"
)

// headBytes is how far into a GeoJSON its name is looked for. Ours have it first.
const headBytes = 4 << 10

// memberName returns a member's name in UTF-8. A zip doesn't say in which code page its
// other names are, so none is guessed: the city's GeoJSON is called after the name that
// it holds, and elsewhere each byte that isn't UTF-8 is spelled %XX.
func (p *Archive) memberName(m *zip.File) string {
	if utf8.ValidString(m.Name) {
		return m.Name
	}
	dir, ext := GameFolder+ModulesDir(p.ID)+"/"+DataFolder, path.Ext(m.Name)
	if strings.EqualFold(path.Dir(m.Name)+"/", dir) && strings.EqualFold(ext, ".geojson") {
		if city := geoJSONName(m); city != "" && names.CheckFile(city+ext) == nil {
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

// geoJSONName returns the top-level "name" of a GeoJSON, or "".
func geoJSONName(m *zip.File) string {
	r, err := m.Open()
	if err != nil {
		return ""
	}
	defer r.Close()
	head, _ := io.ReadAll(io.LimitReader(r, headBytes)) // damage is found when the whole member is read
	d := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(head, []byte("\ufeff"))))
	if start, _ := d.Token(); start != json.Delim('{') {
		return ""
	}
	for {
		var value json.RawMessage
		var name string
		if key, err := d.Token(); err != nil || d.Decode(&value) != nil {
			return ""
		} else if key == "name" && utf8.Valid(value) && json.Unmarshal(value, &name) == nil {
			return name
		}
	}
}
