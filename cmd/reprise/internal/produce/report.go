package produce

import (
	"cmp"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
)

// ReportPage returns the morning report of a view.
func ReportPage(v *state.View) report.Page {
	page := report.Page{Notes: v.Notes}
	fail := func(name string, f state.Failure) {
		page.Failures = append(page.Failures, report.Failure{City: name, Cause: f.Cause, Next: cmp.Or(f.Next, "fix the cause, then run again")})
	}
	file := func(f convert.File) report.File { return report.File{Path: f.Path, Bytes: f.Bytes, SHA256: f.SHA256} }
	for _, p := range v.Problems {
		fail(p.Subject, p.Failure)
	}
	for _, c := range v.Cities {
		if c.Failure.Cause != "" {
			fail(c.Name, c.Failure)
		}
		from, made := c.Conversion, c.Pack()
		if from.GeoJSON.SHA256 == "" {
			continue
		}
		card := report.City{
			Name: c.Name, State: string(c.State), Totals: from.Totals, Written: from.Written, Extent: from.Extent, Source: from.Source,
			GeoJSON: file(from.GeoJSON), Notice: file(from.Notice), PlainBytes: made.Posed.Plain, CompressedBytes: made.Posed.Compressed,
			Pack: report.File{Path: made.Path, Bytes: made.Bytes, SHA256: made.SHA256}, Warnings: c.Warnings,
		}
		if r := c.Recipe(); r != nil {
			card.Steps = r.Steps()
		}
		page.Cities = append(page.Cities, card)
	}
	return page
}
