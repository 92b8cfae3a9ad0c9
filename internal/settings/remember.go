package settings

import (
	"maps"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// OneRun returns the flags that replace their keys for one run only.
func (f Flags) OneRun() Flags {
	flags := maps.Clone(f)
	maps.DeleteFunc(flags, func(k *Key, _ []string) bool { return k.IsSaved() })
	return flags
}

// Remember writes in the file the flags that count for the whole folder. It writes the inputs too, if the file has none yet.
func (f *File) Remember(flags Flags) {
	for _, k := range Keys {
		switch {
		case !flags.Has(k):
		case k == Withdraw && len(flags[k]) > 0:
			f.Set("", k, addWithdrawals(f.Get("", k), flags[k])...)
		case k.scope == forFolder || k.scope == forAll:
			f.setForAll(k, flags[k])
		case k == Inputs && !f.Has("", k):
			f.Set("", k, flags[k]...)
		}
	}
}

// RememberForAll writes the flags of scope forChosen at the top of the file, and removes those keys from the cities' tables.
func (f *File) RememberForAll(flags Flags) {
	for _, k := range Keys {
		if k.scope == forChosen && flags.Has(k) {
			f.setForAll(k, flags[k])
		}
	}
}

// RememberFor writes the flags of scope forChosen in the tables of some cities.
func (f *File) RememberFor(flags Flags, cities []string) {
	for _, k := range Keys {
		if k.scope != forChosen || !flags.Has(k) {
			continue
		}
		for _, city := range cities {
			f.SetFor(city, k, flags[k]...)
		}
	}
}

// SetFor gives one city a value. Its table holds the key only if the top of the file has another value.
func (f *File) SetFor(city string, k *Key, values ...string) {
	if f.same(k, withoutFalse(f.Get("", k)), withoutFalse(values)) {
		f.Delete(city, k)
	} else {
		f.Set(city, k, values...)
	}
}

func (f *File) setForAll(k *Key, values []string) {
	if len(withoutFalse(values)) == 0 {
		f.Delete("", k)
	} else {
		f.Set("", k, values...)
	}
	for _, city := range f.citiesWith(k) {
		f.Delete(city, k)
	}
}

// withoutFalse makes a switch that is off equal to one that isn't set.
func withoutFalse(values []string) []string {
	if slices.Equal(values, []string{"false"}) {
		return nil
	}
	return values
}

func (f *File) citiesWith(k *Key) []string {
	var cities []string
	for _, l := range f.lines {
		if l.key == k.Name && l.table.city != "" {
			cities = append(cities, l.table.city)
		}
	}
	return cities
}

func addWithdrawals(list, more []string) []string {
	for _, item := range more {
		if !slices.ContainsFunc(list, func(other string) bool { return withdrawalKey(other) == withdrawalKey(item) }) {
			list = append(list, item)
		}
	}
	return list
}

// withdrawalKey is equal for the spellings of one withdrawal.
func withdrawalKey(item string) string {
	city, version, _ := strings.Cut(item, "@")
	return pack.CityKey(strings.TrimSpace(city)) + "@" + strings.TrimSpace(version)
}

func samePath(a, b string) bool { return a != "" && b != "" && safefile.Same(a, b) }
