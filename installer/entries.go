package installer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

var errWithdrawn = cause.Tag(cause.Withdrawn, errors.New("it was withdrawn"))

// A listed is an entry, with the list that it comes from.
type listed struct {
	catalog.Entry
	list  *list
	fault error // why no game could get the pack
}

// entries holds the entries of all the lists together.
type entries struct {
	base       []string            // the cities that come with the game
	byCity     map[string][]listed // by pack.CityKey, the newest first
	byHash     map[string]listed   // only those without a fault
	lastGames  map[string]string   // the widest GameMax of the entries that have each GameMin
	largestZip int64

	withdrawals     catalog.Withdrawals
	withdrawnHashes map[string]bool
}

// gatherEntries joins the lists. If two have the same pack, the first one's entry is used.
// A withdrawal in any list, or in withdraw, holds against all of them.
func gatherEntries(all []*list, withdraw []string) entries {
	es := entries{byCity: map[string][]listed{}, byHash: map[string]listed{}, lastGames: map[string]string{}, withdrawnHashes: map[string]bool{}}
	for _, l := range all {
		es.base = append(es.base, l.Base...)
		withdraw = append(withdraw, l.Withdraw...)
		// Of two packs that are otherwise equal, the one that was published later comes first.
		for _, e := range slices.Backward(l.Entries) {
			es.add(listed{e, l, e.Check()})
		}
	}
	es.withdrawals = catalog.NewWithdrawals(withdraw)
	for _, ofCity := range es.byCity {
		slices.SortStableFunc(ofCity, func(a, b listed) int { return catalog.Compare(b.Entry, a.Entry) })
	}
	return es
}

func (es *entries) add(e listed) {
	if e.SHA256 != "" && (e.Withdrawn || e.Fault != "") {
		es.withdrawnHashes[e.SHA256] = true
	}
	if pack.CheckID(e.Pack) != nil {
		// Such an id may name the game's own module, or a player's mod. Nothing may be done to that folder.
		e.Pack = ""
	}
	if first, met := es.byHash[e.SHA256]; met && first.Pack == e.Pack {
		return
	} else if !met && e.fault == nil {
		es.byHash[e.SHA256] = e
		es.largestZip = max(es.largestZip, e.Size)
	}
	es.byCity[e.CityKey()] = append(es.byCity[e.CityKey()], e)
	last, met := es.lastGames[e.GameMin]
	if !met || last != "" && (e.GameMax == "" || pack.CompareVersions(e.GameMax, last) > 0) {
		es.lastGames[e.GameMin] = e.GameMax
	}
}

// isWithdrawn also counts a pack that failed its check after it was published.
func (es *entries) isWithdrawn(e catalog.Entry) bool {
	return es.withdrawnHashes[e.SHA256] || es.withdrawals.Has(e)
}

// checkOffered says why this game can't get the entry's pack, or returns nil.
func (v *view) checkOffered(e listed) error {
	switch {
	case v.isWithdrawn(e.Entry):
		return errWithdrawn
	case e.fault != nil:
		return faultyEntry{e.fault}
	}
	return v.checkRange(e.Entry)
}

type faultyEntry struct{ cause error }

func (f faultyEntry) Error() string {
	return fmt.Sprintf("its entry in the list of cities is faulty: %v", f.cause)
}

// choose returns a city's newest entry that this game can get. If there is none, it returns the newest
// that isn't withdrawn, or else the newest of all, and why that one is refused.
func (v *view) choose(ofCity []listed) (listed, error) {
	i := slices.IndexFunc(ofCity, func(e listed) bool { return v.checkOffered(e) == nil })
	if i < 0 {
		i = max(0, slices.IndexFunc(ofCity, func(e listed) bool { return !v.isWithdrawn(e.Entry) }))
	}
	return ofCity[i], v.checkOffered(ofCity[i])
}
