package publish

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/shelf"
	"github.com/lifeplay-revival/reprise/odbl"
)

// add gives a city's newest pack its entry, if players could download it.
func (u *update) add(ctx context.Context, pack shelf.Pack) Outcome {
	key := shelf.PackKey(pack.ID)
	place := slices.IndexFunc(u.index.Entries, func(e installer.Entry) bool { return shelf.PackKey(e.Pack) == key })
	var old installer.Entry
	if place >= 0 {
		old = u.index.Entries[place]
	}
	e, papers, title, err := describe(ctx, pack, old)
	links := u.takeLinks(key, shelf.CityKey(papers.City()), shelf.CityKey(old.City))
	e.City = cmp.Or(papers.City(), links.City, old.City, title, pack.ID)
	outcome := Outcome{City: e.City, Zip: e.Zip, State: Failed, Err: err}
	if err != nil {
		return outcome
	}
	if installer.CompareVersions(old.Version, pack.Version) > 0 {
		u.note(e.City, fmt.Sprintf("its entry is for %s, newer than %s, and is kept", old.Version, e.Zip))
		outcome.State = Kept
		return outcome
	}
	if outcome.State = u.link(&e, old, links.URLs); outcome.State != Published {
		return outcome
	}
	if outcome.Err = u.complete(&e, papers); outcome.Err != nil {
		outcome.State = Failed
	} else if place >= 0 {
		u.index.Entries[place] = e
	} else {
		u.index.Entries = append(u.index.Entries, e)
	}
	return outcome
}

// describe returns old, with its unknown keys, changed to tell of pack.
func describe(ctx context.Context, pack shelf.Pack, old installer.Entry) (e installer.Entry, papers mount.Papers, title string, err error) {
	e = old
	e.Pack, e.Version, e.GameMin, e.Zip = pack.ID, pack.Version, pack.GameVersion, filepath.Base(pack.Path)
	m, err := mount.Open(ctx, pack.Path, pack.PackName)
	if err != nil {
		return e, papers, "", err
	}
	defer m.Close()
	if papers, err = m.Papers(ctx, pack.Version); err != nil {
		return e, papers, "", fmt.Errorf("%s: %w", pack.Path, err)
	}
	e.SHA256, e.Size, err = safefile.Hash(ctx, pack.Path)
	return e, papers, m.Title, err
}

// takeLinks returns the links under the first of keys that has any. Those never taken have no pack.
func (u *update) takeLinks(keys ...string) lists.CityLinks {
	for _, key := range keys {
		if links, ok := u.links[key]; ok {
			delete(u.links, key)
			return links
		}
	}
	return lists.CityLinks{}
}

// link sets e's addresses, leaving out those that must still serve another file.
func (u *update) link(e *installer.Entry, old installer.Entry, links []string) State {
	if u.BaseURL != "" {
		links = append([]string{strings.TrimRight(u.BaseURL, "/") + "/" + url.PathEscape(e.Zip)}, links...)
	}
	changed := old.SHA256 != "" && old.SHA256 != e.SHA256
	if len(links) == 0 && old.SHA256 != "" && !changed {
		return Published // under the links that it has
	}
	var stale []string
	e.URLs, e.Page = nil, ""
	for _, link := range links {
		switch {
		case !u.SameLinks && (changed && (link == old.Page || slices.Contains(old.URLs, link)) || namesAnotherPack(link, e.Zip)):
			stale = append(stale, link)
		case installer.IsPageOnly(link) && e.Page != "" && e.Page != link:
			u.note(e.City, "an entry has one page, so this second Mega link is left out: "+link)
		case installer.IsPageOnly(link):
			e.Page = link
		case !slices.Contains(e.URLs, link):
			e.URLs = append(e.URLs, link)
		}
	}
	const next = "; upload it and change the link, or pass --same-links if it replaced the old file in place"
	switch linked := len(e.URLs) > 0 || e.Page != ""; {
	case !linked && len(stale) > 0 && old.SHA256 != "":
		u.note(e.City, "its pack changed but its links did not, so its old entry is kept"+next)
		return Kept
	case len(stale) > 0:
		u.note(e.City, fmt.Sprintf("left out %s, which can't be serving %s"+next, strings.Join(stale, " and "), e.Zip))
	}
	if len(e.URLs) == 0 && e.Page == "" {
		return ToUpload
	}
	return Published
}

func namesAnotherPack(link, zipName string) bool {
	u, err := url.Parse(link)
	if err != nil {
		return false
	}
	_, err = installer.ParsePackName(path.Base(u.Path))
	return err == nil && !strings.EqualFold(path.Base(u.Path), zipName)
}

// complete fills in the rest of an entry, and checks it as the players' installer will.
func (u *update) complete(e *installer.Entry, papers mount.Papers) error {
	// A later limit that the entry was once given stays, unless another is asked for.
	if u.GameMax != "" || installer.CompareVersions(e.GameMax, DefaultGameMax) < 0 {
		e.GameMax = cmp.Or(u.GameMax, DefaultGameMax)
	}
	if installer.CompareVersions(e.GameMin, e.GameMax) > 0 {
		return fmt.Errorf("%s is for LifePlay %s, later than jeu_max %s, so no game could get it; pass a later --game-max", e.Zip, e.GameMin, e.GameMax)
	}
	e.Licences = slices.Clone(e.Licences)
	for _, key := range u.defineLicences(odbl.IndexLicences(papers.Legacy)) {
		if !slices.Contains(e.Licences, key) {
			e.Licences = append(e.Licences, key)
		}
	}
	if e.Source = cmp.Or(papers.Source, e.Source); e.Source == "" {
		u.note(e.City, `warning: neither its ODbL.txt nor its CREDITS.txt gives a source, so its entry has no "source"`)
	}
	return e.Check()
}
