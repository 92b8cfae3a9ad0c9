package campaign

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/odbl"
)

// Wanted is what the settings and the command line ask for one city.
type Wanted struct {
	City string
	settings.Spec
	Err error // why the Spec can't be read
	// SettingsLost is set when reprise.toml is gone, so that nothing can be compared with it.
	SettingsLost bool
	// ConvertOnly is set in a folder of conversions, which makes no packs.
	ConvertOnly  bool
	Withdrawn    catalog.Withdrawals
	Recook       bool
	EngineErr    error  // why the engine can't be started
	EngineDigest string // of its command, or "" if there is none
}

// Published is what players can get of one city.
type Published struct {
	Entries []PublishedPack // the newest first
	// Final is set if they are in a repository, where a version is never replaced.
	Final bool
}

// A PublishedPack is an entry of the catalog, with the paragraph that its licence has for a title.
type PublishedPack struct {
	catalog.Entry
	Paragraph string
}

// Files is what lies on the disk for one city, by name and hash.
type Files struct {
	// Source is the city's zip as a conversion would cite it. It is zero if no input has the city.
	// Its hash is left empty while there is nothing to compare it with.
	Source    odbl.Source
	SourceErr error // why the zip can't be used
	// HasConversion is set if there is an ODbL folder, and ConversionIntact if it holds the files on record.
	HasConversion, ConversionIntact bool

	Own        []PackFile // in the folder's packs
	Earlier    []PackFile // in the folders of earlier packs, the newest first
	NewestGame string     // of all the earlier packs, whatever their city

	Recipe      RecipeFile // that of the wanted version
	Checkpoints []string   // their file names
}

// A PackFile is a zip that has a pack's name.
type PackFile struct {
	Path string
	Name pack.Name
	// Checked is what pack.Check found. Of a pack that can only be a base, just the texts are read,
	// and the hash if there is a record to compare it with.
	pack.Checked
	Err error
	// IsCooked is set if its cooked files come from the engine, and not from an earlier pack. It is read only for a pack that has no record.
	IsCooked bool
}

// A RecipeFile is a recipe on the disk. The zero RecipeFile is one that isn't there.
// Of a recipe that was not edited, only the path and the digest may be known.
type RecipeFile struct {
	Path   string
	Err    error // why it can't be read
	Digest string
	// MatchesConversion is set if the hashes that it pins are those of the conversion on record.
	MatchesConversion bool
	// Start is what it starts from.
	Start Start
}

// A Made is a pack that reprise has made, in this folder or in another, with all that is known of it.
type Made struct {
	record.Pack
	Name    pack.Name
	File    *PackFile      // nil if it is not on this disk
	Entry   *catalog.Entry // nil if it is not published
	IsLocal bool           // the city's record has it
}

// IsOffered reports whether players can get the pack.
func (m Made) IsOffered() bool { return m.Entry != nil && m.Entry.IsOffered() }

func (m Made) isUnrecorded() bool { return !m.IsLocal && m.Entry == nil }

// fault says why the pack is unsound, or returns "".
func (m Made) fault() string {
	switch {
	case m.File != nil && m.File.Err != nil:
		return causeOf(m.File.Err)
	case m.Entry != nil:
		return m.Entry.Fault
	}
	return ""
}

// madePacks joins the record, the catalog and the disk by hash. It returns the packs from the
// newest version down, and within a version from the one that was made last.
func madePacks(r record.City, published Published, files Files) []Made {
	var all []Made
	find := func(sha256 string) *Made {
		i := slices.IndexFunc(all, func(m Made) bool { return m.SHA256 == sha256 })
		if i < 0 {
			all, i = append(all, Made{}), len(all)
		}
		return &all[i]
	}
	for _, p := range slices.Backward(r.Packs) {
		name, _ := pack.ParseName(p.Zip)
		if m := find(p.SHA256); !m.IsLocal {
			*m = Made{Pack: p, Name: name, IsLocal: true}
		}
	}
	for _, e := range published.Entries {
		if pack.CompareVersions(e.Version, pack.DataVersion) < 0 {
			continue
		}
		m := find(e.SHA256)
		m.Entry = &e.Entry
		if !m.IsLocal {
			m.Name = pack.Name{ID: e.Pack, Version: e.Version, GameVersion: e.GameMin}
			m.Pack = record.Pack{Inputs: inputsOfEntry(e.Entry), Zip: e.Zip, SHA256: e.SHA256, Bytes: e.Size, Paragraph: e.Paragraph}
		}
	}
	for _, f := range slices.Concat(files.Earlier, files.Own) {
		if i := slices.IndexFunc(all, func(m Made) bool { return m.SHA256 == f.SHA256 }); i >= 0 {
			all[i].File = &f
		}
	}
	slices.SortStableFunc(all, newestFirst)
	return all
}

func newestFirst(a, b Made) int { return pack.CompareVersions(b.Name.Version, a.Name.Version) }

// inputsOfEntry completes an entry's inputs with what any entry says, since those of earlier releases have none.
func inputsOfEntry(e catalog.Entry) record.Inputs {
	in := record.Inputs{}
	if source := pack.ParseSource(e.Source).SHA256; source != "" {
		in[record.Source], in[record.CookedFrom] = source, source
	}
	if e.GameMin != "" {
		in[record.Game] = e.GameMin
	}
	maps.Copy(in, e.Inputs)
	return in
}

// unrecorded describes a pack of the folder that no record tells of. Only its cooked files are of use.
func unrecorded(f PackFile) Made {
	in := record.Inputs{record.Source: f.Source.SHA256, record.CookedFrom: f.Source.SHA256, record.Game: f.Name.GameVersion}
	return Made{Pack: record.Pack{Inputs: in, Zip: filepath.Base(f.Path), SHA256: f.SHA256, Bytes: f.Bytes, Files: f.Files}, Name: f.Name, File: &f}
}
