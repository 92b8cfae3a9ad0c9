package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
			l.report(file, problem, true)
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
	// A link of an earlier release may be in the catalog in another of its forms.
	for address, owner := range l.owners {
		if link, err := mega.Parse(address); err == nil {
			l.owners[link.String()] = owner
		}
	}
	links = slices.DeleteFunc(links, func(link megaLink) bool { return l.owners[link.String()] != "" })
	linked := map[string]bool{} // by the pack's path
	for i, link := range links {
		if l.Progress != nil {
			l.Progress(i, len(links))
		}
		candidate, err := l.findPack(ctx, link, linked)
		if err != nil {
			return err
		}
		if candidate == nil {
			l.addMisfit(link)
			continue
		}
		linked[candidate.Path] = true
		if p, err := candidate.Check(); err != nil {
			l.report(candidate.City, err, true)
		} else {
			l.set(p, catalog.Link{URL: link.String(), Page: true, Proof: catalog.ProofKey})
		}
	}
	return nil
}

// findPack returns the candidate that a link's key fits, or nil. Each try reads a whole pack, so it
// tries first those that the link's line names, and then those that have no link yet.
func (l *linker) findPack(ctx context.Context, link megaLink, linked map[string]bool) (*Candidate, error) {
	line, hasEntry := names.Key(link.Text), map[string]bool{}
	for _, e := range l.catalog.Entries {
		hasEntry[e.Zip] = true
	}
	order, ranks := slices.DeleteFunc(slices.Clone(l.candidates), func(c Candidate) bool { return c.Path == "" }), map[string]int{}
	for _, c := range order {
		ranks[c.Path] = slices.Index([]bool{
			strings.Contains(line, names.Key(c.Name.String())),
			c.Newest && strings.Contains(line, names.Key(c.City)),
			c.Newest && !linked[c.Path] && !hasEntry[c.Name.String()],
			true,
		}, true)
	}
	slices.SortStableFunc(order, func(a, b Candidate) int { return ranks[a.Path] - ranks[b.Path] })
	var misfits []string
	anyTried := false
	for _, c := range order {
		p, _ := c.Check()
		if p.SHA256 == "" {
			continue
		}
		if l.Misfits == nil || !l.Misfits.IsMisfit(link.String(), p.SHA256) {
			anyTried = true
			if fits, err := mega.Fits(ctx, link.Key, c.Path); fits || err != nil {
				return &c, err
			}
		}
		misfits = append(misfits, p.SHA256)
	}
	if l.Misfits != nil && anyTried {
		l.Misfits.SetMisfits(link.String(), misfits)
	}
	return nil, nil
}

// addMisfit handles a link whose key fits no pack. Some of Mega's clients write wrong checksums, so
// the link is still used if its line has the pack's hash, as a row of to-upload.csv does.
func (l *linker) addMisfit(link megaLink) {
	where := fmt.Sprintf("%s, line %d", link.file, link.Line)
	for _, c := range l.candidates {
		if p, err := c.Check(); err == nil && c.Newest && strings.Contains(strings.ToLower(link.Text), p.SHA256) {
			l.set(p, catalog.Link{URL: link.String(), Page: true})
			l.report(c.City, hint.New(where+": the key of this Mega link doesn't fit the pack, so the link is unconfirmed", "download it, and compare its SHA-256"), false)
			return
		}
	}
	l.report(link.file, hint.Wrapf(fmt.Errorf("line %d: the key of this Mega link fits none of the packs that are ready, so the link is not used", link.Line),
		"upload the pack again; or, if you are sure of the link, put it on the pack's row of %s", UploadListName), false)
}
