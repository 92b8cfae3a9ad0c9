package lists

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/web"
)

var (
	cityWords      = []string{"ville", "city", "villes", "cities", "nom", "name", "carte", "map"}
	linkLike       = regexp.MustCompile(`(?i)://|^(https?:|www\.|mega\.)`)
	linkStart      = regexp.MustCompile(`(?i)^https?://`)
	megaAddress    = regexp.MustCompile(`(?i)\bmega\.(nz|co\.nz|io|app)\b`)
	startsLikeLink = regexp.MustCompile(`(?i)^(\w*:?//|https?:|www\.)`)
	gluedLink      = regexp.MustCompile(`(?i)[;,](https?://|$)`)

	linkLayout = layout{
		name: "ville", value: "lien",
		nameWords:   cityWords,
		valueWords:  []string{"lien", "liens", "link", "links", "url", "urls", "adresse", "address", "miroir", "mirror"},
		isValue:     linkLike.MatchString,
		needsNoName: web.IsMega,
		isData: func(cells []string) bool {
			return len(cells) > 1 && slices.ContainsFunc(cells, linkStart.MatchString)
		},
	}
)

// A Line is a line of a text file that isn't blank.
type Line struct {
	Number int
	Text   string
}

// A Link is an address of a city's pack.
type Link struct {
	City string // as its row spells it
	URL  string // an https address
	// Zip and SHA256 are those of the pack that was uploaded, where the list has columns for them.
	Zip, SHA256 string
}

// A LinkList is a file of links.
type LinkList struct {
	// Links are those of the "ville ; lien" rows, in the file's order. Mega links are left out.
	Links []Link
	// Lines are all the file's lines. The caller looks for Mega links in these.
	Lines []Line
}

// ReadLinks reads a "ville ; lien" list. Several links for a city are mirrors, and a link that
// is repeated for the same city and pack is given once.
//
// A file that has a Mega address may be any text, such as a forum post. Only its rows that give
// another link in a cell of its own are then checked.
func ReadLinks(path string) (LinkList, error) {
	l, err := read(path, isLinkData)
	if err != nil {
		return LinkList{}, err
	}
	if slices.ContainsFunc(l.lines, megaAddress.MatchString) {
		l.allowProse()
	}
	pairs, err := l.pairs(linkLayout)
	if err != nil {
		return LinkList{}, err
	}
	var links []Link
	seen := map[Link]bool{}
	for _, p := range pairs {
		zip, sum := l.uploadOf(p)
		for _, cell := range p.values {
			for _, link := range l.linksIn(p.line, cell) {
				key := Link{names.Key(p.name), link, zip, sum}
				if !seen[key] && !web.IsMega(link) && p.name != "" {
					seen[key] = true
					links = append(links, Link{p.name, link, zip, sum})
				}
			}
		}
	}
	if err := l.err(); err != nil {
		return LinkList{}, err
	}
	return LinkList{links, l.numberedLines()}, nil
}

// isLinkData accepts the header too, since a list of uploads starts without any link.
func isLinkData(cell string) bool {
	return linkStart.MatchString(cell) || strings.EqualFold(cell, linkLayout.value)
}

// allowProse makes the list ignore the problems of every row but those with a link to another host than Mega.
func (l *list) allowProse() {
	checked := map[int]bool{}
	for _, r := range l.rows {
		checked[r.line] = len(r.filled()) > 1 && slices.ContainsFunc(r.cells, func(cell string) bool {
			return startsLikeLink.MatchString(cell) && slices.ContainsFunc(strings.Fields(cell), isOtherLink)
		})
	}
	l.isProse = func(line int) bool { return !checked[line] }
}

func isOtherLink(word string) bool {
	return linkLike.MatchString(word) && !megaAddress.MatchString(word)
}

func (l *list) numberedLines() []Line {
	var lines []Line
	for i, text := range l.lines {
		if strings.TrimFunc(text, isBlank) != "" {
			lines = append(lines, Line{i + 1, text})
		}
	}
	return lines
}

// linksIn returns the links of a cell, which may hold several with spaces between. It leaves
// the Mega links unchecked, since the caller has its own rules for them.
func (l *list) linksIn(line int, cell string) []string {
	links := strings.FieldsFunc(cell, isBlank)
	for i, link := range links {
		u, err := url.Parse(link)
		switch {
		case web.IsMega(link):
			continue
		case i > 0 && !linkLike.MatchString(link):
			l.problem(line, "%s has a space in it; write %%20 in a link, and put a note in a column of its own", quote(cell))
		case err != nil || u.Scheme != "https" || u.Hostname() == "":
			l.problem(line, "%s is not a link that starts with https://; correct it, or leave the cell empty", quote(cell))
		case gluedLink.MatchString(link):
			l.problem(line, "%s ends with a separator or holds a second link; use one separator in the whole list", quote(cell))
		default:
			links[i] = "https" + link[len("https"):] // The scheme may have been typed in capitals.
			continue
		}
		return nil
	}
	return links
}
