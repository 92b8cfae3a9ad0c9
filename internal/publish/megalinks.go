package publish

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/publish/mega"
)

// Misfits remembers which packs a Mega link doesn't fit.
type Misfits interface {
	IsMisfit(link, sha256 string) bool
	SetMisfits(link string, sha256s []string)
}

// A megaLink is a Mega link, and where it stands.
type megaLink struct {
	mega.Found
	file string
}

func (l *linker) findMegaLinks(file string, lines []lists.Line) []megaLink {
	var links []megaLink
	for _, line := range lines {
		found, problems := mega.Find(line.Text)
		for _, problem := range problems {
			problem.Line = line.Number
			l.refuse(file, problem)
		}
		for _, f := range found {
			f.Line = line.Number
			links = append(links, megaLink{f, file})
		}
	}
	return links
}

// addMegaLinks gives each link to the pack that its key fits.
func (l *linker) addMegaLinks(ctx context.Context, links []megaLink) error {
	links = slices.DeleteFunc(links, l.isProved)
	if len(links) == 0 {
		return nil
	}
	order := l.newSearchOrder()
	for i, link := range links {
		if l.Progress != nil {
			l.Progress(i, len(links))
		}
		if l.isProved(link) {
			continue // An earlier line had it too.
		}
		candidate, err := l.findPack(ctx, link, order)
		if err != nil {
			return err
		}
		if candidate == nil {
			l.addMisfit(link)
			continue
		}
		order.setLinked(candidate)
		if p, err := candidate.Check(); err != nil {
			l.refuse(candidate.City, err)
		} else {
			l.give(p, catalog.Link{URL: link.String(), Page: true, Proof: catalog.ProofKey})
		}
	}
	return nil
}

func (l *linker) isProved(link megaLink) bool {
	_, known := l.ownerOf(link.String())
	return known != nil && known.Proof != ""
}

// A searchOrder says which packs to try a Mega link on first, since each try reads a whole pack.
type searchOrder struct {
	all      []*Candidate            // those that are on this disk
	byCity   map[string][]*Candidate // by names.Key
	unlinked []*Candidate            // each city's newest pack, while it has no link
}

func (l *linker) newSearchOrder() *searchOrder {
	hasLink := map[string]bool{}
	for _, e := range l.entries.catalog.Entries {
		hasLink[e.Zip] = hasLink[e.Zip] || len(e.LiveLinks()) > 0
	}
	order := &searchOrder{byCity: map[string][]*Candidate{}}
	for _, c := range l.candidates {
		if c.Path == "" {
			continue
		}
		order.all = append(order.all, &c)
		order.byCity[names.Key(c.City)] = append(order.byCity[names.Key(c.City)], &c)
		if c.Newest && !hasLink[c.Name.String()] {
			order.unlinked = append(order.unlinked, &c)
		}
	}
	return order
}

func (o *searchOrder) setLinked(c *Candidate) {
	if i := slices.Index(o.unlinked, c); i >= 0 {
		o.unlinked = slices.Delete(o.unlinked, i, i+1)
	}
}

// maxNameWords is the most words that a city's name is looked for in, as in "Salt Lake City, UT".
const maxNameWords = 4

// namedBy returns the packs of the cities that a line names, and first any whose file it names.
func (o *searchOrder) namedBy(line string) []*Candidate {
	var ofFile, ofCity []*Candidate
	words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for start := range words {
		for end := start + 1; end <= min(start+maxNameWords, len(words)); end++ {
			for _, c := range o.byCity[names.Key(strings.Join(words[start:end], ""))] {
				if strings.Contains(line, c.Name.String()) {
					ofFile = append(ofFile, c)
				} else {
					ofCity = append(ofCity, c)
				}
			}
		}
	}
	return append(ofFile, ofCity...)
}

// findPack returns the candidate that a link's key fits, or nil.
func (l *linker) findPack(ctx context.Context, link megaLink, order *searchOrder) (*Candidate, error) {
	misfits, anyRead := map[string]bool{}, false
	for _, candidates := range [][]*Candidate{order.namedBy(link.Text), order.unlinked, order.all} {
		for _, c := range candidates {
			p, _ := c.Check() // The link of an unsound pack is refused once it is known to be that pack's.
			if p.SHA256 == "" || misfits[p.SHA256] {
				continue
			}
			misfits[p.SHA256] = true
			if l.Misfits.IsMisfit(link.String(), p.SHA256) {
				continue
			}
			anyRead = true
			if fits, err := mega.Fits(ctx, link.Key, c.Path); fits || err != nil {
				return c, err
			}
		}
	}
	if anyRead {
		l.Misfits.SetMisfits(link.String(), slices.Sorted(maps.Keys(misfits)))
	}
	return nil, nil
}

// addMisfit handles a link whose key fits no pack. Some of Mega's clients write wrong checksums, so
// the link is still used if its line has the pack's hash, as a row of to-upload.csv does.
func (l *linker) addMisfit(link megaLink) {
	if l.isKnown(link.String()) {
		return
	}
	line := strings.ToLower(link.Text)
	for _, c := range l.candidates {
		if p, err := c.Check(); err == nil && c.Newest && strings.Contains(line, p.SHA256) {
			l.give(p, catalog.Link{URL: link.String(), Page: true})
			l.warn(c.City, hint.Wrap(fmt.Errorf("%s, line %d: the key of this Mega link doesn't fit the pack, so the link is unconfirmed", link.file, link.Line),
				"download it, and compare its SHA-256"))
			return
		}
	}
	l.warn(link.file, hint.Wrapf(fmt.Errorf("line %d: the key of this Mega link fits none of the packs that are ready, so the link is not used", link.Line),
		"upload the pack again; or, if you are sure of the link, put it on the pack's row of %s", UploadListName))
}
