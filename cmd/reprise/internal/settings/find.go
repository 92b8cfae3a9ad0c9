package settings

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	defaultOutput = "night"
	cookScript    = "cook.ps1"
)

// addFound gives the options that have no value what dir plainly holds for them.
func addFound(values options.Values, dir string) {
	found := map[*options.Option][]string{}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if o := optionFor(dir, e.Name()); o != nil {
			found[o] = append(found[o], e.Name())
		}
	}
	if slices.Contains(found[options.Inputs], odbl.InheritedCollection) {
		found[options.Inputs] = []string{odbl.InheritedCollection}
	}
	// An engine and its arguments go together.
	if script := found[options.EngineArg]; script != nil && !values.Has(options.Engine) && !values.Has(options.EngineArg) {
		found[options.Engine], found[options.EngineArg] = []string{"pwsh"}, []string{"-File", script[0]}
	} else {
		delete(found, options.EngineArg)
	}
	for o, paths := range found {
		// Of several candidates for one place, none is plainly the one.
		isPlain := len(paths) == 1 || o.List && o != options.Inputs
		if !values.Has(o) && isPlain {
			values.Set(o, paths...)
		}
	}
	if !values.Has(options.Output) {
		values.Set(options.Output, defaultOutput)
	}
}

// optionFor returns the option that a file or folder of dir would be a value of, or nil.
func optionFor(dir, name string) *options.Option {
	switch strings.ToLower(name) {
	case "liens.csv", "links.csv":
		return options.Links
	case "sources.csv", "sources.md":
		return options.Sources
	case cookScript:
		return options.EngineArg
	}
	if safefile.IsFile(filepath.Join(dir, name, "night.json")) {
		return options.Output
	}
	entries, _ := os.ReadDir(filepath.Join(dir, name))
	var found *options.Option
	for _, e := range entries {
		_, notPack := pack.ParseName(e.Name())
		switch ext := strings.ToLower(path.Ext(e.Name())); {
		case notPack == nil:
			return options.Packs
		case strings.EqualFold(e.Name(), path.Base(odbl.IndexLicences(false)[0].File)):
			return options.Licences
		case ext == ".zip" || ext == ".uasset":
			found = options.Inputs
		}
	}
	return found
}

// examplesFor returns what a new file shows, as a comment, for the usual keys that it doesn't set.
func examplesFor(values options.Values) options.Values {
	examples := options.Values{}
	examples.Set(options.Inputs, odbl.InheritedCollection)
	examples.Set(options.Packs, "old-packs")
	examples.Set(options.CollectionURL, "https://mega.nz/folder/…")
	examples.Set(options.Sources, "sources.md")
	examples.Set(options.New, "true")
	examples.Set(options.Engine, "pwsh")
	examples.Set(options.EngineArg, "-File", cookScript)
	examples.Set(options.Links, path.Join(filepath.ToSlash(values.Text(options.Output)), index.ToUploadName))
	examples.Set(options.Licences, `D:\LifePlay\Content\Data\Licenses`)
	examples.Set(options.Withdraw, "Beaverton")
	examples.Set(options.To, "https://HOST/OWNER/REPO")
	return examples
}
