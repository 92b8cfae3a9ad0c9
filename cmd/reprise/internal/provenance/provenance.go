// Package provenance gives each city the collection, date and template that it is converted with:
// its options, and for those that it lacks, what it was converted with before.
package provenance

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A City is the provenance of one.
type City struct {
	Zip, Date string // Zip is empty if it has no source
	Faulty    error  // its list can't be read, so no conversion is current
	Lost      error  // a file is gone, so its conversion stands and no new one can be made

	shared
	list string
}

// shared is what the cities of one call of convert have in common.
type shared struct {
	collection, url, template string
	keep                      bool // the template is unknown, and nothing else differs
}

// Dates reads each list of dates once.
type Dates map[string]dateList

type dateList struct {
	days map[string]string
	err  error
}

// Of returns the day that the list at path gives a zip, or "".
func (d Dates) Of(path, zip string) (string, error) {
	if _, ok := d[path]; !ok && path != "" {
		days, err := lists.Sources(path)
		d[path] = dateList{days, err}
	}
	return d[path].days[names.Fold(zip)], d[path].err
}

// Resolve returns the provenance of a zip with options v. was is what its conversion or its pack states.
func (d Dates) Resolve(zip string, v options.Values, was odbl.Source, recorded convert.City) City {
	p := City{Zip: zip, list: v.Text(options.Sources)}
	if was.Collection == odbl.InheritedCollection && !IsLoose(zip) {
		was.Collection = "" // the default
	}
	either := func(o *options.Option, before string) string {
		if v.Has(o) {
			return v.Text(o)
		}
		return before
	}
	p.collection, p.url = either(options.Collection, was.Collection), either(options.CollectionURL, was.CollectionURL)
	p.Date, p.Faulty = d.Of(p.list, zip)
	if errors.Is(p.Faulty, fs.ErrNotExist) {
		p.list, p.Faulty, p.Lost = "", nil, options.Sources.Lost(p.list)
	}
	if (p.Lost != nil || !v.Has(options.Sources)) && names.Compare(was.File, zip) == 0 {
		p.Date = was.Date
	}

	var noTemplate error
	p.template = v.Text(options.Template)
	if p.template != "" && !safefile.Exists(p.template) {
		p.template, noTemplate = "", options.Template.Lost(p.template)
	} else if !v.Has(options.Template) && hasTemplate(recorded) {
		noTemplate = hint.New("it was converted with an --odbl-template that the folder doesn't remember", "give it again, or --odbl-template= for the built-in wording")
	}
	sameCollection := p.collection == was.Collection || p.collection == recorded.Source.Collection
	p.keep = noTemplate != nil && sameCollection && p.url == was.CollectionURL && p.Date == was.Date
	p.Lost = cmp.Or(p.Lost, noTemplate)
	if p.Faulty != nil {
		p.list, p.keep = "", true
	}
	return p
}

// Lacks returns the options without which the city's credits have no date or no address.
func (p City) Lacks() (lacking []*options.Option) {
	if p.Date == "" && !IsLoose(p.Zip) {
		lacking = append(lacking, options.Sources)
	}
	if p.url == "" && !IsLoose(p.Zip) {
		lacking = append(lacking, options.CollectionURL)
	}
	return lacking
}

// IsLoose reports whether a source is an asset outside any zip.
func IsLoose(source string) bool { return names.Compare(filepath.Ext(source), ".uasset") == 0 }

// hasTemplate reports whether a conversion was made with a template, of which its record has only the hash.
func hasTemplate(c convert.City) bool {
	type record struct {
		Options struct {
			Template string `json:"odbl_template_sha256"`
		}
	}
	r, _ := jsonfile.Read[record](filepath.Join(c.Dir, "conversion.json"), 1) // convert reports one that is damaged
	return c.Source.SHA256 != "" && r.Options.Template != ""
}
