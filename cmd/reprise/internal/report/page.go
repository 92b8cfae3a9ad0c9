package report

import (
	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/odbl"
)

// A Page is everything that a report tells. All of its text is shown as text.
type Page struct {
	Failures []Failure
	// Notes are about the run as a whole.
	Notes  []string
	Cities []City
}

// A Failure is a city that wasn't done. It may also be among the Cities, if it got as far as a GeoJSON.
type Failure struct {
	City  string
	Cause string
	Next  string // what to do about it
}

// A City is one card of the gallery. What is zero is left off it, counts aside.
type City struct {
	Name string
	// State is a word or two, such as "packed". The gallery can show one state alone.
	State string

	Totals  odbl.Counts // as the asset declares them
	Written odbl.Counts // as counted in the GeoJSON
	Extent  orb.Bound   // in metres
	Source  odbl.Source

	GeoJSON, Notice, Pack File
	// PlainBytes and CompressedBytes are the sizes of what a recipe adds to its pack.
	PlainBytes, CompressedBytes int64

	Steps []string
	// Warnings need not tell of counts that differ or of a map without buildings: the report does.
	Warnings []string
}

// A File is an output. The report links to it if it lies under the report's folder.
type File struct {
	Path   string
	Bytes  int64
	SHA256 string
}
