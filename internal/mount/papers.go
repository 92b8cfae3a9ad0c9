package mount

import (
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// The files of ${Monte}\Module that say where a pack's map comes from.
const (
	CreditsFile = "CREDITS.txt"
	LicenceFile = "LICENCE.txt"
	DataFolder  = "ODbL/"
	NoticeFile  = DataFolder + "ODbL.txt"
)

const (
	// DataVersion is the version from which a pack of a legacy map ships its data.
	DataVersion = "1.0.2"
	// PlainFiles is the number of files that such a pack installs before DataVersion.
	PlainFiles = 6
)

// Papers are what a pack says of its map. What it lacks stays empty.
type Papers struct {
	Credits string
	Notice  []byte
	GeoJSON *Member
	Source  string // the SOURCE line of its ODbL.txt, else its credits' own
	Legacy  bool   // it is made from a map of the original game
}

var sourceLine = regexp.MustCompile(`(?im)^[^\pL\n]*(?:map )?(?:source|provenance)\b[ \t:]*(\S.*?)\s*$|^[ \t]*(.*\.zip\b.*\b[0-9a-f]{64}\b.*?)\s*$`)

// Papers reads the papers of a pack of that version.
func (m *Mount) Papers(ctx context.Context, version string) (p Papers, err error) {
	var credits []byte
	for name, text := range map[string]*[]byte{CreditsFile: &credits, NoticeFile: &p.Notice} {
		if m.Find(m.Module(name)) == nil {
			continue
		}
		if *text, err = m.Text(ctx, m.Module(name)); err != nil {
			return p, err
		}
	}
	p.Credits = textfile.Decode(credits)
	if data := m.WithExt(m.Module(DataFolder), ".geojson"); len(data) > 0 {
		p.GeoJSON = data[0]
	}
	footer, footerErr := odbl.ReadFooter(p.Notice)
	p.Source = footer.Source
	if line := sourceLine.FindStringSubmatch(p.Credits); line != nil && p.Source == "" {
		p.Source = line[1] + line[2]
	}
	// The first packs don't all say what they are made from, but only they have this shape.
	earlyShape := installer.CompareVersions(version, DataVersion) < 0 && m.Installed() == PlainFiles
	p.Legacy = footerErr == nil || odbl.CreditsLegacyMap(p.Credits) || earlyShape
	return p, nil
}

// City returns the city as the pack's GeoJSON spells it, or "".
func (p Papers) City() string {
	if p.GeoJSON == nil {
		return ""
	}
	name := path.Base(p.GeoJSON.Name)
	return strings.TrimSuffix(name, path.Ext(name))
}
