package records

import "github.com/lifeplay-revival/reprise/internal/cli/hint"

// A Failure is an error as it is stored and shown.
type Failure struct {
	Cause string `json:"cause"`
	Next  string `json:"next,omitempty"`
}

// NewFailure splits err into its cause and its next step.
func NewFailure(err error) Failure {
	cause, next := hint.Split(err)
	return Failure{cause, next}
}

// Err returns the failure as an error again.
func (f Failure) Err() error { return hint.New(f.Cause, f.Next) }

// A Problem is a failure of something that is not a city of the folder.
type Problem struct {
	Subject string `json:"subject"`
	Failure
}

// A Stage is where a city failed.
type Stage string

// The stages of a city.
const (
	Converting Stage = "convert"
	Packing    Stage = "pack"
	Indexing   Stage = "index"
)
