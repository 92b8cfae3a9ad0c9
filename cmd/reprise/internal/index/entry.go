package index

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
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// add gives a city's newest pack its entry, if players could download it.
func (u *update) add(ctx context.Context, found catalog.Pack) Outcome {
	key := pack.IDKey(found.ID)
	place := slices.IndexFunc(u.index.Entries, func(e installer.Entry) bool { return pack.IDKey(e.Pack) == key })
	var old installer.Entry
	if place >= 0 {
		old = u.index.Entries[place]
	}
	e, provenance, title, err := describe(ctx, found, old)
	links := u.takeLinks(key, pack.CityKey(provenance.City()), pack.CityKey(old.City))
	e.City = cmp.Or(provenance.City(), links.City, old.City, title, found.ID)
	outcome := Outcome{City: e.City, Zip: e.Zip, State: Failed, Err: err}
	if u.Withhold != nil && u.Withhold(found.Path) != nil {
		return Outcome{City: e.City, Zip: e.Zip, State: Withheld}
	}
	if err != nil {
		return outcome
	}
	if pack.CompareVersions(old.Version, found.Version) > 0 {
		u.note(e.City, fmt.Sprintf("its entry is for %s, newer than %s, and is kept", old.Version, e.Zip))
		outcome.State = Kept
		return outcome
	}
	if outcome.State = u.link(&e, old, links.URLs); outcome.State != Published {
		return outcome
	}
	if outcome.Err = u.complete(&e, provenance); outcome.Err != nil {
		outcome.State = Failed
	} else if place >= 0 {
		u.index.Entries[place] = e
	} else {
		u.index.Entries = append(u.index.Entries, e)
	}
	return outcome
}

// describe returns old, with its unknown keys, changed to tell of pack.
func describe(ctx context.Context, found catalog.Pack, old installer.Entry) (e installer.Entry, provenance mount.Provenance, title string, err error) {
	e = old
	e.Pack, e.Version, e.GameMin, e.Zip = found.ID, found.Version, found.GameVersion, filepath.Base(found.Path)
	m, err := mount.Open(found.Path, found.Name, "")
	if err != nil {
		return e, provenance, "", err
	}
	defer m.Close()
	if provenance, err = m.Provenance(ctx, found.Version); err != nil {
		return e, provenance, "", fmt.Errorf("%s: %w", found.Path, err)
	}
	e.SHA256, e.Size, err = safefile.Hash(ctx, found.Path)
	return e, provenance, m.Title, err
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
	_, err = pack.ParseName(path.Base(u.Path))
	return err == nil && !strings.EqualFold(path.Base(u.Path), zipName)
}

// complete fills in the rest of an entry, and checks it as the players' installer will.
func (u *update) complete(e *installer.Entry, provenance mount.Provenance) error {
	// A later limit that the entry was once given stays, unless another is asked for.
	if u.GameMax != "" || pack.CompareVersions(e.GameMax, DefaultGameMax) < 0 {
		e.GameMax = cmp.Or(u.GameMax, DefaultGameMax)
	}
	if pack.CompareVersions(e.GameMin, e.GameMax) > 0 {
		return hint.Wrap(fmt.Errorf("%s is for LifePlay %s, later than jeu_max %s, so no game could get it", e.Zip, e.GameMin, e.GameMax),
			"pass a later --game-max")
	}
	e.Licences = slices.Clone(e.Licences)
	for _, key := range u.defineLicences(odbl.IndexLicences(provenance.Legacy)) {
		if !slices.Contains(e.Licences, key) {
			e.Licences = append(e.Licences, key)
		}
	}
	if e.Source = cmp.Or(provenance.Source, e.Source); e.Source == "" {
		u.note(e.City, `warning: neither its ODbL.txt nor its CREDITS.txt gives a source, so its entry has no "source"`)
	}
	return e.Check()
}
