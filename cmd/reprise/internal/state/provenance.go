package state

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A provenance is what a city is converted with: its options, and for those that it lacks, what it was converted with before.
type provenance struct {
	shared
	list, date string
	faulty     error // its list can't be read, so no conversion is current
	lost       error // a file is gone, so its conversion stands and no new one can be made
}

// shared is what the cities of one call of convert have in common.
type shared struct {
	collection, url, template string
	keep                      bool // the template is unknown, and nothing else differs
}

// dateLists reads each list of dates once.
type dateLists map[string]dateList

type dateList struct {
	days map[string]string
	err  error
}

func (d dateLists) of(path, zip string) (string, error) {
	if _, ok := d[path]; !ok && path != "" {
		days, err := lists.Sources(path)
		d[path] = dateList{days, err}
	}
	return d[path].days[winname.Fold(zip)], d[path].err
}

func (r *reader) provenanceOf(ctx context.Context, c *City, recorded convert.City) (p provenance) {
	was := recorded.Source
	if packs := r.own.Of(c.Name); was.SHA256 == "" && len(packs) > 0 {
		stated, _ := mount.ReadStatement(ctx, packs[0].Path) // a damaged pack is reported as such
		was = stated.Source
	}
	if was.Collection == odbl.InheritedCollection && !isLoose(c.Zip) {
		was.Collection = "" // the default
	}
	either := func(o *options.Option, before string) string {
		if c.Options.Has(o) {
			return c.Options.Text(o)
		}
		return before
	}
	p.collection, p.url = either(options.Collection, was.Collection), either(options.CollectionURL, was.CollectionURL)
	p.list, p.template = c.Options.Text(options.Sources), c.Options.Text(options.Template)
	p.date, p.faulty = r.dates.of(p.list, c.Zip)
	if errors.Is(p.faulty, fs.ErrNotExist) {
		p.list, p.faulty, p.lost = "", nil, lostFile(options.Sources, p.list)
	}
	if (p.lost != nil || !c.Options.Has(options.Sources)) && winname.Compare(was.File, c.Zip) == 0 {
		p.date = was.Date
	}
	var noTemplate error
	if p.template != "" && !safefile.Exists(p.template) {
		p.template, noTemplate = "", lostFile(options.Template, p.template)
	} else if !c.Options.Has(options.Template) && hasTemplate(recorded) {
		noTemplate = hint.New("it was converted with an --odbl-template that the folder doesn't remember", "give it again, or --odbl-template= for the built-in wording")
	}
	sameCollection := p.collection == was.Collection || p.collection == recorded.Source.Collection
	p.keep = noTemplate != nil && sameCollection && p.url == was.CollectionURL && p.date == was.Date
	p.lost = cmp.Or(p.lost, noTemplate)
	if errors.Is(p.lost, fs.ErrNotExist) {
		r.note("not compared: " + p.lost.Error())
	}
	return p
}

func isLoose(source string) bool { return winname.Compare(filepath.Ext(source), ".uasset") == 0 }

func lostFile(o *options.Option, path string) error {
	return hint.Wrapf(fmt.Errorf("%s, the --%s of an earlier run: %w", path, o.Name, fs.ErrNotExist), "put it back, give another, or clear it with --%s=", o.Name)
}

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

// ByProvenance calls do with the cities that one call of convert can serve, and with its options. Most folders need one call.
func (s *Store) ByProvenance(cities []*City, do func([]*City, convert.Options) error) error {
	for len(cities) > 0 {
		// A city without a source fails with any options.
		p := cities[max(slices.IndexFunc(cities, func(c *City) bool { return c.Zip != "" }), 0)].provenance
		differs := func(c *City) bool { return c.Zip != "" && c.provenance.shared != p.shared }
		group := slices.DeleteFunc(slices.Clone(cities), differs)
		cities = slices.DeleteFunc(slices.Clone(cities), func(c *City) bool { return !differs(c) })
		opts := convert.Options{
			Dir: s.Work, Hash: s.Hashes.Hash, KeepOptions: p.keep, Collection: p.collection, CollectionURL: p.url, TemplateFile: p.template,
		}
		err := withDates(group, p.list, func(list string) error {
			opts.SourcesFile = list
			return do(group, opts)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// withDates calls do with one list that has the dates of all cities: list itself, or else one written for the purpose.
func withDates(cities []*City, list string, do func(list string) error) error {
	if !slices.ContainsFunc(cities, func(c *City) bool {
		return c.Zip != "" && (c.provenance.list != list || list == "" && c.provenance.date != "")
	}) {
		return do(list)
	}
	rows := [][]string{{"zip", "date"}}
	for _, c := range cities {
		if c.provenance.date != "" {
			rows = append(rows, []string{c.Zip, c.provenance.date})
		}
	}
	if len(rows) == 1 {
		return do("")
	}
	f, err := os.CreateTemp("", "reprise-dates-*.csv")
	if err != nil {
		return safefile.Explain(err)
	}
	defer os.Remove(f.Name())
	w := csv.NewWriter(f)
	w.Comma = ';'
	if err := errors.Join(w.WriteAll(rows), f.Close()); err != nil {
		return safefile.Explain(err)
	}
	return do(f.Name())
}
