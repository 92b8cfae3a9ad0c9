package lists

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/winname"
)

// CityLinks are the addresses of one city's pack.
type CityLinks struct {
	// City is spelled as on its first row.
	City string
	// URLs are https addresses, in the list's order, each once.
	URLs []string
}

var (
	cityWords = []string{"ville", "city", "villes", "cities", "nom", "name", "carte", "map"}
	linkLike  = regexp.MustCompile(`(?i)://|^(https?:|www\.|mega\.)`)
	linkStart = regexp.MustCompile(`(?i)^https?://`)
	gluedLink = regexp.MustCompile(`(?i)[;,](https?://|$)`)

	linkShape = pairShape{
		name: "ville", value: "lien",
		nameWords:  cityWords,
		valueWords: []string{"lien", "liens", "link", "links", "url", "urls", "adresse", "address", "miroir", "mirror"},
		isValue:    linkLike.MatchString,
		isData: func(cells []string) bool {
			return len(cells) > 1 && slices.ContainsFunc(cells, linkStart.MatchString)
		},
	}
)

// Links reads a "ville ; lien" list, in its order. Several links for a city are mirrors,
// and a city without any is left out.
func Links(path string) ([]CityLinks, error) {
	l, err := open(path, linkStart.MatchString)
	if err != nil {
		return nil, err
	}
	pairs, err := l.pairs(linkShape)
	if err != nil {
		return nil, err
	}
	var cities []CityLinks
	index := map[string]int{}
	seen := map[[2]string]bool{}
	for _, p := range pairs {
		key := winname.Fold(p.name)
		if _, ok := index[key]; !ok {
			index[key] = len(cities)
			cities = append(cities, CityLinks{City: p.name})
		}
		city := &cities[index[key]]
		for _, cell := range p.values {
			for _, link := range l.linksIn(p.line, cell) {
				if !seen[[2]string{key, link}] {
					seen[[2]string{key, link}] = true
					city.URLs = append(city.URLs, link)
				}
			}
		}
	}
	if err := l.err(); err != nil {
		return nil, err
	}
	return cities, nil
}

// linksIn returns the links of a cell, which may hold several with spaces between.
func (l *list) linksIn(line int, cell string) []string {
	links := strings.FieldsFunc(cell, isBlank)
	for i, link := range links {
		u, err := url.Parse(link)
		switch {
		case i > 0 && !linkLike.MatchString(link):
			l.problem(line, "%s has a space in it; write %%20 in a link, and put a note in a column of its own", quote(cell))
		case err != nil || u.Scheme != "https" || u.Hostname() == "":
			l.problem(line, "%s is not a link that starts with https://; correct it, or leave the cell empty", quote(cell))
		case gluedLink.MatchString(link):
			l.problem(line, "%s ends with a separator or holds a second link; use one separator in the whole list", quote(cell))
		default:
			links[i] = "https" + link[len("https"):]
			continue
		}
		return nil
	}
	return links
}
