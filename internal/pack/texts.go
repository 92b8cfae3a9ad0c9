package pack

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const maxTextSize = 4 << 20

// Texts are what a pack says of itself. What it doesn't say stays empty.
type Texts struct {
	// Name has the version of the .uplugin and the game version of the .lpmod.
	Name          Name   `json:"name"`
	Title         string `json:"title,omitempty"`
	EngineVersion string `json:"engine_version,omitempty"` // as the .uplugin states it
	City          string `json:"city,omitempty"`           // as the GeoJSON spells it; empty if there is none

	Credits string `json:"credits,omitempty"` // CREDITS.txt
	Licence string `json:"licence,omitempty"` // LICENCE.txt
	Notice  string `json:"notice,omitempty"`  // ODbL.txt

	// Legacy is true if the pack says that it is made from a map of the original game.
	Legacy bool `json:"legacy"`
	// SourceLine is the SOURCE line of ODbL.txt, or else the line of the credits that names a source.
	SourceLine string `json:"source_line,omitempty"`
	// Source is the file that the map was made from. Its SHA256 is set if the pack states exactly one.
	Source odbl.Source `json:"source,omitzero"`
	// SourceHashes has the hash in ODbL.txt, or else every hash in the credits that may be the source's.
	SourceHashes []string `json:"source_hashes,omitempty"`
}

// StatesOtherSource reports whether the pack states the hash of a source, and it is not the one given.
func (t Texts) StatesOtherSource(sha256 string) bool {
	return len(t.SourceHashes) > 0 && !slices.Contains(t.SourceHashes, strings.ToLower(sha256))
}

// ReadTexts reads only the small files of a pack. It doesn't tell whether the pack is sound.
func ReadTexts(ctx context.Context, zipPath string) (Texts, error) {
	p, err := Open(zipPath, "")
	if err != nil {
		return Texts{}, err
	}
	defer p.Close()
	texts, err := p.readTexts(ctx)
	return texts, withPath(zipPath, err)
}

func (c contents) readTexts(ctx context.Context) (Texts, error) {
	t := Texts{Name: Name{c.ID, c.Version, c.GameVersion}, Title: c.Title, EngineVersion: c.EngineVersion}
	for _, text := range []struct {
		part Part
		into *string
	}{{creditsPart, &t.Credits}, {licencePart, &t.Licence}, {noticePart, &t.Notice}} {
		for _, f := range c.find(text.part) {
			data, err := readSmall(ctx, f, maxTextSize)
			if err != nil {
				return Texts{}, err
			}
			*text.into = textfile.Decode(data)
		}
	}
	if files := c.find(GeoJSONPart); len(files) > 0 {
		name := files[0].name()
		t.City = cmp.Or(geoJSONName(files[0].open), strings.TrimSuffix(name, path.Ext(name)))
	}
	t.findSource()
	_, footerErr := odbl.ReadFooter([]byte(t.Notice))
	// The first packs don't all say what they are made from, but only they have exactly these files.
	isFirstPack := CompareVersions(c.Version, DataVersion) < 0 && len(c.Files) == len(TextParts)+len(CookedParts)
	t.Legacy = footerErr == nil || odbl.CreditsLegacyMap(t.Credits) || isFirstPack
	return t, nil
}
