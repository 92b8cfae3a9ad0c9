package report

import (
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/pictures"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A card is a city as the template shows it.
type card struct {
	*state.City
	View     *state.View
	Pictures pictures.Set
	Warnings []string // the city's, and those that the report adds
}

func newCard(view *state.View, city *state.City, d drawing) card {
	c := card{city, view, d.Set, slices.Clip(city.Warnings)}
	totals := city.Conversion.Totals
	if city.Conversion.Written != totals {
		c.Warnings = append(c.Warnings, "the GeoJSON's counts differ from the map's totals")
	}
	if totals.Buildings == 0 && totals != (odbl.Counts{}) {
		c.Warnings = append(c.Warnings, "no buildings")
	}
	if d.err != nil {
		c.Warnings = append(c.Warnings, "no preview: "+d.err.Error())
	}
	return c
}

// Keywords are what the filter matches besides the card's own text.
func (c card) Keywords() string {
	return strings.Join([]string{names.Key(c.Name), c.PackName, c.Entry.Zip, names.Plain(c.Zip)}, " ")
}

type kindCount struct {
	Kind           string
	Written, Total int
}

// Counts compares what the GeoJSON holds with what the map declares.
func (c card) Counts() []kindCount {
	written, totals := c.Conversion.Written, c.Conversion.Totals
	return []kindCount{
		{"Roads", written.Roads, totals.Roads},
		{"Buildings", written.Buildings, totals.Buildings},
		{"Parks", written.Parks, totals.Parks},
		{"Waters", written.Waters, totals.Waters},
	}
}

func (c card) sides() (width, height float64) {
	extent := c.Conversion.Extent
	return extent.Width(), extent.Height()
}

// Area is in square metres.
func (c card) Area() int64 {
	width, height := c.sides()
	return int64(width * height)
}

// Extent is empty for a map without points.
func (c card) Extent() string {
	switch width, height := c.sides(); {
	case width+height == 0:
		return ""
	case max(width, height) < 1000:
		return fmt.Sprintf("%.0f × %.0f m", width, height)
	default:
		return fmt.Sprintf("%.1f × %.1f km", width/1000, height/1000)
	}
}

// Ratio is the zipped size of what the recipe adds, as a percentage of its plain size.
func (c card) Ratio() float64 {
	posed := c.Pack().Posed
	return 100 * float64(posed.Compressed) / float64(max(posed.Plain, 1))
}

// Position is as much of the map's origin as is known.
func (c card) Position() string {
	switch l := c.Location; {
	case l.HasLon():
		position := degrees(l.Lat, l.LatErrorM, "N", "S") + ", " + degrees(l.Lon, l.LonErrorM, "E", "W")
		if !l.Exact() {
			position += " (rough)"
		}
		return position
	case l.HasLat():
		return degrees(l.Lat, l.LatErrorM, "N", "S") + ", longitude unknown"
	}
	return ""
}

// degrees gives about as many decimals as the error allows, and at most five, which is a metre.
func degrees(angle, errorMetres float64, positive, negative string) string {
	const metresPerDegree = 111_000
	decimals := max(int(math.Round(math.Log10(metresPerDegree/max(errorMetres, 1)))), 0)
	if angle < 0 {
		positive = negative
	}
	return fmt.Sprintf("%.*f°\u00a0%s", decimals, math.Abs(angle), positive)
}

// MapLink is empty until the longitude is known.
func (c card) MapLink() string {
	if !c.Location.HasLon() {
		return ""
	}
	return fmt.Sprintf("https://www.openstreetmap.org/?mlat=%.6f&mlon=%.6f#map=13/%.6[1]f/%.6[2]f", c.Location.Lat, c.Location.Lon)
}

// Offered reports whether the index offers players a pack of the city, which it may do in any state.
func (c card) Offered() bool {
	return c.InIndex || c.Entry.Zip != "" && c.Entry.Check() == nil && c.Standing.Unreachable == ""
}

// MapFault is what to know of the map before its pack is uploaded, or "".
func (c card) MapFault() string {
	switch {
	case hasConversion(c.City) && c.Conversion.Totals == odbl.Counts{}:
		return "empty map"
	case c.Conversion.Placeholder != "":
		return "placeholder map"
	}
	return ""
}

// Cooked says which Unreal cooked the city's pack and whether its map was found, or is empty if that is not known.
func (c card) Cooked() string {
	if c.Newest == nil || len(c.Newest.Cooked.Containers) == 0 {
		return ""
	}
	verdict := c.Newest.Cooked
	found := "map not found"
	if verdict.MapFound {
		found = "map found"
	} else if !verdict.Read {
		found = "not read"
	}
	if verdict.Engine == "" {
		return found
	}
	return "Unreal " + verdict.Engine + ", " + found
}

// IndexHas says what the index has for the city.
func (c card) IndexHas() string {
	switch {
	case c.InIndex:
		return "has this pack"
	case c.Entry.Zip == "":
		return "no entry"
	case c.Entry.Zip != c.PackName:
		return "has " + c.Entry.Zip
	case c.Entry.Check() != nil:
		return "has an entry that players can't use"
	case c.Standing.Unreachable != "":
		return "players can't get it"
	}
	return "has another file of this name"
}

// hostOf returns the host of a link, or "" if that is no web address.
func hostOf(link string) string {
	if u, err := url.Parse(link); err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		return u.Hostname()
	}
	return ""
}

type fileRow struct {
	convert.File
	Name, Link string
}

// Files are the city's outputs.
func (c card) Files() (rows []fileRow) {
	made := c.Pack()
	for _, f := range []convert.File{c.Conversion.GeoJSON, c.Conversion.Notice, {Path: made.Path, Bytes: made.Bytes, SHA256: made.SHA256}} {
		if f.Path != "" {
			rows = append(rows, fileRow{f, filepath.Base(f.Path), link(c.View.Dir, f.Path)})
		}
	}
	return rows
}

// Log is the address of the engine's log that the city's failure names, or "".
func (c card) Log() string { return logLink(c.View, c.City) }

func logLink(view *state.View, c *state.City) string {
	for _, name := range []string{"classique.log", "cuire.log"} {
		path := filepath.Join(c.Conversion.Dir, "engine", name)
		if strings.Contains(c.Failure.Cause+c.Failure.Next, name) && safefile.IsFile(path) {
			return link(view.Dir, path)
		}
	}
	return ""
}

// link returns the address of path from dir, or "" if it wouldn't follow dir to another place.
func link(dir, path string) string {
	relative := safefile.Relative(dir, path)
	if !filepath.IsLocal(relative) {
		return ""
	}
	address := "."
	for element := range strings.SplitSeq(relative, "/") {
		address += "/" + url.PathEscape(element)
	}
	return address
}
