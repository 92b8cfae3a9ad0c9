package index

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// ReleaseTag returns the tag of the release that publish gives an entry's pack. With the hash in it, an address never changes its file.
func ReleaseTag(e installer.Entry) string {
	return e.Pack + "-" + e.Version + "-" + e.SHA256[:min(len(e.SHA256), 12)]
}

// isUpload reports whether link is one that publish, here or elsewhere, has given an entry's pack.
func isUpload(link string, e installer.Entry) bool {
	u, err := url.Parse(link)
	return err == nil && strings.Contains(u.Path, "/releases/download/"+ReleaseTag(e))
}

// addUploads gives e the links that publish has made for its pack. No list names them.
func (u *update) addUploads(e *installer.Entry, old installer.Entry) {
	for _, link := range slices.Concat(old.URLs, u.record.Links(e.SHA256, linkrecord.Confirmed)) {
		if isUpload(link, *e) && !hasLink(*e, link) {
			e.URLs = append(slices.Clip(e.URLs), link)
		}
	}
}

// mergeHosted takes in what has changed in the hosted index since it was last seen.
func (u *update) mergeHosted() {
	if u.Hosted == nil {
		return
	}
	base := cmp.Or(u.record.Hosted.Index.Index, emptyIndex())
	mine, seen := byPack(u.index.Entries), byPack(base.Entries)
	u.index = merge(base, u.index, u.Hosted)
	for key, e := range byPack(u.index.Entries) {
		if e.SHA256 != mine[key].SHA256 && e.SHA256 != seen[key].SHA256 {
			u.fromOthers = append(u.fromOthers, e.SHA256)
		}
	}
}

// isFromOthers reports whether another folder has published an entry, which players can still get.
func (u *update) isFromOthers(e installer.Entry) bool {
	return slices.Contains(u.fromOthers, e.SHA256) && u.hasLiveLink(e)
}

func (u *update) hasLiveLink(e installer.Entry) bool {
	return slices.ContainsFunc(Links(e), func(link string) bool { return u.record.Of(link, e.SHA256).Verdict != linkrecord.Dead })
}

// rememberHosted records the hosted index as seen. That must follow the writing of the index that has taken it in.
func (u *update) rememberHosted(packs []*candidate) {
	if u.Hosted == nil {
		return
	}
	var fromOthers []string
	for _, e := range slices.Concat(u.index.Entries, u.aside.Entries) {
		isHere := slices.ContainsFunc(packs, func(c *candidate) bool { return c.sha256 == e.SHA256 })
		if !isHere && slices.Contains(u.fromOthers, e.SHA256) {
			fromOthers = append(fromOthers, e.SHA256)
		}
	}
	u.record.Change(func(c *linkrecord.Content) { c.Hosted.Index.Index, c.Hosted.FromOthers = u.Hosted, fromOthers })
}

// ToHost returns the index that may take the place of the hosted one: x, less the dead links that
// the hosted one doesn't name yet. A city that has no other link keeps its hosted entry, if any.
func ToHost(x *installer.Index, record *linkrecord.Record) *installer.Index {
	next, hosted := withoutEntries(x), byPack(record.Hosted.Index.All())
	for _, e := range x.Entries {
		was, isHosted := hosted[pack.IDKey(e.Pack)]
		had := Links(e)
		for _, link := range had {
			if record.Of(link, e.SHA256).Verdict == linkrecord.Dead && (was.SHA256 != e.SHA256 || !hasLink(was, link)) {
				removeLink(&e, link)
			}
		}
		if isLinked(e) || len(had) == 0 {
			next.Entries = append(next.Entries, e)
		} else if isHosted {
			copyEntry(next, record.Hosted.Index.Index, was)
		}
	}
	return next
}
