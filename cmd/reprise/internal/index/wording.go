package index

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// The licence of legacy maps has their credits' paragraph for a title. While published packs
// differ in that paragraph, each further wording has a numbered key, such as lifeplay_ancienne_2.
var (
	inherited      = odbl.IndexLicences(true)[1]
	isInheritedKey = regexp.MustCompile(`^` + inherited.Key + `(_\d+)?$`).MatchString
)

// A wording is a paragraph that a pack's credits may have, and the title that stands for it.
type wording struct {
	text  string // as a names.Key
	title string
}

// ReadWording returns the paragraph in a UTF-8 file, or "" if there is no path.
func ReadWording(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	const maxWordingBytes = 64 << 10
	data, err := safefile.ReadSmall(path, maxWordingBytes)
	text := strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n"))
	switch {
	case err != nil:
		return "", err
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", hint.Wrap(fmt.Errorf("%s is not UTF-8 text", path), "in Notepad, choose Save as, and UTF-8 as its encoding")
	case text == "":
		return "", hint.Wrap(fmt.Errorf("%s is empty", path), "write the new wording in it")
	}
	return text, nil
}

func (u *update) inheritedKeys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(u.index.Licences)), func(key string) bool { return !isInheritedKey(key) })
}

// findWordings lists the wording given, those of the index, and the built-in one.
func (u *update) findWordings(packs []*candidate) {
	add := func(text, title string) {
		if key := names.Key(text); key != "" {
			u.wordings = append(u.wordings, wording{key, title})
		}
	}
	var given []string
	for _, text := range u.InheritedTexts {
		text = strings.Join(strings.Fields(text), " ")
		add(text, text)
		given = append(given, text)
	}
	for _, key := range u.inheritedKeys() {
		add(u.index.Licences[key].Title, u.index.Licences[key].Title)
	}
	// A title that is no pack's wording was written by hand, for the packs that have the built-in one.
	title := cmp.Or(u.index.Licences[inherited.Key].Title, inherited.Title)
	text := names.Key(title)
	if slices.Contains(given, title) || slices.ContainsFunc(packs, func(c *candidate) bool { return strings.Contains(c.facts.Credits, text) }) {
		title = inherited.Title
	}
	add(inherited.Title, title)
}

// inheritedKey returns the key of the licence whose title is the paragraph in a pack's credits.
func (u *update) inheritedKey(e, old installer.Entry, c *candidate) string {
	var found wording
	for _, w := range u.wordings {
		// A wording may be an earlier one cut short, and is then in the credits of both.
		if len(w.text) > len(found.text) && strings.Contains(w.text, found.text) && strings.Contains(c.facts.Credits, w.text) {
			found = w
		}
	}
	if found.title != "" {
		return u.keyOfTitle(found.title)
	}
	if i := slices.IndexFunc(old.Licences, isInheritedKey); i >= 0 && old.SHA256 == e.SHA256 {
		return old.Licences[i]
	}
	if pack.CompareVersions(c.Version, pack.DataVersion) > 0 {
		u.note(e.City, "warning: its CREDITS.txt doesn't have the title of its licence "+inherited.Key+"; if it was reworded, pass --inherited-text")
	}
	return inherited.Key
}

func (u *update) keyOfTitle(title string) string {
	for _, key := range u.inheritedKeys() {
		if u.index.Licences[key].Title == title {
			return key
		}
	}
	for n := 2; ; n++ {
		key := inherited.Key + "_" + strconv.Itoa(n)
		if _, taken := u.index.Licences[key]; !taken {
			u.define(odbl.IndexLicence{Key: key, Title: title, File: u.index.Licences[inherited.Key].File})
			return key
		}
	}
}

// dropUnusedWordings removes the numbered keys that no entry has. A wording that all entries share takes the plain key.
func (u *update) dropUnusedWordings() {
	used := map[string]bool{}
	for _, e := range u.index.Entries {
		for _, key := range e.Licences {
			used[strings.ToLower(key)] = true
		}
	}
	var inUse []string
	for _, key := range u.inheritedKeys() {
		if used[key] {
			inUse = append(inUse, key)
		} else if key != inherited.Key {
			delete(u.index.Licences, key)
		}
	}
	plain, defined := u.index.Licences[inherited.Key]
	if !defined || len(inUse) != 1 || inUse[0] == inherited.Key {
		return
	}
	plain.Title, plain.File = u.index.Licences[inUse[0]].Title, u.index.Licences[inUse[0]].File
	u.index.Licences[inherited.Key] = plain
	delete(u.index.Licences, inUse[0])
	for _, e := range u.index.Entries {
		if i := slices.IndexFunc(e.Licences, func(key string) bool { return strings.EqualFold(key, inUse[0]) }); i >= 0 {
			e.Licences[i] = inherited.Key
		}
	}
}
