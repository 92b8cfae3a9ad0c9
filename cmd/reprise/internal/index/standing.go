package index

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hosted"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// HostedWithdrawnName is the file, beside the hosted index, that lists the cities withdrawn from it.
const HostedWithdrawnName = "withdrawn.json"

// A Listing is a folder's index, with all that is on record of whether players can get its cities.
type Listing struct {
	// Index also has the entries that were set aside for withdrawn cities.
	*installer.Index
	Hosted string // the address of its live copy, or ""
	// Behind says what players don't get yet, or is "".
	Behind string
	Notes  []string

	record       *linkrecord.Record
	withdrawn    []string
	written      map[string]installer.Entry // those of the file
	hostedByPack map[string]installer.Entry
}

// List reads the index in dir, with no network. If withdraw is not nil, it stands for the cities that the folder withdraws.
// Even with an error, the listing has all that could be read, so that nothing published is taken for unmade.
func List(dir string, withdraw []string) (*Listing, error) {
	path := filepath.Join(dir, installer.IndexName)
	x, indexErr := Read(path)
	x = cmp.Or(x, emptyIndex())
	record, recordErr := linkrecord.Open(path, true)
	record = cmp.Or(record, &linkrecord.Record{})
	record.SetWithdraw(withdraw)
	l := &Listing{record: record, withdrawn: record.WithdrawnCities()}
	if record.Damage != "" {
		l.Notes = append(l.Notes, record.Damage)
	}
	address, hostedErr := hosted.Read(dir)
	l.Hosted = address
	if hostedErr != nil {
		cause, _ := hint.Split(hostedErr)
		l.Hosted, hostedErr = record.Hosted.Address, hint.New(cause, "run publish with --to, which writes it again")
	}
	if l.Hosted == record.Hosted.Address {
		l.hostedByPack = byPack(record.Hosted.Index.All())
	}
	l.Index, l.written = x, byPack(x.Entries)
	addWithdrawn(x, record)
	l.Behind = l.behind()
	return l, cmp.Or(indexErr, recordErr, hostedErr)
}

// offered returns the entries that players get, and what that index is called.
func (l *Listing) offered() (entries map[string]installer.Entry, where string) {
	if l.Hosted != "" {
		return l.hostedByPack, "the hosted index"
	}
	return l.written, "the index"
}

func (l *Listing) behind() string {
	offered, where := l.offered()
	for _, e := range l.Entries {
		has, isOffered := offered[pack.IDKey(e.Pack)]
		switch withdrawn := namesCity(l.withdrawn, e); {
		case withdrawn && isOffered:
			return fmt.Sprintf("%s still has %s, which is withdrawn", where, e.City)
		case !withdrawn && (has.SHA256 != e.SHA256 || !slices.Equal(Links(has), Links(e))):
			return fmt.Sprintf("%s lacks the latest entry of %s", where, e.City)
		}
	}
	return ""
}

// A Link is an address of an entry, and what is known of it.
type Link struct {
	Address string
	linkrecord.Check
}

// Doubt returns the warning for a link that is unconfirmed for a cause.
func (l Link) Doubt() string {
	return fmt.Sprintf("warning: its link is unconfirmed: %s; copy it again from Mega, or upload the pack again", l.Cause)
}

// A Standing is how a city stands with players.
type Standing struct {
	Withdrawn   string // what to know of its withdrawal, or "" if it is not withdrawn
	Links       []Link
	Unreachable string // why players can't get its entry's pack, or ""
	FromOthers  bool   // another folder has published that pack, and this one may not replace it
}

// Of returns a city's entry, which a withdrawn one doesn't have, and its standing.
func (l *Listing) Of(city string, e installer.Entry) (installer.Entry, Standing) {
	var s Standing
	isNamed := func(cities []string) bool {
		return namesCity(cities, installer.Entry{City: city}) || e.Pack != "" && namesCity(cities, e)
	}
	switch offered, where := l.offered(); {
	case isNamed(l.withdrawn) && offered[pack.IDKey(e.Pack)].Pack != "":
		return installer.Entry{}, Standing{Withdrawn: where + " still has it"}
	case isNamed(l.record.Withdraw):
		return installer.Entry{}, Standing{Withdrawn: "to bring it back, give withdraw a list without it, or an empty one"}
	case isNamed(l.withdrawn):
		return installer.Entry{}, Standing{Withdrawn: "another folder has withdrawn it, in the repository's " + HostedWithdrawnName}
	case e.Pack == "":
		return e, s
	}
	for _, link := range Links(e) {
		s.Links = append(s.Links, Link{link, l.record.Of(link, e.SHA256)})
	}
	key := pack.IDKey(e.Pack)
	isAlive := func(link Link) bool { return link.Verdict != linkrecord.Dead }
	isHosted := func(link Link) bool { return isAlive(link) && hasLink(l.hostedByPack[key], link.Address) }
	s.FromOthers = slices.Contains(l.record.Hosted.FromOthers, e.SHA256) && slices.ContainsFunc(s.Links, isAlive)
	switch {
	case len(s.Links) > 0 && !slices.ContainsFunc(s.Links, isAlive):
		s.Unreachable = "its link is dead"
	case l.written[key].Pack == "":
		s.Unreachable = "it is no longer withdrawn, and not back in the index yet"
	case l.Hosted != "" && (l.hostedByPack[key].SHA256 != e.SHA256 || !slices.ContainsFunc(s.Links, isHosted)):
		s.Unreachable = "the hosted index doesn't have it yet"
	}
	return e, s
}

// Confirmed reports whether a link is known to serve the entry's pack, which may then be deleted.
func (s Standing) Confirmed() bool {
	return slices.ContainsFunc(s.Links, func(l Link) bool { return l.Verdict == linkrecord.Confirmed })
}

// Doubts returns a warning for each link that is in doubt.
func (s Standing) Doubts() (warnings []string) {
	for _, l := range s.Links {
		if l.Verdict == linkrecord.Unconfirmed && l.Cause != "" {
			warnings = append(warnings, l.Doubt())
		}
	}
	return warnings
}

// Dead returns the links that are dead.
func (s Standing) Dead() []Link {
	return slices.DeleteFunc(slices.Clone(s.Links), func(l Link) bool { return l.Verdict != linkrecord.Dead })
}

// Fault returns the error for a dead link, given the command that publishes its folder.
func (l Link) Fault(publish string, packIsHere bool) error {
	next := "run " + publish + ", or upload the pack again and correct its link"
	if !packIsHere {
		next = "get the pack back or produce it again, then run " + publish + "; or withdraw the city"
	}
	host := l.Address
	if u, err := url.Parse(l.Address); err == nil {
		host = u.Host
	}
	return hint.Wrapf(fmt.Errorf("its link to %s was found %s: %s", host, l.Check, l.Cause), "%s; if the host was only down, run %s --check", next, publish)
}
