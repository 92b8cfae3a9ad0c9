package convert

import (
	"fmt"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// DataFolder is the folder, within a city's folder, that holds the two files of a conversion.
const DataFolder = "ODbL"

const noticeName = "ODbL.txt"

// A Conversion says what Convert wrote, and from what. It holds no path, and can be stored as JSON.
type Conversion struct {
	City   string      `json:"city"`
	Source odbl.Source `json:"source"`
	Facts
	Written odbl.Counts `json:"written"` // counted in the GeoJSON
	GeoJSON Output      `json:"geojson"`
	Notice  Output      `json:"notice"` // ODbL.txt
}

// An Output is a file in DataFolder.
type Output struct {
	Name   string `json:"name"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// Path returns where the file is, given the city's folder.
func (o Output) Path(dir string) string { return filepath.Join(dir, DataFolder, o.Name) }

// Facts are what decoding a map tells about it.
type Facts struct {
	Totals odbl.Counts `json:"totaux"` // as the asset's arrays declare them
	Extent Extent      `json:"extent"`
	// Placeholder says why the map seems to be the game's template. It is empty for a real map.
	Placeholder string `json:"placeholder,omitempty"`
	// Warnings counts the repaired shapes and the unknown arrays. FirstWarnings describes a few.
	Warnings      int      `json:"warnings,omitempty"`
	FirstWarnings []string `json:"first_warnings,omitempty"`
}

// An Extent is the box around a map, in metres from its origin.
type Extent struct {
	West  float64 `json:"west"`
	South float64 `json:"south"`
	East  float64 `json:"east"`
	North float64 `json:"north"`
}

// Width returns the distance from west to east.
func (e Extent) Width() float64 { return e.East - e.West }

// Height returns the distance from south to north.
func (e Extent) Height() float64 { return e.North - e.South }

// Cautions returns the lines that tell a person of the placeholder and the warnings.
func (f Facts) Cautions() []string {
	var lines []string
	if f.Placeholder != "" {
		lines = append(lines, "placeholder map: "+f.Placeholder)
	}
	lines = append(lines, f.FirstWarnings...)
	if more := f.Warnings - len(f.FirstWarnings); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more degenerate shapes, %d in all", more, f.Warnings))
	}
	return lines
}

// RenderNotice returns the conversion's ODbL.txt in the given wording.
func (c Conversion) RenderNotice(wording odbl.Template) ([]byte, error) {
	return wording.Render(odbl.Notice{City: c.City, Source: c.Source, Totals: c.Totals, Placeholder: c.Placeholder != ""})
}

func noticeOutput(notice []byte) Output {
	return Output{Name: noticeName, Bytes: int64(len(notice)), SHA256: safefile.HashBytes(notice)}
}
