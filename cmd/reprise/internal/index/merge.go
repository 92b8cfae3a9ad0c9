package index

import (
	"cmp"
	"maps"
	"slices"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

func emptyIndex() *installer.Index { return &installer.Index{Licences: map[string]installer.Licence{}} }

// withoutEntries returns a copy of x that has all but its entries.
func withoutEntries(x *installer.Index) *installer.Index {
	rest := *x
	rest.Entries, rest.Base, rest.Licences = nil, slices.Clone(x.Base), map[string]installer.Licence{}
	maps.Copy(rest.Licences, x.Licences)
	return &rest
}

// byPack returns entries by pack.IDKey. Of two for one pack, it takes the first.
func byPack(entries []installer.Entry) map[string]installer.Entry {
	found := map[string]installer.Entry{}
	for _, e := range slices.Backward(entries) {
		found[pack.IDKey(e.Pack)] = e
	}
	return found
}

// copyEntry adds an entry of one index to another, with its licences. A wording may have another key there.
func copyEntry(to, from *installer.Index, e installer.Entry) {
	e.Licences = slices.Clone(e.Licences)
	for i, key := range e.Licences {
		licence, defined := from.Licences[key]
		there, taken := to.Licences[key]
		switch {
		case !defined:
		case !taken:
			to.Licences[key] = licence
		case isInheritedKey(key) && there.Title != licence.Title:
			e.Licences[i] = (&update{index: to}).keyOfTitle(licence.Title)
		}
	}
	to.Entries = append(to.Entries, e)
}

// encoded returns a text that is equal for indexes that say the same.
func encoded(x installer.Index) string {
	data, _ := x.Encode() // a part of an index is within the limits of the whole
	return string(data)
}

// entryText is encoded for one entry of x, whatever key its wording has there.
func entryText(x *installer.Index, e installer.Entry) string {
	wording := ""
	e.Licences = slices.Clone(e.Licences)
	for i, key := range e.Licences {
		if isInheritedKey(key) {
			e.Licences[i], wording = inherited.Key, x.Licences[key].Title
		}
	}
	return encoded(installer.Index{Entries: []installer.Entry{e}}) + wording
}

// merge returns the hosted index, with what the local one has gained since both were base.
// It removes no city. Where both have changed one, the later version wins, and else the hosted.
func merge(base, local, hosted *installer.Index) *installer.Index {
	merged := mergeAllButEntries(base, local, hosted)
	was, mine := byPack(base.Entries), byPack(local.Entries)
	for _, theirs := range hosted.Entries {
		key := pack.IDKey(theirs.Pack)
		e, have := mine[key]
		delete(mine, key)
		before, order := entryText(base, was[key]), pack.CompareVersions(e.Version, theirs.Version)
		switch {
		case !have || entryText(local, e) == before || order < 0:
			copyEntry(merged, hosted, theirs)
		case order > 0 || entryText(hosted, theirs) == before:
			copyEntry(merged, local, e)
		case e.SHA256 == theirs.SHA256:
			copyEntry(merged, hosted, withNewLinks(theirs, e, was[key]))
		default:
			copyEntry(merged, hosted, theirs)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(mine)) {
		copyEntry(merged, local, mine[key])
	}
	return merged
}

// withNewLinks returns theirs with the links that mine has gained since before.
func withNewLinks(theirs, mine, before installer.Entry) installer.Entry {
	theirs.URLs = slices.Clone(theirs.URLs)
	for _, link := range mine.URLs {
		if !hasLink(theirs, link) && !hasLink(before, link) {
			theirs.URLs = append(theirs.URLs, link)
		}
	}
	if theirs.Page == before.Page || theirs.Page == "" && mine.Page != before.Page {
		theirs.Page = cmp.Or(mine.Page, theirs.Page)
	}
	return theirs
}

// mergeAllButEntries takes each licence, and the other keys as one, from the local index if only that has changed them.
func mergeAllButEntries(base, local, hosted *installer.Index) *installer.Index {
	otherKeys := func(x installer.Index) string {
		x.Entries, x.Licences = nil, nil
		return encoded(x)
	}
	licence := func(x *installer.Index, key string) string {
		return encoded(installer.Index{Licences: map[string]installer.Licence{key: x.Licences[key]}})
	}
	merged := withoutEntries(hosted)
	licences := merged.Licences
	if len(local.Base) > 0 && otherKeys(*hosted) == otherKeys(*base) {
		merged = withoutEntries(local)
	}
	merged.Licences = licences
	for key, mine := range local.Licences {
		if _, defined := licences[key]; !defined || licence(hosted, key) == licence(base, key) {
			licences[key] = mine
		}
	}
	return merged
}
