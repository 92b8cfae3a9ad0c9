package picture

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	folder    = "report-previews"
	format    = 1
	cardWidth = 800
)

// ownFile matches the files of this and of earlier versions, and captures their stem.
var ownFile = regexp.MustCompile(`^([0-9a-f]{24}-\d+)(\.png|-close-up\.png|-small\.png|\.json)$`)

// A Set is a city's pictures. Their paths start from the report's folder, and have forward slashes.
type Set struct {
	Card, CloseUp    string
	Small            string // for the players' window
	Width, Height    int    // of the built-up area that they frame, in metres
	BuildingsLeftOut int    // of the card's frame, which is also the close-up's
}

// A record is written after a set's pictures, and so marks it as whole.
type record struct {
	Format           int `json:"format"`
	BuildingsLeftOut int `json:"buildings_left_out"`
	Width            int `json:"width_m"`
	Height           int `json:"height_m"`
}

// stem names all that a city's pictures depend on.
func stem(city convert.Conversion) string {
	return fmt.Sprintf("%.24s-%d", safefile.HashBytes([]byte(city.GeoJSON.SHA256+city.City)), Edition)
}

func setOf(city convert.Conversion) (set Set, recordPath string) {
	path := folder + "/" + stem(city)
	return Set{Card: path + ".png", CloseUp: path + "-close-up.png", Small: path + "-small.png"}, path + ".json"
}

// Find returns the pictures that dir has of a conversion, without reading its GeoJSON.
func Find(dir string, city convert.Conversion) (Set, bool) {
	set, recordPath := setOf(city)
	r, err := jsonfile.Read[record](filepath.Join(dir, recordPath), format)
	for _, path := range []string{set.Card, set.CloseUp, set.Small} {
		if err != nil || !safefile.IsFile(filepath.Join(dir, path)) {
			return Set{}, false
		}
	}
	set.Width, set.Height, set.BuildingsLeftOut = r.Width, r.Height, r.BuildingsLeftOut
	return set, true
}

// Prepare returns the pictures of a conversion, and draws them unless dir has them. It is safe for concurrent use.
func Prepare(ctx context.Context, dir, cityDir string, city convert.Conversion) (Set, error) {
	if set, ok := Find(dir, city); ok {
		return set, nil
	}
	if err := ctx.Err(); err != nil {
		return Set{}, err
	}
	drawn, err := DrawAll(ctx, unchanged(ctx, city.GeoJSON.Path(cityDir), city.GeoJSON.SHA256),
		Options{Width: cardWidth}, CloseUp(city.City, city.Written.Buildings), Small())
	if err != nil {
		return Set{}, err
	}
	if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
		return Set{}, safefile.Explain(err)
	}
	set, recordPath := setOf(city)
	for i, path := range []string{set.Card, set.CloseUp, set.Small} {
		if err := safefile.Write(filepath.Join(dir, path), drawn[i].PNG); err != nil {
			return Set{}, safefile.Explain(err)
		}
	}
	set.Width, set.Height, set.BuildingsLeftOut = drawn[0].Width, drawn[0].Height, drawn[0].BuildingsLeftOut
	return set, safefile.Explain(jsonfile.Write(filepath.Join(dir, recordPath), record{format, set.BuildingsLeftOut, set.Width, set.Height}))
}

// unchanged reads a file only if it still has its hash, under which its pictures will be kept.
func unchanged(ctx context.Context, path, sum string) Source {
	checked := false
	return func(w io.Writer) error {
		if checked {
			return safefile.CopyFile(ctx, w, path)
		}
		checked = true
		hash := sha256.New()
		err := safefile.CopyFile(ctx, io.MultiWriter(w, hash), path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return hint.Wrap(fmt.Errorf("%s is missing", filepath.Base(path)), "convert the city again")
		case err == nil && hex.EncodeToString(hash.Sum(nil)) != sum:
			return hint.Wrap(fmt.Errorf("%s has changed since it was converted", filepath.Base(path)), "run reprise verify")
		}
		return err
	}
}

// Sweep removes the drafts that a killed run left. The caller must keep other runs out of dir.
func Sweep(dir string) { safefile.Sweep(filepath.Join(dir, folder)) }

// Prune removes the pictures of all conversions but those to keep. A file that resists is only wasted space.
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
