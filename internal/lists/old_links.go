package lists

import (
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
