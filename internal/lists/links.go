package lists

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/names"
)

// CityLinks are the addresses of one city's pack.
type CityLinks struct {
	// City is spelled as on its first row. It is empty for Mega links that stand alone.
	City string
	// URLs are https addresses, in the list's order, each once.
	URLs []string
	// Zip and SHA256 are those of the pack that was uploaded, where the list has columns for them.
	Zip, SHA256 string
}

var (
	cityWords = []string{"ville", "city", "villes", "cities", "nom", "name", "carte", "map"}
	linkLike  = regexp.MustCompile(`(?i)://|^(https?:|www\.|mega\.)`)
	linkStart = regexp.MustCompile(`(?i)^https?://`)
	megaLink  = regexp.MustCompile(`(?i)^(https?://)?(www\.)?mega\.(nz|co\.nz|io|app)[/#]`)
	gluedLink = regexp.MustCompile(`(?i)[;,](https?://|$)`)

	linkShape = pairShape{
		name: "ville", value: "lien",
		nameWords:   cityWords,
		valueWords:  []string{"lien", "liens", "link", "links", "url", "urls", "adresse", "address", "miroir", "mirror"},
		isValue:     linkLike.MatchString,
		needsNoName: megaLink.MatchString,
		isData: func(cells []string) bool {
			return len(cells) > 1 && slices.ContainsFunc(cells, linkStart.MatchString)
		},
	}
)

// Links reads a "ville ; lien" list, in its order. Several links for a city are mirrors, and a
// city without any is left out. A city comes once for each pack that its rows name.
func Links(path string) ([]CityLinks, error) {
	// The header counts too, since a list of uploads starts without any link.
	l, err := open(path, func(cell string) bool { return linkStart.MatchString(cell) || strings.EqualFold(cell, linkShape.value) })
	if err != nil {
		return nil, err
	}
	pairs, err := l.pairs(linkShape)
	if err != nil {
		return nil, err
	}
	var cities []CityLinks
	places := map[[3]string]int{}
	seen := map[[4]string]bool{}
	for _, p := range pairs {
		zip, sum := l.uploadOf(p)
		if len(p.values) == 0 {
			continue
		}
		key := [3]string{names.Key(p.name), zip, sum}
		if _, ok := places[key]; !ok {
			places[key] = len(cities)
			cities = append(cities, CityLinks{City: p.name, Zip: zip, SHA256: sum})
		}
		city := &cities[places[key]]
		for _, cell := range p.values {
			for _, link := range l.linksIn(p.line, cell) {
				if id := [4]string{key[0], zip, sum, link}; !seen[id] {
					seen[id] = true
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
