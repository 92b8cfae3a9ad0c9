package produce

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
	"github.com/lifeplay-revival/reprise/recipe"
)

// ReportPage gathers the morning report of dir, the output of convert or of produce, from what they stored there.
func ReportPage(dir string) (report.Page, error) {
	night, err := readRecord(dir)
	if err != nil {
		return report.Page{}, err
	}
	work := WorkDir(dir)
	cities, err := convert.Load(work)
	if err != nil {
		return report.Page{}, err
	}
	failed, notes, err := convert.LastRun(work)
	if err != nil {
		return report.Page{}, err
	}
	if len(cities)+len(failed)+len(night.Cities) == 0 {
		return report.Page{}, hint.Wrap(fmt.Errorf("%s holds no conversion", dir), "give the folder that convert or produce wrote to")
	}
	g := gathering{dir: dir, rows: map[string]row{}, notes: map[string][]string{}}
	g.page.Notes = night.Notes
	for _, r := range night.Cities {
		if g.rows[winname.Fold(r.City)] = r; r.State == stateFailed {
			g.fail(r.City, r.Cause)
		}
	}
	for _, note := range notes {
		if note.City == "" {
			g.page.Notes = append(g.page.Notes, note.Text)
		}
		g.notes[winname.Fold(note.City)] = append(g.notes[winname.Fold(note.City)], note.Text)
	}
	for _, city := range slices.Concat(failed, cities) {
		if city.Err != nil {
			g.fail(city.Name, city.Err.Error())
		} else {
			g.page.Cities = append(g.page.Cities, g.card(city))
		}
	}
	slices.SortStableFunc(g.page.Failures, func(a, b report.Failure) int { return winname.Compare(a.City, b.City) })
	return g.page, nil
}

type gathering struct {
	dir   string
	rows  map[string]row      // by folded city
	notes map[string][]string // likewise
	page  report.Page
}

// fail adds a city's first failure. Errors end with their next step, after a semicolon.
func (g *gathering) fail(city, message string) {
	if slices.ContainsFunc(g.page.Failures, func(f report.Failure) bool { return winname.Compare(f.City, city) == 0 }) {
		return
	}
	f := report.Failure{City: city, Cause: message, Next: "mend the cause, then run again: what is done is not repeated"}
	if at := strings.LastIndex(message, "; "); at >= 0 && !strings.Contains(message, "\n") {
		f.Cause, f.Next = message[:at], message[at+len("; "):]
	}
	g.page.Failures = append(g.page.Failures, f)
}

func (g *gathering) card(c convert.City) report.City {
	r := g.rows[winname.Fold(c.Name)]
	file := func(f convert.File) report.File { return report.File{Path: f.Path, Bytes: f.Bytes, SHA256: f.SHA256} }
	card := report.City{
		Name: c.Name, State: cmp.Or(r.State, stateConverted), Totals: c.Totals, Written: c.Written, Extent: c.Extent, Source: c.Source,
		GeoJSON: file(c.GeoJSON), Notice: file(c.Notice), PlainBytes: r.PlainBytes, CompressedBytes: r.CompressedBytes,
		Warnings: append(c.Cautions(), g.notes[winname.Fold(c.Name)]...),
	}
	if r.Pack != "" {
		card.Pack = report.File{Path: filepath.Join(g.dir, packsFolder, r.Pack), Bytes: r.PackBytes, SHA256: r.PackSHA256}
	}
	if r.State == stateConverted {
		card.Warnings = append(card.Warnings, r.Cause)
	}
	path := recipe.PathFor(c.Dir, recipe.DefaultVersion)
	if r.Recipe != "" {
		path = safefile.Resolve(g.dir, r.Recipe)
	}
	if loaded, err := recipe.Load(path); err == nil {
		card.Steps = loaded.Steps()
	} else if safefile.Exists(path) {
		card.Warnings = append(card.Warnings, err.Error())
	}
	return card
}
