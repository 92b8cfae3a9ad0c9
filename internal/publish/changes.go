package publish

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// A Change is one thing that a publication does.
type Change struct {
	Kind Kind `json:"kind"`
	// Subject is a city, or else what is shared with colleagues and players.
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
}

// A Kind is a kind of Change.
type Kind string

// The kinds of change.
const (
	Adds      Kind = "add"
	Replaces  Kind = "replace"
	Withdraws Kind = "withdraw"
	BringBack Kind = "bring back"
	Updates   Kind = "update" // an entry's links or its range of game versions
	Shares    Kind = "share"  // a key of the settings, or a build of the game
)

// Kinds are all the kinds, in the order in which they are shown.
var Kinds = []Kind{Adds, Replaces, Withdraws, BringBack, Updates, Shares}

func (c Change) String() string {
	if c.Detail == "" {
		return c.Subject
	}
	return c.Subject + " " + c.Detail
}

// Changes says how what players get differs between two catalogs, by kind and then by city.
func Changes(before, after *catalog.Catalog) []Change {
	var changes []Change
	old := before.ByCity()
	for key, entries := range after.ByCity() {
		changes = append(changes, changesOfCity(old[key], entries)...)
	}
	changes = append(changes, withdrawalsWithoutEntry(before, after, changes)...)
	for _, b := range after.Builds {
		if before.VersionOf(b.Fingerprint) != b.Version {
			changes = append(changes, Change{Shares, "the game's build", b.Version})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(slices.Index(Kinds, a.Kind)-slices.Index(Kinds, b.Kind), names.Compare(a.Subject, b.Subject))
	})
	return changes
}

func changesOfCity(before, after []*catalog.Entry) []Change {
	var changes []Change
	oldOffer, newOffer := catalog.Offer(before, ""), catalog.Offer(after, "")
	add := func(kind Kind, e *catalog.Entry, remark string) {
		changes = append(changes, Change{kind, e.City, e.Version + remark})
	}
	for _, e := range after {
		old := new(catalog.Entry)
		if i := slices.IndexFunc(before, func(other *catalog.Entry) bool { return other.SHA256 == e.SHA256 }); i >= 0 {
			old = before[i]
		}
		switch {
		case old.IsOffered() && !e.IsOffered():
			add(Withdraws, e, whyNotOffered(*e))
		case !e.IsOffered():
		case old.SHA256 == "" && e == newOffer && oldOffer != nil:
			changes = append(changes, Change{Replaces, e.City, fmt.Sprintf("%s with %s", oldOffer.Version, e.Version)})
		case old.SHA256 == "":
			add(Adds, e, "")
		case !old.IsOffered() || e == newOffer && oldOffer.SHA256 != e.SHA256:
			add(BringBack, e, "")
		case old.GameMax != e.GameMax:
			add(Updates, e, " (for LifePlay up to "+e.GameMax+")")
		case !slices.Equal(old.URLs(), e.URLs()) || old.Page() != e.Page():
			add(Updates, e, " (its links)")
		}
	}
	return changes
}

func whyNotOffered(e catalog.Entry) string {
	switch {
	case e.Withdrawn:
		return ""
	case e.Fault != "":
		return " (it fails its check)"
	}
	return " (its links are dead)"
}

// withdrawalsWithoutEntry finds the withdrawals that change no entry. They still hold against the game's own list.
func withdrawalsWithoutEntry(before, after *catalog.Catalog, known []Change) []Change {
	var changes []Change
	add := func(kind Kind, list, other []string) {
		for key, versions := range catalog.NewWithdrawals(list) {
			isKnown := slices.ContainsFunc(known, func(c Change) bool { return c.Kind == kind && pack.CityKey(c.Subject) == key })
			isNew := func(version string) bool { return !slices.Contains(catalog.NewWithdrawals(other)[key], version) }
			if !isKnown && slices.ContainsFunc(versions, isNew) {
				i := slices.IndexFunc(list, func(item string) bool { return catalog.NewWithdrawals([]string{item})[key] != nil })
				changes = append(changes, Change{kind, list[i], "(no published pack changes)"})
			}
		}
	}
	add(Withdraws, after.Withdraw, before.Withdraw)
	add(BringBack, before.Withdraw, after.Withdraw)
	return changes
}
