package mount

import (
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// Provenance is what a pack says of its map. What it lacks stays empty.
type Provenance struct {
	Credits string
	Notice  []byte
	GeoJSON *Member
	Source  string // the SOURCE line of its ODbL.txt, else its credits' own
	Legacy  bool   // it is made from a map of the original game
	// Uncounted is true for the data of a legacy map whose ODbL.txt has no TOTAUX line, as another program's may not.
	Uncounted bool
}

// UncountedWarning is what is said of a pack whose Provenance is Uncounted.
const UncountedWarning = "its ODbL.txt has no TOTAUX line, so the counts of its GeoJSON were not checked"

var sourceLine = regexp.MustCompile(`(?im)^[^\pL\n]*(?:map )?(?:source|provenance)\b[ \t:]*(\S.*?)\s*$|^[ \t]*(.*\.zip\b.*\b[0-9a-f]{64}\b.*?)\s*$`)

// Provenance reads what is said by a pack of that version.
func (m *Mount) Provenance(ctx context.Context, version string) (p Provenance, err error) {
	var credits []byte
	for name, text := range map[string]*[]byte{pack.CreditsFile: &credits, pack.NoticeFile: &p.Notice} {
		if m.Find(m.Module(name)) == nil {
			continue
		}
		*text, err = m.Text(ctx, m.Module(name))
		if err != nil {
			return p, err
		}
	}
	p.Credits = textfile.Decode(credits)
	if data := m.WithExt(m.Module(pack.DataFolder), ".geojson"); len(data) > 0 {
		p.GeoJSON = data[0]
	}
	footer, footerErr := odbl.ReadFooter(p.Notice)
	p.Source = footer.Source
	if line := sourceLine.FindStringSubmatch(p.Credits); line != nil && p.Source == "" {
		p.Source = line[1] + line[2]
	}
	// The first packs don't all say what they are made from, but only they have this shape.
	earlyShape := pack.CompareVersions(version, pack.DataVersion) < 0 && m.Installed() == len(pack.Parts(pack.FirstVersion))
	p.Legacy = footerErr == nil || odbl.CreditsLegacyMap(p.Credits) || earlyShape
	p.Uncounted = p.Legacy && p.GeoJSON != nil && footerErr != nil
	return p, nil
}

// City returns the city as the pack's GeoJSON spells it, or "".
func (p Provenance) City() string {
	if p.GeoJSON == nil {
		return ""
	}
	name := path.Base(p.GeoJSON.Name)
	return strings.TrimSuffix(name, path.Ext(name))
}
