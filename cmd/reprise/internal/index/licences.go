package index

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const licenceFolder = "Data/Licenses"

// define adds a licence if the index lacks it.
func (u *update) define(l odbl.IndexLicence) {
	if _, ok := u.index.Licences[l.Key]; !ok {
		u.index.Licences[l.Key] = installer.Licence{Title: l.Title, File: l.File}
	}
}

// setLicences gives e the licences of its pack, beside those that it has.
func (u *update) setLicences(e *installer.Entry, old installer.Entry, c *candidate) {
	e.Licences = slices.Clone(e.Licences)
	for _, l := range odbl.IndexLicences(c.facts.Legacy) {
		u.define(l)
		if l.Key == inherited.Key {
			l.Key = u.inheritedKey(*e, old, c)
			e.Licences = slices.DeleteFunc(e.Licences, func(key string) bool { return key != l.Key && isInheritedKey(key) })
		}
		if !slices.Contains(e.Licences, l.Key) {
			e.Licences = append(e.Licences, l.Key)
		}
	}
}

// readLicenceTexts reads, from LicencesDir, the text of each licence that the index has or may get.
func (u *update) readLicenceTexts() error {
	if u.LicencesDir == "" {
		return nil
	}
	entries, err := os.ReadDir(u.LicencesDir)
	if err != nil {
		return hint.Wrap(err, "--licences takes the folder that holds the licence texts")
	}
	required := map[string]bool{}
	for _, l := range u.index.Licences {
		required[strings.ReplaceAll(l.File, `\`, "/")] = false
	}
	for _, l := range odbl.IndexLicences(true) {
		if _, redefined := u.index.Licences[l.Key]; !redefined || u.index.Licences[l.Key].File == l.File {
			required[l.File] = true
		}
	}
	u.texts = map[string][]byte{}
	for _, file := range slices.Sorted(maps.Keys(required)) {
		name := path.Base(file)
		i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), name) })
		switch {
		case i < 0 && required[file]:
			return hint.Wrapf(fmt.Errorf("%s has no %s, which players must be able to read", u.LicencesDir, name),
				"give --licences the game's Content/%s", licenceFolder)
		case i < 0 || !strings.EqualFold(file, licenceFolder+"/"+name):
			u.note(file, "this licence text is not copied; put it beside the index yourself")
			continue
		}
		const maxTextBytes = 4 << 20
		u.texts[file], err = safefile.ReadSmall(filepath.Join(u.LicencesDir, entries[i].Name()), maxTextBytes)
		if err != nil {
			return err
		}
	}
	return nil
}
