package convert

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	recordName   = "conversion.json"
	recordFormat = 1
)

// A record is conversion.json.
type record struct {
	Format      int             `json:"format"`
	City        string          `json:"city"`
	Source      recordedSource  `json:"source"`
	Options     outputOptions   `json:"options"`
	Totals      odbl.Counts     `json:"totaux"`
	Written     odbl.Counts     `json:"geojson"`
	Extent      [4]float64      `json:"extent"`
	Placeholder string          `json:"placeholder,omitempty"`
	Files       [2]recordedFile `json:"files"` // the GeoJSON, then ODbL.txt
	Warnings    struct {
		Count int      `json:"count"`
		First []string `json:"first,omitempty"`
	} `json:"warnings"`
}

type recordedSource struct {
	File     string    `json:"file"`
	Path     string    `json:"path"` // from the record's folder
	Bytes    int64     `json:"bytes"`
	Modified time.Time `json:"modified"`
	CRCs     []uint32  `json:"map_crc32,omitempty"`
	SHA256   string    `json:"sha256"`
}

// outputOptions is the options that change a city's output.
type outputOptions struct {
	Collection    string `json:"collection,omitempty"`
	CollectionURL string `json:"collection_url,omitempty"`
	Date          string `json:"date,omitempty"`
	Template      string `json:"odbl_template_sha256,omitempty"`
}

func (s outputOptions) source(file, sha256 string) odbl.Source {
	return odbl.Source{File: file, SHA256: sha256, Collection: s.Collection, CollectionURL: s.CollectionURL, Date: s.Date}
}

type recordedFile struct {
	Name   string `json:"name"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

func (j *job) record() record {
	c, m := j.city, j.source
	r := record{
		Format: recordFormat, City: c.Name, Options: j.outputOptions,
		Source: recordedSource{c.Source.File, safefile.Relative(c.Dir, m.Path), m.Bytes, m.Modified, m.CRCs, c.Source.SHA256},
		Totals: c.Totals, Written: c.Written, Placeholder: c.Placeholder,
		Extent: [4]float64{c.Extent.West, c.Extent.South, c.Extent.East, c.Extent.North},
	}
	for i, f := range []File{c.GeoJSON, c.Notice} {
		r.Files[i] = recordedFile{filepath.Base(f.Path), f.Bytes, f.SHA256}
	}
	r.Warnings.Count, r.Warnings.First = c.Warnings, c.FirstWarnings
	return r
}

func (r record) city(dir string) City {
	c := newCity(r.City, dir)
	c.Input, c.Source = safefile.Resolve(dir, r.Source.Path), r.Options.source(r.Source.File, r.Source.SHA256)
	c.Written = r.Written
	c.Facts = Facts{
		Totals: r.Totals, Placeholder: r.Placeholder, Warnings: r.Warnings.Count, FirstWarnings: r.Warnings.First,
		Extent: Extent{r.Extent[0], r.Extent[1], r.Extent[2], r.Extent[3]},
	}
	for i, f := range []*File{&c.GeoJSON, &c.Notice} {
		f.Bytes, f.SHA256 = r.Files[i].Bytes, r.Files[i].SHA256
	}
	return c
}

func readRecord(dir string) (record, error) {
	r, err := jsonfile.Read[record](filepath.Join(dir, recordName), recordFormat)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return r, outOfDate(dir, recordName+" is missing, so nothing says how the data was made")
	case errors.As(err, new(*json.SyntaxError)):
		return r, outOfDate(dir, recordName+" is damaged")
	case err != nil:
		return r, err
	case names.CheckFile(r.City) != nil || r.Files[0].SHA256 == "" || r.Files[1].SHA256 == "":
		return r, outOfDate(dir, recordName+" lacks its city or its hashes")
	}
	return r, nil
}

// cityFolders returns the MAPDL1- folders of dir by their city's folded name.
func cityFolders(dir string) (map[string]string, error) {
	entries, err := os.ReadDir(dir)
	folders := map[string]string{}
	for _, e := range entries {
		if name, ok := strings.CutPrefix(names.Fold(e.Name()), names.Fold(cityPrefix)); ok {
			folders[name] = filepath.Join(dir, e.Name())
		}
	}
	return folders, err
}

// Load returns the conversions in dir, in name order, as their records tell them; it checks
// no output. One that is unfinished or can't be read has an Err.
func Load(dir string) ([]City, error) {
	folders, err := cityFolders(dir)
	if err != nil {
		return nil, hint.Wrap(err, "give the folder that convert wrote to")
	}
	var cities []City
	for _, folder := range folders {
		city := City{Name: filepath.Base(folder)[len(cityPrefix):], Dir: folder}
		switch done := safefile.Exists(filepath.Join(folder, dataFolder)); {
		case !done && !safefile.Exists(filepath.Join(folder, recordName)):
			continue // only a maintainer's own files
		case !done:
			city.Err = hint.Wrap(fmt.Errorf("%s has no %s folder: %w", folder, dataFolder, ErrNotConverted), "run convert --resume")
		default:
			var r record
			r, city.Err = readRecord(folder)
			if city.Err == nil {
				city = r.city(folder)
			}
		}
		cities = append(cities, city)
	}
	slices.SortFunc(cities, func(a, b City) int { return names.Compare(a.Name, b.Name) })
	return cities, nil
}

// Pick returns the city of that name, matched on its letters and digits. Its Err says if there is none.
func Pick(cities []City, name string) City {
	var known []string
	var match *City
	for _, city := range cities {
		if names.Compare(city.Name, name) == 0 {
			return city
		}
		known = append(known, city.Name)
		if names.Key(city.Name) == names.Key(name) {
			match = &city
		}
	}
	if match != nil {
		return *match
	}
	next := "convert it first"
	if near := names.Suggest(name, known); near != "" {
		next = near + " If not, " + next
	}
	return City{Name: name, Err: hint.Wrap(fmt.Errorf("no conversion of %q is in the work folder", name), next)}
}
