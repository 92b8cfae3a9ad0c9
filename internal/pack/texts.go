package pack

import (
	"cmp"
	"context"
	"path"
	"regexp"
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
		file string
		into *string
	}{{CreditsFile, &t.Credits}, {LicenceFile, &t.Licence}, {NoticeFile, &t.Notice}} {
		for _, f := range c.find(Part{InModule: true, Name: text.file}) {
			data, err := readSmall(ctx, f, maxTextSize)
			if err != nil {
				return Texts{}, err
			}
			*text.into = textfile.Decode(data)
		}
	}
	if files := c.geoJSONFiles(); len(files) > 0 {
		name := files[0].name()
		t.City = cmp.Or(geoJSONName(files[0].open), strings.TrimSuffix(name, path.Ext(name)))
	}
	t.findSource()
	_, noTotals := odbl.ReadFooter([]byte(t.Notice))
	// The first packs don't all say what they are made from, but only they have exactly these files.
	isFirstPack := CompareVersions(c.Version, DataVersion) < 0 && len(c.Files) == len(Parts(FirstVersion))
	t.Legacy = noTotals == nil || odbl.CreditsLegacyMap(t.Credits) || isFirstPack
	return t, nil
}

var (
	// anySourceLine matches a line that starts with a word such as "Source", or has a zip's name and a hash.
	anySourceLine = regexp.MustCompile(`(?im)^[^\pL\n]*(?:map )?(?:source|provenance)\b[ \t:]*(\S.*?)\s*$|^[ \t]*(.*\.zip\b.*\b[0-9a-f]{64}\b.*?)\s*$`)
	// ownSourceLine matches the line that odbl.Credits writes, the only one whose parts are known.
	ownSourceLine = regexp.MustCompile(`(?m)^Source: (.*, SHA-256 [0-9a-fA-F]{64})\s*$`)
	addressLine   = regexp.MustCompile(`(?m)^  Address: (\S+)`)
)

// findSource fills in the source from the notice, or else from the credits.
func (t *Texts) findSource() {
	footer, _ := odbl.ReadFooter([]byte(t.Notice)) // a SOURCE line counts even without a TOTAUX line
	t.SourceLine = footer.Source
	t.Source = ParseSource(footer.Source)
	t.SourceHashes = creditedHashes(t.Credits)
	if t.Source.SHA256 != "" {
		t.SourceHashes = []string{t.Source.SHA256}
	}
	if footer.Source == "" {
		if line := anySourceLine.FindStringSubmatch(t.Credits); line != nil {
			t.SourceLine = line[1] + line[2]
		}
		if line := ownSourceLine.FindStringSubmatch(t.Credits); line != nil {
			t.Source = ParseSource(line[1])
		}
	}
	if line := addressLine.FindStringSubmatch(t.Notice); line != nil {
		t.Source.CollectionURL = line[1]
	}
	if len(t.SourceHashes) == 1 {
		t.Source.SHA256 = cmp.Or(t.Source.SHA256, t.SourceHashes[0])
	}
}

// A comma may be in the file's name or in the collection's, so the extension tells where the first ends.
var sourceParts = regexp.MustCompile(`(?is)^(.*?\.(?:zip|uasset)|.*?)(?:, (.*?))??(?: \((\d{4}-\d\d-\d\d)\))?(?:, SHA-256 ([0-9a-f]{64}))?$`)

// ParseSource is the inverse of odbl.Source.String.
func ParseSource(line string) odbl.Source {
	part := sourceParts.FindStringSubmatch(strings.TrimSpace(line))
	return odbl.Source{File: part[1], Collection: part[2], Date: part[3], SHA256: strings.ToLower(part[4])}
}

var (
	anyHash    = regexp.MustCompile(`\b[0-9a-f]{64}\b`)
	otherAsset = regexp.MustCompile(`\b(models?|textures?|sounds?|fonts?|glb|gltf|fbx)\b`)
)

// creditedHashes returns the hashes in a CREDITS.txt, except those of third-party assets.
func creditedHashes(credits string) []string {
	var hashes []string
	for line := range strings.Lines(strings.ToLower(credits)) {
		if !otherAsset.MatchString(line) || strings.Contains(line, strings.ToLower(odbl.InheritedCollection)) {
			hashes = append(hashes, anyHash.FindAllString(line, -1)...)
		}
	}
	return hashes
}
