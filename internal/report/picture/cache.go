package picture

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	folder       = "report-previews"
	recordFormat = 1
	cardWidth    = 800
	// edition is part of each file's name. Raise it whenever the same map would be drawn or measured differently.
	edition = 3
)

// ownFile matches the files of this release and of earlier ones, and captures their stem.
var ownFile = regexp.MustCompile(`^([0-9a-f]{24}-\d+)(\.png|-close-up\.png|-small\.png|\.json)$`)

// A Set is a city's pictures. Their paths start from the output folder, and have forward slashes.
type Set struct {
	Card, CloseUp    string // for the report
	Small            string // for the players' window
	Width, Height    int    // of the built-up area that they frame, in metres
	BuildingsLeftOut int    // how many lie outside the card's frame, which is also the close-up's
}

func (s Set) paths() []string { return []string{s.Card, s.CloseUp, s.Small} }

// A record is the file that holds what was measured while a set was drawn.
type record struct {
	Format           int `json:"format"`
	BuildingsLeftOut int `json:"buildings_left_out"`
	Width            int `json:"width_m"`
	Height           int `json:"height_m"`
}

// stem returns how the names of a city's files start. It changes with anything that the pictures depend on.
func stem(city convert.Conversion) string {
	return fmt.Sprintf("%.24s-%d", safefile.HashBytes([]byte(city.GeoJSON.SHA256+city.City)), edition)
}

func setOf(city convert.Conversion) (set Set, recordPath string) {
	path := folder + "/" + stem(city)
	return Set{Card: path + ".png", CloseUp: path + "-close-up.png", Small: path + "-small.png"}, path + ".json"
}

// Find returns the pictures that dir has of a conversion, without reading its GeoJSON.
func Find(dir string, city convert.Conversion) (Set, bool) {
	set, recordPath := setOf(city)
	r, err := jsonfile.Read[record](filepath.Join(dir, recordPath), recordFormat)
	if err != nil {
		return Set{}, false
	}
	for _, path := range set.paths() {
		if !isWholePNG(filepath.Join(dir, path)) {
			return Set{}, false
		}
	}
	set.Width, set.Height, set.BuildingsLeftOut = r.Width, r.Height, r.BuildingsLeftOut
	return set, true
}

// isWholePNG reports whether a file ends as every PNG does. Pictures are not synced,
// so a power cut can leave one cut short, or with zeros in place of its end.
func isWholePNG(path string) bool {
	const lastChunk = "\x00\x00\x00\x00IEND\xae\x42\x60\x82"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	if _, err := file.Seek(-int64(len(lastChunk)), io.SeekEnd); err != nil {
		return false
	}
	end := make([]byte, len(lastChunk))
	_, err = io.ReadFull(file, end)
	return err == nil && string(end) == lastChunk
}

// Prepare returns the pictures of a conversion, and draws them unless dir has them. It is safe for concurrent use.
func Prepare(ctx context.Context, dir, cityDir string, city convert.Conversion) (Set, error) {
	if set, ok := Find(dir, city); ok {
		return set, nil
	}
	if err := ctx.Err(); err != nil {
		return Set{}, err
	}
	file := geoJSONFile{city.GeoJSON.Path(cityDir), city.GeoJSON.SHA256}
	drawn, err := drawAll(ctx, file.shapes, options{Width: cardWidth}, closeUpOptions(city.City, city.Written.Buildings), smallOptions())
	if err != nil {
		return Set{}, err
	}
	if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
		return Set{}, safefile.Explain(err)
	}
	set, recordPath := setOf(city)
	for i, path := range set.paths() {
		if err := safefile.WriteCache(filepath.Join(dir, path), drawn[i].PNG); err != nil {
			return Set{}, safefile.Explain(err)
		}
	}
	set.Width, set.Height, set.BuildingsLeftOut = drawn[0].Width, drawn[0].Height, drawn[0].BuildingsLeftOut
	data, err := jsonfile.Encode(record{recordFormat, set.BuildingsLeftOut, set.Width, set.Height})
	if err != nil {
		return Set{}, err
	}
	return set, safefile.Explain(safefile.WriteCache(filepath.Join(dir, recordPath), data))
}

// Sweep removes the drafts that a killed run left. The caller must keep other runs out of dir.
func Sweep(dir string) { safefile.Sweep(filepath.Join(dir, folder)) }

// Prune removes the pictures of all conversions but those to keep. Errors are ignored, since a file that stays only wastes space.
func Prune(dir string, keep []convert.Conversion) {
	kept := map[string]bool{}
	for _, city := range keep {
		kept[stem(city)] = true
	}
	entries, _ := os.ReadDir(filepath.Join(dir, folder))
	for _, e := range entries {
		if match := ownFile.FindStringSubmatch(e.Name()); match != nil && !kept[match[1]] {
			_ = os.Remove(filepath.Join(dir, folder, e.Name()))
		}
	}
}
