package publish

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
	for _, e := range after {
		old := new(catalog.Entry)
		place := slices.IndexFunc(before, func(other *catalog.Entry) bool { return other.Identity() == e.Identity() })
		isNew := place < 0
		if !isNew {
			old = before[place]
		}
		replaced := replacedBy(e, before, after)
		switch {
		case !e.IsOffered() && old.IsOffered():
			add(Withdraws, e, remarkOnWithdrawal(e, after))
		case !e.IsOffered():
		case isNew && replaced != nil && replaced.Version == e.Version:
			add(Replaces, e, " with a new file")
		case isNew && replaced != nil:
			changes = append(changes, Change{Replaces, e.City, replaced.Version + " with " + e.Version})
		case isNew && catalog.Offer(after, e.GameMin) != e:
			add(Adds, e, " (an earlier version, kept for repairs)")
		case isNew && catalog.Offer(before, "") != nil && e.GameMin != "":
			add(Adds, e, " (for LifePlay "+e.GameMin+")")
		case isNew:
			add(Adds, e, "")
		case !old.IsOffered() || replaced != nil:
			add(BringBack, e, "")
		case old.GameMax != e.GameMax:
			add(Updates, e, " (for LifePlay up to "+e.GameMax+")")
		case !slices.Equal(old.URLs(), e.URLs()) || old.Page() != e.Page():
			add(Updates, e, " (its links)")
		}
	}
	return changes
}

// replacedBy returns the entry that e takes the place of, for at least one version of the game. It returns nil if there is none.
// It asks what each entry's first game version got before and gets now. That is enough, because
// two entries that share any game version also share the later of their two first versions.
func replacedBy(e *catalog.Entry, before, after []*catalog.Entry) *catalog.Entry {
	for _, other := range after {
		old := catalog.Offer(before, other.GameMin)
		if old != nil && old.Identity() != e.Identity() && catalog.Offer(after, other.GameMin) == e {
			return old
		}
	}
	return nil
}

// remarkOnWithdrawal says why an entry is no longer offered, and whether that leaves one game version without the city.
func remarkOnWithdrawal(e *catalog.Entry, after []*catalog.Entry) string {
	var remarks []string
	if e.Fault != "" && !e.Withdrawn {
		remarks = append(remarks, "it fails its check")
	} else if !e.Withdrawn {
		remarks = append(remarks, "its links are dead")
	}
	if catalog.Offer(after, e.GameMin) == nil && catalog.Offer(after, "") != nil {
		remarks = append(remarks, "no other version fits LifePlay "+e.GameMin)
	}
	if len(remarks) == 0 {
		return ""
	}
	return " (" + strings.Join(remarks, ", and ") + ")"
}

// withdrawalsWithoutEntry returns the withdrawals that list has and other lacks, unless their city has a change of that
// kind among known. Such a withdrawal is still shared, since it also hides the city in the game's built-in list.
func withdrawalsWithoutEntry(kind Kind, list, other []string, known []Change) (changes []Change) {
	isKnown := map[string]bool{}
	for _, c := range known {
		if c.Kind == kind {
			isKnown[pack.CityKey(c.Subject)] = true
		}
	}
	subject := "the withdrawal of"
	if kind == BringBack {
		subject = "the end of the withdrawal of"
	}
	others := catalog.NewWithdrawals(other)
	for _, item := range list {
		key, version := catalog.SplitWithdrawal(item)
		if !isKnown[key] && !slices.Contains(others[key], version) {
			changes = append(changes, Change{Shares, subject, item})
		}
	}
	return changes
}
