package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	defaultOutput = "night"
	cookScript    = "cook.ps1"
)

// examples are shown as comments for the usual keys that a new file doesn't set.
var examples = map[*Key]string{
	Inputs:        `['NEW Maps']`,
	Packs:         `['old-packs']`,
	Withdraw:      `['Beaverton', 'Lyon@1.0.3']`,
	CollectionURL: `'https://mega.nz/folder/ID'`,
	Sources:       `'sources.md'`,
	Places:        `'cities500.zip'`,
	Version:       `'1.0.3'`,
	New:           `true`,
	LicenceText:   `'terms.txt'`,
	Engine:        `'pwsh'`,
	EngineArg:     `['-File', 'cook.ps1']`,
	To:            `'https://HOST/OWNER/REPO'`,
	Licences:      `'D:\LifePlay\Content\Data\Licenses'`,
}

// Init returns new settings at path. Each key is as the flags give it, or else as the output
// folder's own settings have it, or else what lies beside path.
func Init(path string, flags Flags) *File {
	f, values := Empty(path), findBeside(filepath.Dir(path), flags)
	own, err := Open(filepath.Join(values.Text(Output), FileName))
	if err != nil {
		own = Empty(path)
	}
	for _, k := range Keys {
		if own.Has("", k) && !flags.Has(k) && k != Output {
			values[k] = own.Get("", k)
		}
		text := "\n# " + strings.ToUpper(k.Usage[:1]) + k.Usage[1:] + ".\n"
		switch {
		case len(values[k]) > 0:
			text += k.Name + " = " + f.encode(k, values[k]) + "\n"
		case examples[k] == "":
			continue
		case k == CollectionURL || k == Sources:
			text += "# Set this before the first night. It goes in every pack, so adding it later means a new version.\n"
			fallthrough
		default:
			text += "# " + k.Name + " = " + examples[k] + "\n"
		}
		f.insert(len(f.text), text)
	}
	for _, l := range own.lines {
		if l.table != (table{}) {
			f.copyLine(own, l)
		}
	}
	return f
}

// findBeside returns the flags, and for the keys that they lack, what dir plainly holds.
func findBeside(dir string, flags Flags) Flags {
	found := Flags{}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if k := keyFor(filepath.Join(dir, e.Name())); k != nil {
			found[k] = append(found[k], filepath.Join(dir, e.Name()))
		}
	}
	if usual := filepath.Join(dir, odbl.InheritedCollection); slices.Contains(found[Inputs], usual) {
		found[Inputs] = []string{usual}
	}
	// An engine and its arguments go together.
	if script := found[EngineArg]; script != nil && !flags.Has(Engine) {
		found[Engine], found[EngineArg] = []string{"pwsh"}, []string{"-File", script[0]}
	} else {
		delete(found, EngineArg)
	}
	if flags.Has(EngineArg) {
		delete(found, Engine)
	}
	for k, paths := range found {
		// Of several candidates for one place, none is plainly the right one.
		if len(paths) > 1 && (!k.list || k == Inputs) {
			delete(found, k)
		}
	}
	if !found.Has(Output) {
		found[Output] = []string{filepath.Join(dir, defaultOutput)}
	}
	for k, values := range flags {
		found[k] = values
	}
	return found
}

// keyFor returns the key that a file or a folder would be a value of, or nil.
func keyFor(path string) *Key {
	switch strings.ToLower(filepath.Base(path)) {
	case "liens.csv", "links.csv":
		return Links
	case "sources.csv", "sources.md":
		return Sources
	case "cities500.zip", "cities500.txt":
		return Places
	case cookScript:
		return EngineArg
	}
	if safefile.IsFile(filepath.Join(path, "night.json")) {
		return Output
	}
	var found *Key
	entries, _ := os.ReadDir(path)
	for _, e := range entries {
		_, nameErr := pack.ParseName(e.Name())
		switch ext := strings.ToLower(filepath.Ext(e.Name())); {
		case nameErr == nil:
			return Packs
		case strings.EqualFold(e.Name(), filepath.Base(odbl.IndexLicences(false)[0].File)):
			return Licences
		case ext == ".zip" || ext == ".uasset":
			found = Inputs
		}
	}
	return found
}
