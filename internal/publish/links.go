package publish

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/publish/linkcheck"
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
	// Misfits, if set, remembers which packs a Mega link doesn't fit, since each try reads a whole pack.
	Misfits Misfits
	// Progress, if set, counts the Mega links that were tried.
	Progress func(done, total int)
}

// A Finding is something wrong with a link or its pack.
type Finding struct {
	Subject string // a city or a file
	Err     error
	// Refused is set if it is certainly wrong. Otherwise it is a warning.
	Refused bool
}

// A linker is one call of AddLinks.
type linker struct {
	LinkOptions
	catalog    *catalog.Catalog
	candidates []Candidate
	now        time.Time
	// owners holds the hash of the pack that each link of the catalog was given for, the live ones last.
	owners   map[string]string
	findings []Finding
}

// AddLinks gives the catalog an entry for each sound candidate that has a link. The error is that of a list that can't be read.
func AddLinks(ctx context.Context, c *catalog.Catalog, candidates []Candidate, opts LinkOptions) ([]Finding, error) {
	l := &linker{LinkOptions: opts, catalog: c, candidates: candidates, now: time.Now(), owners: map[string]string{}}
	for _, e := range c.Entries {
		for _, link := range e.Links {
			if link.Dead == "" || l.owners[link.URL] == "" {
				l.owners[link.URL] = e.SHA256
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
		rows, megaLinks = append(rows, list.Links...), append(megaLinks, l.findMegaLinks(file, list.Lines)...)
	}
	if opts.BaseURL != "" {
		if err := linkcheck.CheckBaseURL(opts.BaseURL); err != nil {
			return nil, fmt.Errorf("base-url can't be %s: %w", opts.BaseURL, err)
		}
		for _, candidate := range candidates {
			if candidate.Newest {
				l.addLink(candidate, linkcheck.Below(opts.BaseURL, candidate.Name.String()))
			}
		}
	}
	l.addRows(rows)
	if err := l.addMegaLinks(ctx, megaLinks); err != nil {
		return nil, err
	}
	return l.findings, ctx.Err()
}

func (l *linker) report(subject string, err error, refused bool) {
	if !slices.ContainsFunc(l.findings, func(f Finding) bool { return f.Subject == subject && f.Err.Error() == err.Error() }) {
		l.findings = append(l.findings, Finding{subject, err, refused})
	}
}

// rowKey returns the city of a row. The zip's name is surer than the city's, which Excel may rewrite.
func rowKey(row lists.Link) string {
	if name, err := pack.ParseName(row.Zip); err == nil {
		return pack.IDKey(name.ID)
	}
	return pack.CityKey(row.City)
}

func (l *linker) addRows(rows []lists.Link) {
	newest, cities := map[string]Candidate{}, map[string]string{}
	var known []string
	for _, c := range l.candidates {
		if c.Newest {
			newest[pack.IDKey(c.Name.ID)], newest[pack.CityKey(c.City)], known = c, c, append(known, c.City)
		}
	}
	shared := map[string]bool{}
	for _, row := range rows {
		shared[row.URL] = shared[row.URL] || cities[row.URL] != "" && cities[row.URL] != rowKey(row)
		cities[row.URL] = rowKey(row)
	}
	for _, row := range rows {
		candidate, hasPack := newest[rowKey(row)]
		switch {
		case shared[row.URL]:
			l.report(row.City, hint.New("another city has the same link, "+row.URL+", so reprise can't tell whose it is and uses it for neither", "correct the list of links"), false)
		case hasPack:
			l.addRow(candidate, row)
		case l.owners[row.URL] == "":
			l.report(row.City, hint.New("it has a link, and no pack that is ready", names.Suggest(row.City, known)), false)
		}
	}
}

func (l *linker) addRow(candidate Candidate, row lists.Link) {
	p, err := candidate.Check()
	isThisPack := (row.Zip == "" || strings.EqualFold(row.Zip, candidate.Name.String())) && (row.SHA256 == "" || row.SHA256 == p.SHA256)
	switch {
	case err != nil || isThisPack || l.SameLinks && l.owners[row.URL] != "":
		l.addLink(candidate, row.URL)
	case l.owners[row.URL] == "":
		l.report(candidate.City, hint.New("the row of "+row.URL+" has the zip or the sha256 of another pack than "+candidate.Name.String(), "upload this pack, and give its link"), false)
	}
}

// addLink adds a link that nothing proves, unless it is known to be for another file.
func (l *linker) addLink(candidate Candidate, address string) {
	p, err := candidate.Check()
	if err != nil {
		l.report(candidate.City, err, true)
		return
	}
	if named := packNamedBy(address); named.ID != "" && !strings.EqualFold(named.String(), p.Name.String()) {
		if l.owners[address] == "" {
			l.report(p.City, hint.New(address+" is the link of another pack than "+p.Name.String(), "correct the list of links"), false)
		}
		return
	}
	if l.owners[address] == p.SHA256 || !l.takeFromOwner(p, address) {
		return
	}
	l.set(p, catalog.Link{URL: address, Page: web.IsSharePage(address, p.Bytes)})
}

// takeFromOwner reports whether a link is free for a pack. If another entry has it by mistake, that entry loses it.
func (l *linker) takeFromOwner(p Pack, address string) bool {
	owner := Find(l.catalog, l.owners[address])
	if owner == nil || l.owners[address] == "" {
		return true
	}
	old := *owner.Link(address)
	isSameCity := owner.CityKey() == pack.IDKey(p.Name.ID)
	if isSameCity && l.SameLinks || !isSameCity && old.Proof == "" {
		old.Dead, old.Proof = "it is now the link of "+p.Name.String(), ""
		owner.SetLink(old, l.now)
		return true
	}
	if e := Find(l.catalog, p.SHA256); e == nil || len(e.LiveLinks()) == 0 {
		l.report(p.City, hint.Wrap(fmt.Errorf("%s is the link of an earlier file, so it is not used for %s", address, p.Name),
			"upload the new pack and give its link, or pass --same-links if it took the old file's place"), false)
	}
	return false
}

func (l *linker) set(p Pack, link catalog.Link) {
	Add(l.catalog, p).SetLink(link, l.now)
	l.owners[link.URL] = p.SHA256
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

// A Verdict is what a check found of a link.
type Verdict string

// The verdicts of CheckLink.
const (
	Confirmed   Verdict = "confirmed"
	Unconfirmed Verdict = "unconfirmed"
	Dead        Verdict = "dead"
)

// VerdictOf says what is known of a link.
func VerdictOf(link catalog.Link) Verdict {
	switch {
	case link.Dead != "":
		return Dead
	case link.Proof != "":
		return Confirmed
	}
	return Unconfirmed
}

// CheckLink tries a link of an entry, and returns it with what is now known. The error says what is
// wrong with it, or why the check learnt nothing. Path is the pack on this disk, or "". With it, only
// the two ends of a download are compared, unless full is set.
func CheckLink(ctx context.Context, client *web.Client, e catalog.Entry, link catalog.Link, path string, full bool) (catalog.Link, error) {
	proof := catalog.ProofKey
	switch {
	case web.IsMega(link.URL):
	case path == "" || full || link.Dead != "":
		proof, path = catalog.ProofHash, ""
	default:
		proof = catalog.ProofEnds
	}
	verdict, err := linkcheck.Check(ctx, client, link.URL, linkcheck.Pack{File: web.File{Size: e.Size, SHA256: e.SHA256}, Path: path})
	switch {
	case verdict == linkcheck.Dead:
		link.Dead, _ = hint.Split(err)
		link.Proof = ""
	case verdict == linkcheck.Confirmed && link.Proof != catalog.ProofHash:
		link.Dead, link.Proof = "", proof
	case verdict == linkcheck.Unconfirmed && err == nil && link.Page && !web.IsMega(link.URL):
		link.Dead = ""
	case errors.Is(err, web.ErrPage) && link.Proof == "":
		// A link that was never seen to give the file may be a share page of a host that reprise doesn't know.
		err = hint.Wrap(web.ErrPage, "open it in a browser to see whether players can get the pack there")
	}
	return link, err
}
