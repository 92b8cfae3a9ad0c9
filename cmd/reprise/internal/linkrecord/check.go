package linkrecord

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/mega"
)

// A Verdict says whether a link brings a player its pack.
type Verdict string

// The verdicts.
const (
	Confirmed   Verdict = "confirmed"
	Unconfirmed Verdict = "unconfirmed"
	Dead        Verdict = "dead" // or it serves another file
)

// What a link can be confirmed by.
const (
	ByKey  = "key"
	ByHash = "hash"
	ByEnds = "size and ends"
	BySize = "size" // and the look of its ends, where the pack was never here
)

// A Check is what is known of one link to one pack.
type Check struct {
	Verdict Verdict   `json:"verdict"`
	By      string    `json:"by,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	Cause   string    `json:"cause,omitempty"`       // why it is dead, or in doubt
	Wrong   bool      `json:"wrong_file,omitempty"`  // it has served another file, so only a whole read clears it
	Ends    string    `json:"ends_sha256,omitempty"` // of the pack, for when that is deleted
}

// String returns the verdict and its day, such as "confirmed by key on 2026-10-02".
func (c Check) String() string {
	text := string(c.Verdict)
	if c.By != "" {
		text += " by " + c.By
	}
	if c.Verdict != Unconfirmed && !c.Time.IsZero() {
		text += " on " + c.Time.Format(time.DateOnly)
	}
	return text
}

// Of returns what is known of a link to the pack with that hash.
func (c *Content) Of(link, sha256 string) Check {
	key := c.Keys[link]
	check, checked := c.Checks[sha256][link]
	switch {
	case key.Fits != "" && key.Fits == sha256:
		return Check{Verdict: Confirmed, By: ByKey, Time: key.Time}
	case key.Fits != "":
		return Check{Verdict: Dead, Time: key.Time, Cause: "its key is that of another file, " + key.Zip}
	case checked:
		return check
	case key.WasTriedOn(sha256):
		return Check{Verdict: Unconfirmed, Cause: "its key fits no pack"}
	}
	if _, err := mega.ParseLink(link); err != nil && !errors.Is(err, mega.ErrNoFileLink) {
		return Check{Verdict: Unconfirmed, Cause: err.Error()}
	}
	return Check{Verdict: Unconfirmed}
}

// Links returns the checked links to a pack that have a verdict, sorted.
func (c *Content) Links(sha256 string, verdict Verdict) []string {
	checks := c.Checks[sha256]
	return slices.DeleteFunc(slices.Sorted(maps.Keys(checks)), func(link string) bool { return checks[link].Verdict != verdict })
}

// Put records what a check of a link has just found.
func (r *Record) Put(link, sha256 string, check Check) {
	check.Time = now()
	r.Change(func(c *Content) {
		if c.Checks == nil {
			c.Checks = map[string]map[string]Check{}
		}
		if c.Checks[sha256] == nil {
			c.Checks[sha256] = map[string]Check{}
		}
		c.Checks[sha256][link] = check
	})
}
