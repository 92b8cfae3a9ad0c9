package publish

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/publish/linkcheck"
	"github.com/lifeplay-revival/reprise/internal/publish/mega"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// A Candidate is a pack that a link may be for.
type Candidate struct {
	City string
	Name pack.Name
	Path string // "" if it is published and no longer on this disk
	// Newest is set for the one pack of its city that a "ville ; lien" row is for.
	Newest bool
	// Check reads the pack, so it is called only for one that may have a link. It gives the hash even of an unsound pack.
	Check func() (Pack, error)
}

// LinkOptions say where the links of some packs are.
type LinkOptions struct {
	Files   []string // lists of links, or any text with Mega links
	BaseURL string   // a host that serves the packs under their file names
	// SameLinks says that a new pack took the place of an old one, under the old one's link.
	SameLinks bool
	// Misfits remembers which packs a Mega link doesn't fit, since each try reads a whole pack.
	Misfits Misfits
	// Progress, if set, counts the Mega links that were tried.
	Progress func(done, total int)
}

// A Finding is something wrong with a link, a pack or an entry.
type Finding struct {
	Subject string // a city or a file
	Err     error
	// Refused is set if it is certainly wrong. Otherwise it is a warning.
	Refused bool
}

// A linker is one call of AddLinks.
type linker struct {
	LinkOptions
	entries    *Entries
	candidates []Candidate
	now        time.Time
	owners     map[string]owner // by sameAddress
	findings   []Finding
	reported   map[string]bool
}

// An owner is the entry that has a link. Of several, it is the one for which the link is not dead.
type owner struct {
	sha256  string
	address string // as that entry spells it
}

// sameAddress is equal for the forms of one link. An earlier release, or a person, may have written a Mega link in any of its forms.
func sameAddress(address string) string {
	if link, err := mega.Parse(address); err == nil {
		return link.String()
	}
	return address
}

// AddLinks gives the catalog an entry for each sound candidate that has a link. The error is that of a list that can't be read.
func AddLinks(ctx context.Context, c *catalog.Catalog, candidates []Candidate, opts LinkOptions) ([]Finding, error) {
	l := &linker{LinkOptions: opts, entries: EntriesOf(c), candidates: candidates, now: time.Now(), owners: map[string]owner{}, reported: map[string]bool{}}
	for _, e := range c.Entries {
		for _, link := range e.Links {
			if link.Dead == "" || !l.isKnown(link.URL) {
				l.owners[sameAddress(link.URL)] = owner{e.SHA256, link.URL}
			}
		}
	}
	var rows []lists.Link
	var megaLinks []megaLink
	for _, file := range opts.Files {
		list, err := lists.ReadLinks(file)
		if err != nil {
			return nil, err
		}
		rows = append(rows, list.Links...)
		megaLinks = append(megaLinks, l.findMegaLinks(file, list.Lines)...)
	}
	if err := l.addBaseURL(); err != nil {
		return nil, err
	}
	l.addRows(rows)
	if err := l.addMegaLinks(ctx, megaLinks); err != nil {
		return nil, err
	}
	return l.findings, ctx.Err()
}

// ownerOf returns the entry that has a link, and what it knows of the link. Both are nil for a new link.
func (l *linker) ownerOf(address string) (*catalog.Entry, *catalog.Link) {
	o := l.owners[sameAddress(address)]
	e := l.entries.Find(o.sha256)
	if e == nil {
		return nil, nil
	}
	return e, e.Link(o.address)
}

// isKnown reports whether an entry has a link already. The lists keep the links of earlier versions, and those need no warning.
func (l *linker) isKnown(address string) bool {
	e, _ := l.ownerOf(address)
	return e != nil
}

func (l *linker) warn(subject string, err error) { l.report(Finding{Subject: subject, Err: err}) }

func (l *linker) refuse(subject string, err error) {
	l.report(Finding{Subject: subject, Err: err, Refused: true})
}

func (l *linker) report(f Finding) {
	if text := f.Subject + ": " + f.Err.Error(); !l.reported[text] {
		l.reported[text] = true
		l.findings = append(l.findings, f)
	}
}

func (l *linker) addBaseURL() error {
	if l.BaseURL == "" {
		return nil
	}
	if err := linkcheck.CheckBaseURL(l.BaseURL); err != nil {
		return fmt.Errorf("base-url can't be %s: %w", l.BaseURL, err)
	}
	for _, candidate := range l.candidates {
		if candidate.Newest {
			l.addLink(candidate, lists.Link{URL: linkcheck.Below(l.BaseURL, candidate.Name.String())})
		}
	}
	return nil
}

// rowKey returns the city of a row. The zip's name is surer than the city's, which Excel may rewrite.
func rowKey(row lists.Link) string {
	if name, err := pack.ParseName(row.Zip); err == nil {
		return pack.IDKey(name.ID)
	}
	return pack.CityKey(row.City)
}

func (l *linker) addRows(rows []lists.Link) {
	newest := map[string]Candidate{}
	var cities []string
	for _, c := range l.candidates {
		if c.Newest {
			newest[pack.IDKey(c.Name.ID)], newest[pack.CityKey(c.City)] = c, c
			cities = append(cities, c.City)
		}
	}
	isShared := sharedLinks(rows)
	for _, row := range rows {
		switch candidate, hasPack := newest[rowKey(row)]; {
		case isShared[row.URL]:
			l.warn(row.City, hint.New("another city has the same link, "+row.URL+", so reprise can't tell whose it is and uses it for neither", correctTheList))
		case hasPack:
			l.addLink(candidate, row)
		case !l.isKnown(row.URL):
			l.warn(row.City, hint.New("it has a link, and no pack that is ready", names.Suggest(row.City, cities)))
		}
	}
}

const correctTheList = "correct the list of links"

// sharedLinks returns the links that are given for more than one city.
func sharedLinks(rows []lists.Link) map[string]bool {
	isShared, cityOf := map[string]bool{}, map[string]string{}
	for _, row := range rows {
		if city, seen := cityOf[row.URL]; seen && city != rowKey(row) {
			isShared[row.URL] = true
		}
		cityOf[row.URL] = rowKey(row)
	}
	return isShared
}

// addLink adds a link that nothing proves, unless it is known to be for another file.
func (l *linker) addLink(candidate Candidate, row lists.Link) {
	p, err := candidate.Check()
	if err != nil {
		l.refuse(candidate.City, err)
		return
	}
	if err := l.checkRow(p, row); err != nil {
		if !l.isKnown(row.URL) {
			l.warn(p.City, err)
		}
		return
	}
	link := catalog.Link{URL: row.URL, Page: web.IsSharePage(row.URL, p.Bytes)}
	switch e, known := l.ownerOf(row.URL); {
	case e == nil:
		l.give(p, link)
	case e.SHA256 == p.SHA256:
	case l.mayMove(*e, *known, p):
		l.give(p, link)
	case !l.entries.HasLiveLink(p.SHA256):
		l.warn(p.City, hint.Wrap(fmt.Errorf("%s is the link of an earlier file, so it is not used for %s", row.URL, p.Name),
			"upload the new pack and give its link, or pass --same-links if it took the old file's place"))
	}
}

// checkRow fails if a row, or the end of its link, names another pack than p.
func (l *linker) checkRow(p Pack, row lists.Link) error {
	isOther := func(given, own string) bool { return given != "" && !strings.EqualFold(given, own) }
	wasReplaced := l.SameLinks && l.isKnown(row.URL)
	if !wasReplaced && (isOther(row.Zip, p.Name.String()) || isOther(row.SHA256, p.SHA256)) {
		return hint.New("the row of "+row.URL+" has the zip or the sha256 of another pack than "+p.Name.String(), "upload this pack, and give its link")
	}
	if named := packNamedBy(row.URL); named.ID != "" && isOther(named.String(), p.Name.String()) {
		return hint.New(row.URL+" is the link of another pack than "+p.Name.String(), correctTheList)
	}
	return nil
}

// mayMove reports whether a link that one entry has may go to another pack. Within a city that takes
// --same-links. Another city's link was given by mistake, unless something has proved it.
func (l *linker) mayMove(from catalog.Entry, link catalog.Link, to Pack) bool {
	if from.CityKey() == pack.IDKey(to.Name.ID) {
		return l.SameLinks
	}
	return link.Proof == ""
}

// give makes a link a pack's. If another entry had it, the link is dead for that one.
func (l *linker) give(p Pack, link catalog.Link) {
	if e, known := l.ownerOf(link.URL); e != nil && e.SHA256 == p.SHA256 {
		link.URL = known.URL
	} else if e != nil {
		e.SetLink(catalog.Link{URL: known.URL, Page: known.Page, Dead: "it is now the link of " + p.Name.String()}, l.now)
	}
	l.entries.Add(p).SetLink(link, l.now)
	l.owners[sameAddress(link.URL)] = owner{p.SHA256, link.URL}
}

// packNamedBy returns the name of the pack's file that a link ends in, or the zero Name.
func packNamedBy(address string) pack.Name {
	u, err := url.Parse(address)
	if err != nil {
		return pack.Name{}
	}
	name, _ := pack.ParseName(path.Base(u.Path))
	return name
}
