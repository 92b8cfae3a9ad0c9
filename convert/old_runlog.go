package convert

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
)

const (
	runName   = "run.json"
	runFormat = 1
)

// A runRecord is run.json.
type runRecord struct {
	Format      int          `json:"format"`
	Converted   int          `json:"converted"`
	Resumed     int          `json:"resumed"`
	Interrupted bool         `json:"interrupted,omitempty"`
	Failures    []runFailure `json:"failures"`
	Notes       []Note       `json:"notes"`
}

type runFailure struct {
	City  string `json:"city"`
	Cause string `json:"cause"`
}

func writeRun(dir string, cities []City, notes []Note, interrupted bool) error {
	r := runRecord{Format: runFormat, Interrupted: interrupted, Failures: []runFailure{}, Notes: append([]Note{}, notes...)}
	for _, c := range cities {
		switch {
		case c.Err != nil:
			r.Failures = append(r.Failures, runFailure{c.Name, c.Err.Error()})
		case c.Resumed:
			r.Resumed++
		default:
			r.Converted++
		}
	}
	return jsonfile.Write(filepath.Join(dir, runName), r)
}

// LastRun returns the failed cities and the notes of the last run into dir, if there was one.
func LastRun(dir string) (failed []City, notes []Note, err error) {
	r, err := jsonfile.Read[runRecord](filepath.Join(dir, runName), runFormat)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for _, f := range r.Failures {
		failed = append(failed, City{Name: f.City, Err: errors.New(f.Cause)})
	}
	if r.Interrupted {
		r.Notes = append(r.Notes, Note{Text: "the last run was interrupted; run it again with --resume"})
	}
	return failed, r.Notes, err
}
