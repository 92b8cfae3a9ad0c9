package settings

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	defaultOutput = "night"
	cookScript    = "cook.ps1"
)

// addFound gives the keys that have no value what dir plainly holds for them.
func addFound(values map[string][]string, dir string) {
	found := map[string][]string{}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if key := keyFor(dir, e.Name()); key != "" {
			found[key] = append(found[key], e.Name())
		}
	}
	if slices.Contains(found[inputsKey], odbl.InheritedCollection) {
		found[inputsKey] = []string{odbl.InheritedCollection}
	}
	// An engine and its arguments go together.
	if script := found[engineArgKey]; script != nil && values[engineKey] == nil && values[engineArgKey] == nil {
		found[engineKey], found[engineArgKey] = []string{"pwsh"}, []string{"-File", script[0]}
	} else {
		delete(found, engineArgKey)
	}
	for key, paths := range found {
		// Of several candidates for one place, none is plainly the one.
		isPlain := len(paths) == 1 || slices.Contains([]string{"packs", "links", engineArgKey}, key)
		if values[key] == nil && isPlain {
			values[key] = paths
		}
	}
	if values["output"] == nil {
		values["output"] = []string{defaultOutput}
	}
}

// keyFor returns the key that a file or folder of dir would be a value of, or "".
func keyFor(dir, name string) string {
	switch strings.ToLower(name) {
	case "liens.csv", "links.csv":
		return "links"
	case "sources.csv":
		return "sources"
	case cookScript:
		return engineArgKey
	}
	if safefile.IsFile(filepath.Join(dir, name, "night.json")) {
		return "output"
	}
	entries, _ := os.ReadDir(filepath.Join(dir, name))
	key := ""
	for _, e := range entries {
		_, notPack := pack.ParseName(e.Name())
		switch ext := strings.ToLower(path.Ext(e.Name())); {
		case notPack == nil:
			return "packs"
		case strings.EqualFold(e.Name(), path.Base(odbl.IndexLicences(false)[0].File)):
			return "licences"
		case ext == ".zip" || ext == ".uasset":
			key = inputsKey
		}
	}
	return key
}

// examplesFor returns what a new file shows, as a comment, for the usual keys that it doesn't set.
func examplesFor(values map[string][]string) map[string][]string {
	return map[string][]string{
		inputsKey:    {odbl.InheritedCollection},
		"packs":      {"old-packs"},
		engineKey:    {"pwsh"},
		engineArgKey: {"-File", cookScript},
		"links":      {path.Join(filepath.ToSlash(values["output"][0]), index.ToUploadName)},
		"licences":   {`D:\LifePlay\Content\Data\Licenses`},
	}
}
