package provenance

import (
	"encoding/csv"
	"errors"
	"os"
	"slices"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Group calls do with the places of the cities that one call of convert can serve, and with opts
// completed for them. Most folders need one call.
func Group(cities []City, opts convert.Options, do func(places []int, opts convert.Options) error) error {
	var order []shared
	groups := map[shared][]int{}
	// A city without a source fails with any options, so it joins the first that has one.
	first := max(slices.IndexFunc(cities, func(c City) bool { return c.Zip != "" }), 0)
	for i, c := range cities {
		if c.Zip == "" {
			c = cities[first]
		}
		if groups[c.shared] == nil {
			order = append(order, c.shared)
		}
		groups[c.shared] = append(groups[c.shared], i)
	}
	for _, s := range order {
		opts.KeepOptions, opts.Collection, opts.CollectionURL, opts.TemplateFile = s.keep, s.collection, s.url, s.template
		var group []City
		for _, i := range groups[s] {
			if cities[i].Zip != "" {
				group = append(group, cities[i])
			}
		}
		err := withDates(group, func(list string) error {
			opts.SourcesFile = list
			return do(groups[s], opts)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// withDates calls do with one list that has the dates of all cities: their own if they share it, or else one written for the purpose.
func withDates(cities []City, do func(list string) error) error {
	if len(cities) > 0 && !slices.ContainsFunc(cities, func(c City) bool { return c.list == "" || c.list != cities[0].list }) {
		return do(cities[0].list)
	}
	rows := [][]string{{"zip", "date"}}
	for _, c := range cities {
		if c.Date != "" {
			rows = append(rows, []string{c.Zip, c.Date})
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
