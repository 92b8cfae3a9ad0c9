package catalog

import (
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// Withdrawals is a list such as ["Agen", "Lyon@1.0.3"], prepared for lookups. It holds the
// withdrawn versions by [pack.CityKey]. An empty version stands for the whole city.
type Withdrawals map[string][]string

// NewWithdrawals prepares a list of cities, each with or without "@version".
func NewWithdrawals(list []string) Withdrawals {
	w := Withdrawals{}
	for _, item := range list {
		key, version := SplitWithdrawal(item)
		w[key] = append(w[key], version)
	}
	return w
}

// SplitWithdrawal returns the [pack.CityKey] of a withdrawal's city, and its version or "".
func SplitWithdrawal(item string) (cityKey, version string) {
	city, version, _ := strings.Cut(item, "@")
	return pack.CityKey(strings.TrimSpace(city)), strings.TrimSpace(version)
}

// HasCity reports whether every version of a city is withdrawn.
func (w Withdrawals) HasCity(city string) bool { return slices.Contains(w[pack.CityKey(city)], "") }

// HasVersion reports whether a city is withdrawn, whole or in that version.
func (w Withdrawals) HasVersion(city, version string) bool {
	return hasVersion(w[pack.CityKey(city)], version)
}

// Has reports whether an entry is withdrawn. The entry may come from any list.
func (w Withdrawals) Has(e Entry) bool {
	return hasVersion(w[e.CityKey()], e.Version) || w.HasVersion(e.City, e.Version)
}

func hasVersion(withdrawn []string, version string) bool {
	return slices.ContainsFunc(withdrawn, func(v string) bool { return v == "" || pack.CompareVersions(v, version) == 0 })
}

// SetWithdraw replaces the catalog's withdrawals, and marks or unmarks each entry to match.
func (c *Catalog) SetWithdraw(list []string) {
	c.Withdraw = slices.Compact(slices.SortedFunc(slices.Values(list), names.Compare))
	w := NewWithdrawals(list)
	for i := range c.Entries {
		c.Entries[i].Withdrawn = w.Has(c.Entries[i])
	}
}
