package catalog

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
)

// An Identity tells entries apart. The city and the version are part of it because an entry that
// someone wrote by hand may have no hash.
type Identity struct{ city, version, sha256 string }

// Identity is equal for the entries of one pack, in any catalog.
func (e Entry) Identity() Identity { return Identity{e.CityKey(), e.Version, e.SHA256} }

// ByIdentity returns the entries by [Entry.Identity]. The pointers are valid until an entry is added.
func (c *Catalog) ByIdentity() map[Identity]*Entry {
	entries := make(map[Identity]*Entry, len(c.Entries))
	for i := range c.Entries {
		entries[c.Entries[i].Identity()] = &c.Entries[i]
	}
	return entries
}

// Merge adds to c the entries, links and builds that only other has. Where both know a link, the
// later verdict wins. In all else c wins, and its withdrawals apply to the added entries too.
func (c *Catalog) Merge(other *Catalog) {
	places := make(map[Identity]int, len(c.Entries))
	for i, e := range c.Entries {
		places[e.Identity()] = i
	}
	for _, e := range other.Entries {
		if text, known := other.TermsOf(e); known {
			e.Terms = c.AddTerms(text)
		}
		if i, known := places[e.Identity()]; known {
			c.Entries[i].merge(e)
			continue
		}
		e.Links, e.Licences = slices.Clone(e.Links), c.addLicencesOf(other, e)
		places[e.Identity()] = len(c.Entries)
		c.Entries = append(c.Entries, e)
	}
	c.AddBuilds(slices.DeleteFunc(slices.Clone(other.Builds), func(b Build) bool { return c.VersionOf(b.Fingerprint) != "" })...)
	for _, city := range other.Base {
		if !slices.Contains(c.Base, city) {
			c.Base = append(c.Base, city)
		}
	}
	c.Extra = mergeExtra(c.Extra, other.Extra)
	c.SetWithdraw(c.Withdraw)
}

// mergeExtra returns the keys of both. It changes neither, since clones of a catalog share them.
func mergeExtra(ours, theirs jsonfile.Object) jsonfile.Object {
	if len(theirs) == 0 {
		return ours
	}
	merged := maps.Clone(theirs)
	maps.Copy(merged, ours)
	return merged
}

// addLicencesOf returns the keys that an entry of another catalog has in this one.
func (c *Catalog) addLicencesOf(other *Catalog, e Entry) []string {
	keys := slices.Clone(e.Licences)
	for i, key := range keys {
		if l, defined := other.Licence(key); defined {
			keys[i] = c.AddLicence(key, l)
		}
	}
	return keys
}

func (e *Entry) merge(other Entry) {
	e.Fault, e.Terms, e.Source = cmp.Or(e.Fault, other.Fault), cmp.Or(e.Terms, other.Terms), cmp.Or(e.Source, other.Source)
	if len(e.Inputs) == 0 {
		e.Inputs = other.Inputs
	}
	// A value that can't be read is kept in Extra too, and it would make a good entry unusable.
	if len(other.Extra) > 0 && other.CheckValues() == nil {
		e.Extra = mergeExtra(e.Extra, other.Extra)
	}
	for _, l := range other.Links {
		switch known := e.Link(l.URL); {
		case known == nil:
			e.Links = append(e.Links, l)
		case l.Since.After(known.Since):
			*known = l
		}
	}
}
