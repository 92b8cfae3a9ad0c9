// Package gallery describes Data/CityMaps, the folder beside the catalog that gives players something
// to choose a city by. It holds a file of facts, which this package parses and encodes, and a small picture of each city.
package gallery

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"maps"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// Folder and FactsFile are paths from the catalog's folder, with forward slashes.
const (
	Folder    = "Data/CityMaps"
	FactsFile = Folder + "/cities.json"
)

// PictureWidth and PictureHeight are the size in pixels that the window's cards are made for.
// At PictureBudget bytes each, the pictures of 278 cities stay under 10 MB.
const (
	PictureWidth  = 400
	PictureHeight = 250
	PictureBudget = 35_000
)

// The limits past which a file is refused.
const (
	MaxFactsSize   = 8 << 20
	MaxPictureSize = 256 << 10
	MaxTermsSize   = 64 << 10

	maxCities      = 10_000
	maxPictureSide = 2048
)

const format = 1

// A City holds the facts of one pack. What is unknown stays zero.
type City struct {
	Place      string   `json:"place,omitempty"`       // the place's own name: "New York City" for NYC
	OtherNames []string `json:"other_names,omitempty"` // only to search by: "München"

	Country      string   `json:"country,omitempty"`       // as players read it: "Poland", not "PL"
	CountryCode  string   `json:"country_code,omitempty"`  // of ISO 3166
	CountryNames []string `json:"country_names,omitempty"` // to search by: "USA"

	Width     int `json:"width_m,omitempty"`  // of the built-up area that the picture frames, west to east, in metres
	Height    int `json:"height_m,omitempty"` // south to north
	Buildings int `json:"buildings,omitempty"`

	// PackSHA256 is the hash of the zip that Terms was read from. Terms is that zip's
	// LICENCE.txt; it is empty if the zip has none.
	PackSHA256 string `json:"pack_sha256,omitempty"`
	Terms      string `json:"terms,omitempty"`

	Picture Picture `json:"picture,omitzero"`
}

// A Picture is a PNG file of Folder.
type Picture struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

// A Gallery holds cities by pack id.
type Gallery map[string]City

type factsFile struct {
	Format int     `json:"format"`
	Cities Gallery `json:"cities"`
}

// Parse reads a FactsFile. Errors leave naming the file to the caller.
func Parse(data []byte) (Gallery, error) {
	file, err := jsonfile.Decode[factsFile](data, format)
	if errors.Is(err, jsonfile.ErrNewer) {
		return nil, err
	}
	if err := cmp.Or(err, file.Cities.check()); err != nil {
		cause, _ := hint.Split(err)
		return nil, hint.New("not a file of city facts: "+cause, "replace it with a fresh copy, or remove it")
	}
	if file.Cities == nil {
		return Gallery{}, nil
	}
	return file.Cities, nil
}

func (g Gallery) check() error {
	if len(g) > maxCities {
		return fmt.Errorf("it is over the limit of %d cities", maxCities)
	}
	for _, id := range slices.Sorted(maps.Keys(g)) {
		if err := g[id].check(id); err != nil {
			return err
		}
	}
	return nil
}

func (c City) check(id string) error {
	if err := c.checkNames(); err != nil {
		return fmt.Errorf("%.100s: %w", id, err)
	}
	switch file := c.Picture.File; {
	case len(c.Terms) > MaxTermsSize:
		return fmt.Errorf("%.100s: %s is over the limit of %d KiB", id, pack.LicenceFile, MaxTermsSize>>10)
	case min(c.Width, c.Height, c.Buildings) < 0:
		return fmt.Errorf("%.100s: a size or a count is negative", id)
	case file != "" && (names.CheckFile(file) != nil || !strings.HasSuffix(file, ".png")):
		return fmt.Errorf("%.100s: the picture %.100q is not the name of a .png file", id, file)
	}
	return pack.CheckID(id)
}

// TermsOf returns the LICENCE.txt of the zip with that hash, or "" if it has none.
// It returns false if the facts are of another zip, whose terms may differ.
func (c City) TermsOf(packSHA256 string) (terms string, known bool) {
	if c.PackSHA256 == "" || !strings.EqualFold(c.PackSHA256, packSHA256) {
		return "", false
	}
	return c.Terms, true
}

// CheckPicture says why data is not a small PNG, or returns nil.
func CheckPicture(data []byte) error {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && (len(data) > MaxPictureSize || max(config.Width, config.Height) > maxPictureSide) {
		return fmt.Errorf("the picture is over the limit of %d KiB, or of %d pixels a side", MaxPictureSize>>10, maxPictureSide)
	}
	return err
}

// Encode returns the FactsFile. It fails rather than give a file that [Parse] would refuse.
func (g Gallery) Encode() ([]byte, error) {
	data, err := jsonfile.Encode(factsFile{format, g})
	if err == nil && len(data) > MaxFactsSize {
		err = hint.Wrap(fmt.Errorf("%s would be over the limit of %d MiB", FactsFile, MaxFactsSize>>20), "shorten the packs' "+pack.LicenceFile)
	}
	return data, cmp.Or(err, g.check())
}
