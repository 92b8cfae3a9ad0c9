package pack

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/odbl"
)

var (
	// anySourceLine finds where credits of unknown wording cite their map. That line either starts
	// with "Source" or "Provenance", or holds both a zip's name and a SHA-256.
	anySourceLine = regexp.MustCompile(`(?im)^[^\pL\n]*(?:map )?(?:source|provenance)\b[ \t:]*(\S.*?)\s*$|^[ \t]*(.*\.zip\b.*\b[0-9a-f]{64}\b.*?)\s*$`)
	// ownSourceLine matches the line that odbl.Credits writes, the only one whose parts are known.
	ownSourceLine = regexp.MustCompile(`(?m)^Source: (.*, SHA-256 [0-9a-fA-F]{64})\s*$`)
	addressLine   = regexp.MustCompile(`(?m)^  Address: (\S+)`)
)

// findSource fills in the source from the notice, or else from the credits.
func (t *Texts) findSource() {
	footer, _ := odbl.ReadFooter([]byte(t.Notice)) // A SOURCE line counts even without a TOTAUX line.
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
