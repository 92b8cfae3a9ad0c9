package installer

import (
	"errors"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

var (
	errWithdrawn   = cause.Tag(cause.Withdrawn, errors.New("it was withdrawn"))
	errFaultyEntry = errors.New("its entry in the list of cities is faulty")
)

// A listedEntry is an entry, with the list that it comes from.
type listedEntry struct {
	catalog.Entry
	list  *list
	fault error // why no game could get the pack
}

// entries holds the entries of all the lists together.
type entries struct {
	base         []string                 // the cities that come with the game
	byCity       map[string][]listedEntry // by pack.CityKey, the newest first
	byHash       map[string]listedEntry   // only those without a fault
	gameMaxByMin map[string]string        // for each GameMin, the latest GameMax that an entry gives with it
	largestZip   int64

	withdrawals     catalog.Withdrawals
	withdrawnHashes map[string]bool
}

// gatherEntries joins the lists. If two have the same pack, the first one's entry is used.
// A withdrawal in any list, or in withdraw, holds against all of them.
func gatherEntries(all []*list, withdraw []string) entries {
	es := entries{byCity: map[string][]listedEntry{}, byHash: map[string]listedEntry{}, gameMaxByMin: map[string]string{}, withdrawnHashes: map[string]bool{}}
	for _, l := range all {
		es.base = append(es.base, l.Base...)
		withdraw = append(withdraw, l.Withdraw...)
		// Of two packs that are otherwise equal, the one that was published later comes first.
		for _, e := range slices.Backward(l.Entries) {
			es.add(listedEntry{e, l, e.Check()})
		}
	}
	es.withdrawals = catalog.NewWithdrawals(withdraw)
	for _, versions := range es.byCity {
		slices.SortStableFunc(versions, func(a, b listedEntry) int { return catalog.Compare(b.Entry, a.Entry) })
	}
	return es
}

func (es *entries) add(e listedEntry) {
	if e.SHA256 != "" && (e.Withdrawn || e.Fault != "") {
		es.withdrawnHashes[e.SHA256] = true
	}
	if pack.CheckID(e.Pack) != nil {
		// Such an id may name the game's own module, or a player's mod. Nothing may be done to that folder.
		e.Pack = ""
	}
	first, seen := es.byHash[e.SHA256]
	if seen && first.Pack == e.Pack {
		return
	}
	if !seen && e.fault == nil {
		es.byHash[e.SHA256] = e
		es.largestZip = max(es.largestZip, e.Size)
	}
	es.byCity[e.CityKey()] = append(es.byCity[e.CityKey()], e)
	if gameMax, seen := es.gameMaxByMin[e.GameMin]; !seen || endsLater(e.GameMax, gameMax) {
		es.gameMaxByMin[e.GameMin] = e.GameMax
	}
}

// endsLater compares the last game versions of two ranges. An empty one stands for no end.
func endsLater(a, b string) bool { return b != "" && (a == "" || pack.CompareVersions(a, b) > 0) }

// isWithdrawn reports whether players must not get the pack. That includes one that failed its check after it was published.
func (es *entries) isWithdrawn(e catalog.Entry) bool {
	return es.withdrawnHashes[e.SHA256] || es.withdrawals.Has(e)
}

// checkOffered says why this game can't get the entry's pack, or returns nil.
func (v *view) checkOffered(e listedEntry) error {
	switch {
	case v.isWithdrawn(e.Entry):
		return errWithdrawn
	case e.fault != nil:
		return errFaultyEntry
	}
	return v.checkRange(e.Entry)
}

// choose returns a city's newest entry that this game can get. If there is none, it returns an entry to show
// and why it is refused: the newest that isn't withdrawn, or else the newest of all.
func (v *view) choose(versions []listedEntry) (listedEntry, error) {
	i := slices.IndexFunc(versions, func(e listedEntry) bool { return v.checkOffered(e) == nil })
	if i < 0 {
		i = max(0, slices.IndexFunc(versions, func(e listedEntry) bool { return !v.isWithdrawn(e.Entry) }))
	}
	return versions[i], v.checkOffered(versions[i])
}
