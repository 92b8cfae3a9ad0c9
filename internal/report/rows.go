package table

import (
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// rows returns the cities that have a conversion, a pack or a failure.
func rows(v *state.View) (rows []records.Row) {
	for _, c := range v.Cities {
		from, made := c.Conversion, c.Pack()
		r := records.Row{
			City: c.Name, State: string(state.Converted), Status: string(c.State), Finished: c.Finished, Seconds: c.Seconds, Warnings: c.Warnings,
			Totals: from.Totals, GeoJSONBytes: from.GeoJSON.Bytes, GeoJSONSHA256: from.GeoJSON.SHA256, Source: from.Source,
			PackBytes: made.Bytes, PackSHA256: made.SHA256, Files: made.Files, PlainBytes: made.Posed.Plain, CompressedBytes: made.Posed.Compressed,
		}
		switch {
		case c.Failure.Cause != "":
			r.State, r.Cause = string(state.Failed), c.Failure.Err().Error()
		case c.Newest != nil && c.Newest.Done:
			r.State = string(state.Packed)
		case from.Err != nil && made.Path == "":
			continue
		case c.Target.Choice.Skip != "" && c.State != state.Withdrawn:
			r.Cause = "not packed: " + c.Target.Choice.Skip
		default:
			r.Cause = c.Reasons()
		}
		if made.Path != "" {
			r.Pack = filepath.Base(made.Path)
		}
		if saved := c.Recipe(); saved != nil {
			r.Recipe = safefile.Relative(v.Dir, saved.Path())
		}
		if c.InIndex {
			r.Published, r.Link = true, c.Link()
		}
		rows = append(rows, r)
	}
	return rows
}
