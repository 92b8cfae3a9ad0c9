package publish

import (
	"cmp"
	"path"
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

// A Kind is the verb that announces a Change.
type Kind string

// Only the first four change which packs players are offered.
const (
	Adds      Kind = "add"
	Replaces  Kind = "replace"
	Withdraws Kind = "withdraw"
	BringBack Kind = "bring back"
	Updates   Kind = "update" // an entry's links or its range of game versions
	Shares    Kind = "share"  // a key of the settings, a build of the game or a licence text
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
	changes = slices.Concat(changes,
		withdrawalsWithoutEntry(Withdraws, after.Withdraw, before.Withdraw, changes),
		withdrawalsWithoutEntry(BringBack, before.Withdraw, after.Withdraw, changes))
	for _, b := range after.Builds {
		if before.VersionOf(b.Fingerprint) != b.Version {
			changes = append(changes, Change{Shares, "the game's build", b.Version})
		}
	}
	for _, name := range licencePaths(after) {
		if published := before.Files[name]; published != "" && published != after.Files[name] {
			changes = append(changes, Change{Shares, "the licence text", path.Base(name)})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(slices.Index(Kinds, a.Kind)-slices.Index(Kinds, b.Kind), names.Compare(a.Subject, b.Subject))
	})
	return changes
}

func changesOfCity(before, after []*catalog.Entry) []Change {
	var changes []Change
	add := func(kind Kind, e *catalog.Entry, remark string) {
		changes = append(changes, Change{kind, e.City, e.Version + remark})
	}
	oldOffer, newOffer := catalog.Offer(before, ""), catalog.Offer(after, "")
	for _, e := range after {
		old := new(catalog.Entry)
		place := slices.IndexFunc(before, func(other *catalog.Entry) bool { return other.Identity() == e.Identity() })
		isNew := place < 0
		if !isNew {
			old = before[place]
		}
		takesOver := e == newOffer && oldOffer != nil && old != oldOffer
		switch {
		case !e.IsOffered() && old.IsOffered():
			add(Withdraws, e, whyNotOffered(*e))
		case !e.IsOffered():
		case isNew && takesOver:
			changes = append(changes, Change{Replaces, e.City, oldOffer.Version + " with " + e.Version})
		case isNew:
			add(Adds, e, "")
		case !old.IsOffered() || takesOver:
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

// withdrawalsWithoutEntry gives a change of that kind to each withdrawal that list has and other lacks, unless
// its city has one among known. Such a withdrawal still matters, since it also hides the city in the game's built-in list.
func withdrawalsWithoutEntry(kind Kind, list, other []string, known []Change) (changes []Change) {
	isKnown := map[string]bool{}
	for _, c := range known {
		if c.Kind == kind {
			isKnown[pack.CityKey(c.Subject)] = true
		}
	}
	others := catalog.NewWithdrawals(other)
	for _, item := range list {
		key, version := catalog.SplitWithdrawal(item)
		if !isKnown[key] && !slices.Contains(others[key], version) {
			changes = append(changes, Change{kind, item, "(no published pack changes)"})
		}
	}
	return changes
}
