package settings

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Shared are the settings that the repository holds: the keys that shape packs and entries.
type Shared struct {
	// Keys holds each value under a name such as "version" or "city.Lyon.version". The value of
	// a key that names a file is what [TextValue] gives.
	Keys     map[string]string
	Withdraw []string
}

// sharedFolder, beside the settings, is the only place to which a text from the repository is written.
const sharedFolder = "shared"

var (
	textValue     = regexp.MustCompile(`^([0-9a-f]{64}) (.+)$`)
	textExtension = regexp.MustCompile(`(?i)\.(txt|md|csv|tsv|tmpl)$`)
)

// TextValue returns the shared value of a key that names a file: the file's hash, and then its name.
func TextValue(name string, data []byte) string { return safefile.HashBytes(data) + " " + name }

// TextPath returns the path, in the repository, of the text with that hash.
func TextPath(sha256 string) string { return "texts/" + sha256[:16] + ".txt" }

// Shared returns the settings to keep in the repository, and the texts that they name, by [TextPath].
func (f *File) Shared() (Shared, map[string][]byte, error) {
	shared := Shared{Keys: map[string]string{}, Withdraw: f.Get("", Withdraw)}
	files, reader := map[string][]byte{}, newTexts(f.pending)
	for _, l := range f.lines {
		k := Named(l.key)
		if k == nil || !k.IsPerCity() || l.table.builds {
			continue
		}
		value := strings.Join(f.valuesOf(k, l), "")
		if k.kind == path && value != "" {
			data, err := reader.read(k, value)
			if err != nil {
				return shared, nil, err
			}
			value = TextValue(filepath.Base(value), data)
			files[TextPath(safefile.HashBytes(data))] = data
		}
		if l.table.city != "" {
			shared.Keys["city."+l.table.city+"."+k.Name] = value
		} else if value != "" && value != "false" {
			shared.Keys[k.Name] = value
		}
	}
	return shared, files, nil
}

// A sharedKey is one key of Shared. The zero sharedKey is a key that isn't set.
type sharedKey struct {
	city  string
	key   *Key
	value string
}

// byID returns the keys by a name that doesn't depend on how their city is spelt.
// It leaves out any key that may not be shared, since the repository may not name a program or a path.
func (s Shared) byID() map[string]sharedKey {
	keys := map[string]sharedKey{}
	for name, value := range s.Keys {
		city := ""
		if rest, inTable := strings.CutPrefix(name, "city."); inTable && strings.Contains(rest, ".") {
			dot := strings.LastIndex(rest, ".")
			city, name = rest[:dot], rest[dot+1:]
		}
		if k := Named(name); k != nil && k.IsPerCity() {
			keys[tableOf(city).cityKey+" "+name] = sharedKey{city, k, value}
		}
	}
	return keys
}

// equals compares texts by their content, since each maintainer may name the file as they like.
func (a sharedKey) equals(b sharedKey) bool {
	if a.key != b.key || a.key == nil || a.key.kind != path {
		return a.key == b.key && a.value == b.value
	}
	hashA, _, _ := strings.Cut(a.value, " ")
	hashB, _, _ := strings.Cut(b.value, " ")
	return hashA == hashB
}

func (a sharedKey) String() string {
	switch m := textValue.FindStringSubmatch(a.value); {
	case a.key == nil:
		return "not set"
	case a.key.kind == path && m != nil:
		return fmt.Sprintf("%s (SHA-256 %.8s)", m[2], m[1])
	}
	return quote(a.value)
}

// Changes names the keys that differ, such as "version", or "version of Oslo" if only a city's table does.
func (s Shared) Changes(other Shared) []string {
	a, b := s.byID(), other.byID()
	all := maps.Clone(a)
	maps.Copy(all, b)
	cities := map[string][]string{} // by the key's name; "" stands for the top of the file
	for id, k := range all {
		if !a[id].equals(b[id]) {
			cities[k.key.Name] = append(cities[k.key.Name], k.city)
		}
	}
	var changes []string
	for name, changed := range cities {
		switch {
		case slices.Contains(changed, ""):
		case len(changed) == 1:
			name += " of " + changed[0]
		default:
			name += fmt.Sprintf(" of %d cities", len(changed))
		}
		changes = append(changes, name)
	}
	slices.Sort(changes)
	return changes
}

// ErrNotTakenIn matches the error of [File.TakeIn] for a value or a text of the repository that can't be used. No key is edited then.
var ErrNotTakenIn = errors.New("can't be used")

// TakeIn edits the file to take in what has changed in the repository. Before is what the repository
// held when it was last seen, and now is what it holds. Fetch returns a text by its [TextPath] and hash.
//
// A key that has changed both here and there is an error, unless flags give it a value.
func (f *File) TakeIn(before, now Shared, flags Flags, fetch func(path, sha256 string) ([]byte, error)) error {
	changed, conflicts, err := f.compareShared(before, now, flags)
	if err != nil {
		return err
	}
	texts := map[string][]byte{} // by the value that names each
	for _, k := range changed {
		if err := k.prepare(texts, fetch); err != nil {
			return fmt.Errorf("the repository's %s %w: %w", k.key.Name, ErrNotTakenIn, err)
		}
	}
	f.takeInWithdrawals(before.Withdraw, now.Withdraw)
	for _, k := range changed {
		switch {
		case k.isDeleted:
			f.Delete(k.city, k.key)
		case k.value == "":
			f.Set(k.city, k.key)
		case k.key.kind == path:
			_, name, _ := strings.Cut(k.value, " ")
			f.Set(k.city, k.key, f.KeepText(k.key, name, texts[k.value]))
		default:
			f.Set(k.city, k.key, k.value)
		}
	}
	return errors.Join(conflicts...)
}

// A sharedChange is a key that others have set or deleted.
type sharedChange struct {
	sharedKey
	isDeleted bool
}

// compareShared returns the keys to take from the repository, and an error for each that has changed here too.
func (f *File) compareShared(before, now Shared, flags Flags) (changed []sharedChange, conflicts []error, err error) {
	if len(before.Changes(now)) == 0 {
		return nil, nil, nil
	}
	shared, _, err := f.Shared()
	if err != nil {
		return nil, nil, err
	}
	ours, base, theirs := shared.byID(), before.byID(), now.byID()
	all := maps.Clone(base)
	maps.Copy(all, theirs)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		// Deleting a key here is the way to accept the repository's value.
		isSetHere := ours[id].key != nil && !ours[id].equals(base[id])
		switch k := all[id]; {
		case theirs[id].equals(base[id]) || theirs[id].equals(ours[id]):
		case isSetHere && !flags.settles(k):
			conflicts = append(conflicts, f.conflict(k, ours[id], theirs[id]))
		default:
			changed = append(changed, sharedChange{k, theirs[id].key == nil})
		}
	}
	return changed, conflicts, nil
}

// prepare checks a new value, and adds to texts the one that it names.
func (k sharedChange) prepare(texts map[string][]byte, fetch func(path, sha256 string) ([]byte, error)) (err error) {
	if k.isDeleted || k.value == "" {
		return nil
	}
	if k.key.kind != path {
		return k.key.set(new(Settings), k.value)
	}
	m := textValue.FindStringSubmatch(k.value)
	if m == nil {
		return errors.New("it is not a hash and a file's name")
	}
	if _, isFetched := texts[k.value]; !isFetched {
		texts[k.value], err = fetch(TextPath(m[1]), m[1])
	}
	return err
}

// settles reports whether the flags say which value a key must have.
func (f Flags) settles(k sharedKey) bool {
	isForAll := k.key.scope == forAll || !f.Has(Only) && !f.Has(Lot)
	namesCity := slices.ContainsFunc(f[Only], func(city string) bool { return tableOf(city).is(tableOf(k.city)) })
	return f.Has(k.key) && (isForAll || namesCity)
}

func (f *File) conflict(k, ours, theirs sharedKey) error {
	name, flags := k.key.Name, "--"+k.key.Name
	if k.city != "" {
		name, flags = name+" of "+k.city, "--only "+quoteKey(k.city)+" "+flags
	}
	return hint.Wrapf(fmt.Errorf("%s was changed both here and in the repository: it is %s in %s, and %s there", name, ours, f.Path, theirs),
		"agree on one value, and run produce once with %s and that value; or delete the key here to take the repository's", flags)
}

// KeepText has Save write a text that the maintainer has no file for, and returns its path. The
// text goes in a folder beside the settings, under that name if it is a safe one and is free.
func (f *File) KeepText(k *Key, name string, data []byte) string {
	if names.CheckFile(name) != nil || !textExtension.MatchString(name) {
		name = k.Name + ".txt"
	}
	for _, prefix := range []string{"", safefile.HashBytes(data)[:8] + "-"} {
		path := filepath.Join(f.dir(), sharedFolder, prefix+name)
		known, err := newTexts(f.pending).read(k, path)
		switch {
		case err == nil && bytes.Equal(known, data):
			return path
		case err != nil && !safefile.Exists(path):
			f.AddText(path, data)
			return path
		}
	}
	// Both names are taken by files that someone has edited, and those must not be overwritten.
	return f.KeepText(k, "new-"+name, data)
}

// takeInWithdrawals treats each name as a key of its own, so two maintainers' withdrawals never conflict.
func (f *File) takeInWithdrawals(before, now []string) {
	in := func(list []string) func(string) bool {
		keys := map[string]bool{}
		for _, item := range list {
			keys[withdrawalKey(item)] = true
		}
		return func(item string) bool { return keys[withdrawalKey(item)] }
	}
	added := slices.DeleteFunc(slices.Clone(now), in(before))
	added = slices.DeleteFunc(added, func(item string) bool { return addWithdrawal(new(Settings), item) != nil })
	removed := slices.DeleteFunc(slices.Clone(before), in(now))
	ours := f.Get("", Withdraw)
	merged := addWithdrawals(slices.DeleteFunc(slices.Clone(ours), in(removed)), added)
	if !slices.Equal(merged, ours) {
		f.setForAll(Withdraw, merged)
	}
}
