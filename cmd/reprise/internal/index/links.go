package index

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

func (u *update) readLinks() error {
	for _, file := range u.linkFiles() {
		rows, err := lists.Links(file)
		if err != nil {
			return err
		}
		u.links = append(u.links, rows...)
	}
	return nil
}

// matchLinks gives each row of the lists to its pack, and returns a note for each city that has none.
func (u *update) matchLinks(packs []*candidate) (rows map[*candidate][]lists.CityLinks, notes []string) {
	byID, byName := map[string]*candidate{}, map[string]*candidate{}
	var known []string
	for _, c := range packs {
		old := u.entry(c)
		byID[pack.IDKey(c.ID)], byName[names.Key(old.City)] = c, c
		known = append(known, cityName(c, nil, old))
	}
	for _, c := range packs {
		byName[names.Key(c.facts.City)] = c
	}
	rows = map[*candidate][]lists.CityLinks{}
	noted := map[string]bool{}
	for _, row := range u.links {
		key := names.Key(row.City)
		// The zip's name is the surest, since Excel may rewrite a city's.
		zip, _ := pack.ParseName(row.Zip)
		matches := []*candidate{byID[pack.IDKey(zip.ID)], byID[key], byName[key], byID[pack.CityKey(row.City)]}
		if i := slices.IndexFunc(matches, func(c *candidate) bool { return c != nil }); i >= 0 {
			rows[matches[i]] = append(rows[matches[i]], row)
		} else if !noted[key] {
			noted[key] = true
			notes = append(notes, row.City+": it has a link but no pack; "+noPackAdvice(row.City, known, len(notes)))
		}
	}
	return rows, notes
}

func noPackAdvice(city string, known []string, given int) string {
	const maxSuggestions = 50 // each looks at every city
	if given < maxSuggestions {
		if suggestion := names.Suggest(city, known); suggestion != "" {
			return suggestion
		}
	}
	return "check its spelling, or add its folder with --packs"
}

// link sets e's addresses, leaving out those that can't bring a player its pack.
func (u *update) link(e *installer.Entry, old installer.Entry, rows []lists.CityLinks) State {
	links, outdated := u.listedLinks(*e, old, rows)
	changed := old.SHA256 != "" && old.SHA256 != e.SHA256
	var stale []string
	e.URLs, e.Page = nil, ""
	if !changed && slices.Contains(links, old.Page) {
		e.Page = old.Page // an older row of the list doesn't take its place
	}
	for _, link := range links {
		retired := u.Served[link] != "" && u.Served[link] != e.SHA256
		if !u.SameLinks && (changed && hasLink(old, link) || retired || namesAnotherPack(link, e.Zip)) {
			stale = append(stale, link)
		} else {
			u.addLink(e, link, isPage(link))
		}
	}
	if !isLinked(*e) && old.SHA256 == e.SHA256 {
		u.addLink(e, old.Page, true)
		for _, link := range old.URLs {
			u.addLink(e, link, isPage(link))
		}
	}
	const next = "upload it and change the link, or pass --same-links if it replaced the old file in place"
	switch {
	case !isLinked(*e) && len(stale) > 0 && changed:
		u.warn(e.City, hint.New("its pack changed but its links did not, so its old entry is kept", next))
		return Kept
	case len(stale) > 0:
		u.warn(e.City, hint.Wrap(fmt.Errorf("left out %s, which can't be serving %s", strings.Join(stale, " and "), e.Zip), next))
	case !isLinked(*e) && len(outdated) > 0:
		u.note(e.City, fmt.Sprintf("left out %s, whose row has the zip or sha256 of another pack than %s", strings.Join(outdated, " and "), e.Zip))
	}
	if !isLinked(*e) {
		return ToUpload
	}
	return Published
}

// listedLinks returns the links given for e's pack, and those whose rows name another file.
func (u *update) listedLinks(e, old installer.Entry, rows []lists.CityLinks) (links, outdated []string) {
	if u.BaseURL != "" {
		links = append(links, below(u.BaseURL, e.Zip))
	}
	for _, row := range rows {
		current := (row.Zip == "" || strings.EqualFold(row.Zip, e.Zip)) && (row.SHA256 == "" || row.SHA256 == e.SHA256)
		for _, link := range row.URLs {
			// A link of the entry serves this pack if the entry is this pack's, or if the file was replaced in place.
			if current || hasLink(old, link) && (u.SameLinks || old.SHA256 == e.SHA256) {
				links = append(links, link)
			} else {
				outdated = append(outdated, link)
			}
		}
	}
	return links, outdated
}

func (u *update) addLink(e *installer.Entry, link string, page bool) {
	switch err := checkLink(link); {
	case link == "" || hasLink(*e, link):
	case err != nil:
		u.warn(e.City, fmt.Errorf("left out %s: %w", link, err))
	case page && e.Page != "":
		u.note(e.City, "an entry has one page, so this second one is left out: "+link)
	case page:
		e.Page = link
	default:
		e.URLs = append(e.URLs, link)
	}
}

func isLinked(e installer.Entry) bool { return len(e.URLs) > 0 || e.Page != "" }

func hasLink(e installer.Entry, link string) bool {
	return link == e.Page || slices.Contains(e.URLs, link)
}

func namesAnotherPack(link, zipName string) bool {
	u, err := url.Parse(link)
	if err != nil {
		return false
	}
	_, err = pack.ParseName(path.Base(u.Path))
	return err == nil && !strings.EqualFold(path.Base(u.Path), zipName)
}
