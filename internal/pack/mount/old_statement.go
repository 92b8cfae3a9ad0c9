package mount

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A Statement is what a pack says of the source of its map.
type Statement struct {
	Source odbl.Source
	// Hashes are that of the SOURCE line of its ODbL.txt, else those of its credits.
	Hashes []string
}

// OtherSource reports whether the pack states a source, and not that one.
func (s Statement) OtherSource(sha256 string) bool {
	return len(s.Hashes) > 0 && !slices.Contains(s.Hashes, strings.ToLower(sha256))
}

// ReadStatement reads a pack's ODbL.txt and credits, whatever Unreal it is for.
func ReadStatement(ctx context.Context, zipPath string) (Statement, error) {
	m, err := Open(zipPath, pack.Name{}, AnyEngine)
	if err != nil {
		return Statement{}, err
	}
	defer m.Close()
	p, err := m.Provenance(ctx, m.Version)
	if err != nil {
		return Statement{}, fmt.Errorf("%s: %w", zipPath, err)
	}
	return p.Statement(), nil
}

var (
	address = regexp.MustCompile(`(?m)^  Address: (\S+)`)
	// Only the line of odbl.Credits is known to have the parts of a SOURCE line.
	ownCitation = regexp.MustCompile(`(?m)^Source: (.*, SHA-256 [0-9a-fA-F]{64})\s*$`)
)

// Statement returns what p says of the source.
func (p Provenance) Statement() Statement {
	footer, _ := odbl.ReadFooter(p.Notice) // its SOURCE line counts even without TOTAUX
	s := Statement{Source: ParseSource(footer.Source), Hashes: CreditedHashes(p.Credits)}
	if s.Source.SHA256 != "" {
		s.Hashes = []string{s.Source.SHA256}
	}
	if line := ownCitation.FindStringSubmatch(p.Credits); line != nil && footer.Source == "" {
		s.Source = ParseSource(line[1])
	}
	if url := address.FindSubmatch(p.Notice); url != nil {
		s.Source.CollectionURL = string(url[1])
	}
	if len(s.Hashes) == 1 {
		s.Source.SHA256 = cmp.Or(s.Source.SHA256, s.Hashes[0])
	}
	return s
}

// A comma may be in the file's name or in the collection's, so the extension tells where the first ends.
var sourceParts = regexp.MustCompile(`(?is)^(.*?\.(?:zip|uasset)|.*?)(?:, (.*?))??(?: \((\d{4}-\d\d-\d\d)\))?(?:, SHA-256 ([0-9a-f]{64}))?$`)

// ParseSource undoes odbl.Source.String.
func ParseSource(line string) odbl.Source {
	part := sourceParts.FindStringSubmatch(strings.TrimSpace(line))
	return odbl.Source{File: part[1], Collection: part[2], Date: part[3], SHA256: strings.ToLower(part[4])}
}

var (
	anyHash    = regexp.MustCompile(`\b[0-9a-f]{64}\b`)
	otherAsset = regexp.MustCompile(`\b(models?|textures?|sounds?|fonts?|glb|gltf|fbx)\b`)
)

// CreditedHashes returns the hashes in a CREDITS.txt, but for those of third-party assets.
func CreditedHashes(credits string) []string {
	var hashes []string
	for line := range strings.Lines(strings.ToLower(credits)) {
		if !otherAsset.MatchString(line) || strings.Contains(line, strings.ToLower(odbl.InheritedCollection)) {
			hashes = append(hashes, anyHash.FindAllString(line, -1)...)
		}
	}
	return hashes
}
