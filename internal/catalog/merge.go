package catalog

import (
	"cmp"
	"maps"
	"slices"
)

// identity tells entries apart. The id and version are part of it because an entry that someone
// wrote by hand may have no hash.
type identity struct{ city, version, sha256 string }

func (e Entry) identity() identity { return identity{e.CityKey(), e.Version, e.SHA256} }

// Merge adds to c the entries, links and builds that only other has. Where both know a link, the
// later verdict wins. In all else c wins, and its withdrawals apply to the added entries too.
func (c *Catalog) Merge(other *Catalog) {
	places := make(map[identity]int, len(c.Entries))
	for i, e := range c.Entries {
		places[e.identity()] = i
	}
	for _, e := range other.Entries {
		if text, known := other.TermsOf(e); known {
			e.Terms = c.AddTerms(text)
		}
		if i, known := places[e.identity()]; known {
			c.Entries[i].merge(e)
			continue
		}
		e.Links, e.Licences = slices.Clone(e.Links), c.addLicencesOf(other, e)
		places[e.identity()] = len(c.Entries)
		c.Entries = append(c.Entries, e)
	}
	c.AddBuilds(slices.DeleteFunc(slices.Clone(other.Builds), func(b Build) bool { return c.VersionOf(b.Fingerprint) != "" })...)
	for _, city := range other.Base {
		if !slices.Contains(c.Base, city) {
			c.Base = append(c.Base, city)
		}
	}
	if len(other.Extra) > 0 {
		extra := maps.Clone(other.Extra)
		maps.Copy(extra, c.Extra)
		c.Extra = extra
	}
	c.SetWithdraw(c.Withdraw)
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
	for _, l := range other.Links {
		switch known := e.Link(l.URL); {
		case known == nil:
			e.Links = append(e.Links, l)
		case l.Since.After(known.Since):
			*known = l
		}
	}
}
