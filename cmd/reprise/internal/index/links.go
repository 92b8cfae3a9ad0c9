package index

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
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

// matchLinks gives each row of the lists to its pack. It returns all that they claim, and a note for each city that has no pack.
func (u *update) matchLinks(packs []*candidate) (rows map[*candidate][]lists.CityLinks, claims []claim, notes []string) {
	byID, byName := map[string]claim{}, map[string]claim{}
	for _, e := range u.index.Entries {
		to := claim{city: e.City, key: pack.IDKey(e.Pack)}
		byID[to.key], byName[names.Key(e.City)] = to, to
	}
	var known []string
	for _, c := range packs {
		old := u.entry(c)
		to := claim{city: cityName(c, nil, old), key: pack.IDKey(c.ID), pack: c}
		byID[to.key], byName[names.Key(old.City)] = to, to
		known = append(known, to.city)
	}
	for _, c := range packs {
		byName[names.Key(c.facts.City)] = byID[pack.IDKey(c.ID)]
	}
	delete(byName, "")
	rows = map[*candidate][]lists.CityLinks{}
	noted := map[string]bool{"": true}
	for _, row := range u.links {
		key := names.Key(row.City)
		// The zip's name is the surest, since Excel may rewrite a city's.
		zip, _ := pack.ParseName(row.Zip)
		to := cmp.Or(byID[pack.IDKey(zip.ID)], byID[key], byName[key], byID[pack.CityKey(row.City)])
		to.city, to.sha256 = cmp.Or(to.city, row.City), row.SHA256
		for _, link := range row.URLs {
			to.link = link
			if !namesAnotherCity(link, to.key) {
				claims = append(claims, to)
			}
		}
		if to.pack != nil {
			rows[to.pack] = append(rows[to.pack], row)
		} else if !noted[key] && !u.needsNoPack(row, to.key) {
			noted[key] = true
			notes = append(notes, row.City+": it has a link but no pack; "+noPackAdvice(row.City, known, len(notes)))
		}
	}
	return rows, claims, notes
}

// needsNoPack reports whether a row's city is withdrawn, or has the row's links already: its pack may then be deleted.
func (u *update) needsNoPack(row lists.CityLinks, key string) bool {
	place, ok := u.places[key]
	lacks := func(link string) bool { return !ok || !hasLink(u.index.Entries[place], link) }
	return !slices.ContainsFunc(row.URLs, lacks) || namesCity(u.withdrawn, installer.Entry{City: row.City})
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
	links = slices.DeleteFunc(links, func(link string) bool { return u.isOfAnotherCity(link, *e) })
	for _, link := range links {
		switch {
		case u.record.Keys[link].Fits == e.SHA256:
			u.addLink(e, link, old)
		case u.isOfAnotherFile(link, *e), !u.SameLinks && (changed && hasLink(old, link) || u.isRetired(link, *e) || namesAnotherPack(link, e.Zip)):
			stale = append(stale, link)
		default:
			u.addLink(e, link, old)
		}
	}
	if !isLinked(*e) && old.SHA256 == e.SHA256 {
		for _, link := range Links(old) {
			if !u.isOfAnotherCity(link, *e) && !u.isOfAnotherFile(link, *e) {
				u.addLink(e, link, old)
			}
		}
	}
	u.addUploads(e, old)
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

// isRetired reports whether a link was last published for a pack that is gone. One that another
// city's present pack had was a mistake, which the lists now correct.
func (u *update) isRetired(link string, e installer.Entry) bool {
	served := u.Served[link]
	city, isPresent := u.present[served]
	return served != "" && served != e.SHA256 && (!isPresent || city == pack.IDKey(e.Pack))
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

func (u *update) addLink(e *installer.Entry, link string, old installer.Entry) {
	switch err := CheckLink(link); {
	case hasLink(*e, link):
	case err != nil:
		u.warn(e.City, fmt.Errorf("left out %s: %w", link, err))
	case !isPageFor(link, e.Size) && link != old.Page:
		e.URLs = append(e.URLs, link)
	case e.Page == "":
		e.Page = link
	default:
		if u.rankOfPage(link, *e, old) > u.rankOfPage(e.Page, *e, old) {
			e.Page, link = link, e.Page
		}
		u.note(e.City, "an entry has one page, so this second one is left out: "+link)
	}
}

// rankOfPage is highest for the surest page, and of equals for the one that the entry has.
func (u *update) rankOfPage(link string, e, old installer.Entry) int {
	check := u.record.Of(link, e.SHA256)
	rank := map[linkrecord.Verdict]int{linkrecord.Dead: 0, linkrecord.Unconfirmed: 2, linkrecord.Confirmed: 4}[check.Verdict]
	if link == old.Page && check.Cause == "" {
		rank++
	}
	return rank
}

// Links returns an entry's addresses, in the order in which a player gets them.
func Links(e installer.Entry) []string {
	if e.Page == "" {
		return e.URLs
	}
	return append(slices.Clip(e.URLs), e.Page)
}

func removeLink(e *installer.Entry, link string) {
	e.URLs = slices.DeleteFunc(slices.Clone(e.URLs), func(other string) bool { return other == link })
	if e.Page == link {
		e.Page = ""
	}
}

func isLinked(e installer.Entry) bool { return len(e.URLs) > 0 || e.Page != "" }

func hasLink(e installer.Entry, link string) bool {
	return link == e.Page || slices.Contains(e.URLs, link)
}

// packNamedBy returns the name of the pack's file that a link ends in, or the zero Name.
func packNamedBy(link string) (name pack.Name) {
	if u, err := url.Parse(link); err == nil {
		if parsed, err := pack.ParseName(path.Base(u.Path)); err == nil {
			return parsed
		}
	}
	return name
}

func namesAnotherPack(link, zipName string) bool {
	name := packNamedBy(link)
	return name.ID != "" && !strings.EqualFold(name.String(), zipName)
}

func namesAnotherCity(link, key string) bool {
	name := packNamedBy(link)
	return name.ID != "" && pack.IDKey(name.ID) != key
}
