package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

// A page is a view, with what the template can't work out.
type page struct {
	*state.View
	Date     time.Time
	Failures folded[failureGroup]
	Notes    folded[string]
	// Cards are the cities that have a conversion, and Rows the others.
	Cards, Rows []card
	Uploads     []card
	States      []stateCount

	Indexed, Unindexed        int
	Warned, Roads, Buildings  int
	GeoJSONBytes, UploadBytes int64
}

// A stateCount is one part of the bar of states, which is as long as there are cities.
type stateCount struct {
	State        state.State
	Start, Count int
}

// A folded list shows its first items, so that the cities stay near the top.
type folded[T any] struct{ First, More []T }

func fold[T any](list []T) folded[T] {
	const shown = 5
	if len(list) <= shown+1 {
		return folded[T]{First: list}
	}
	return folded[T]{list[:shown], list[shown:]}
}

func newPage(view *state.View, drawings []drawing) page {
	p := page{View: view, Date: time.Now(), Failures: fold(groupFailures(view)), Notes: fold(view.Notes)}
	for i, city := range view.Cities {
		c := newCard(view, city, drawings[i])
		if hasConversion(city) {
			p.Cards = append(p.Cards, c)
		} else {
			p.Rows = append(p.Rows, c)
		}
		p.Warned += min(len(c.Warnings), 1)
		p.Roads += city.Conversion.Written.Roads
		p.Buildings += city.Conversion.Written.Buildings
		p.GeoJSONBytes += city.Conversion.GeoJSON.Bytes
		if c.Offered() {
			p.Indexed++
		} else {
			p.Unindexed++
		}
		if city.ToUpload() {
			p.Uploads = append(p.Uploads, c)
			p.UploadBytes += city.Pack().Bytes
		}
	}
	start := 0
	for _, s := range []state.State{state.Failed, state.OutOfDate, state.Published, state.Packed, state.Converted, state.NotStarted, state.Withdrawn, state.Base} {
		if n := view.Count(s); n > 0 {
			p.States = append(p.States, stateCount{s, start, n})
			start += n
		}
	}
	return p
}

// PlacesCredit is empty if the page shows nothing from GeoNames.
func (p page) PlacesCredit() string {
	if slices.ContainsFunc(p.Cities, func(c *state.City) bool { return c.Location.Country != "" || c.Location.Warning != "" }) {
		return gallery.PlacesCredit
	}
	return ""
}

// UploadListName is empty if there is no list of packs to upload.
func (p page) UploadListName() string {
	_, name := filepath.Split(p.UploadList)
	return name
}

// UploadListLink is empty if the list lies outside the folder.
func (p page) UploadListLink() string { return link(p.Dir, p.UploadList) }

// Faults counts all that is wrong, such as "2 cities failed, 1 city out of date", or is empty.
func (p page) Faults() string {
	var parts []string
	for _, s := range []state.State{state.Failed, state.OutOfDate} {
		if n := p.Count(s); n > 0 {
			parts = append(parts, fmt.Sprintf("%s %s", cli.Count(n, "city", "cities"), s))
		}
	}
	if n := len(p.Problems); n > 0 && parts == nil {
		parts = append(parts, cli.Count(n, "failure", "failures"))
	} else if n > 0 {
		parts = append(parts, cli.Count(n, "other failure", "other failures"))
	}
	return strings.Join(parts, ", ")
}
