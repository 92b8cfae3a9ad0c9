package report

import (
	"context"
	"slices"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/report/picture"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A city is a city of the folder, with the facts that both the page and the table show.
type city struct {
	*campaign.City
	conversion convert.Conversion // zero if it has none
	pack       campaign.Made      // zero if it has none
	warnings   []string
	pictures   picture.Set // zero if it has none
}

func citiesOf(f *campaign.Folder, pending campaign.Pending) []*city {
	notes := map[string][]string{}
	for _, note := range slices.Concat(f.Notes, pending.Notes) {
		if note.City != "" {
			key := pack.CityKey(note.City)
			notes[key] = append(notes[key], note.Text)
		}
	}
	cities := make([]*city, len(f.Cities))
	for i, from := range f.Cities {
		c := &city{City: from}
		if from.Record.Convert != nil {
			c.conversion = from.Record.Convert.Conversion
		}
		if from.Plan.Current != nil {
			c.pack = *from.Plan.Current
		}
		c.warnings = slices.Concat(from.Warnings(), notes[pack.CityKey(from.Name)])
		cities[i] = c
	}
	return cities
}

func (c *city) isConverted() bool { return c.Record.Convert != nil }

func (c *city) isEmpty() bool { return c.isConverted() && c.conversion.Totals == odbl.Counts{} }

// isFailure is true for the states that the page shows as failures, and that the table calls "failed".
func (c *city) isFailure() bool {
	return c.Plan.State == campaign.Failed || c.Plan.State == campaign.OutOfDate
}

// addPictures gives each converted city its pictures, or a warning that says why it has none.
func addPictures(ctx context.Context, f *campaign.Folder, cities []*city, tell func(campaign.Event)) {
	var conversions []convert.Conversion
	var missing []*city
	progress := campaign.Progress{Doing: "drawing the maps", InBytes: true}
	for _, c := range cities {
		if !c.isConverted() {
			continue
		}
		conversions = append(conversions, c.conversion)
		var found bool
		c.pictures, found = picture.Find(f.Dir, c.conversion)
		if !found {
			missing = append(missing, c)
			progress.Total += c.conversion.GeoJSON.Bytes
		}
	}
	// Without the folder's lock, a night may be drawing maps that this command doesn't know of.
	if f.Writes() {
		picture.Prune(f.Dir, conversions)
	}
	size := func(c *city) int64 { return c.conversion.GeoJSON.Bytes }
	pool := parallel.Options[*city, *city]{Jobs: f.Settings.Jobs, Size: size, Finished: func(c *city) {
		progress.Done += size(c)
		if tell != nil {
			tell(progress)
		}
	}}
	// The only error is the end of ctx, which leaves the other cities without a picture.
	_, _ = parallel.Map(ctx, missing, pool, func(ctx context.Context, c *city) (*city, error) {
		var err error
		c.pictures, err = picture.Prepare(ctx, f.Dir, c.Dir, c.conversion)
		if err != nil && ctx.Err() == nil {
			c.warnings = append(c.warnings, "its picture can't be drawn: "+err.Error())
		}
		return c, nil
	})
}
