package index

import (
	"maps"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
)

// facts are what the index needs from inside a pack.
type facts struct {
	City          string `json:"city,omitempty"`
	Title         string `json:"title,omitempty"`
	EngineVersion string `json:"engine_version,omitempty"`
	Source        string `json:"source,omitempty"`
	Legacy        bool   `json:"legacy,omitempty"`
	Credits       string `json:"credits,omitempty"` // as a names.Key, which no wrapping or code page changes
}

// The facts of the packs that passed every test are kept beside their hashes, so that an
// unchanged pack isn't even opened. A change in those tests needs a new format.
const (
	factsName   = "pack-facts.json"
	factsFormat = 1
)

type factsFile struct {
	Format int              `json:"format"`
	Packs  map[string]facts `json:"packs"` // by candidate.factsKey
}

// factsKey has the zip's name too, since the tests compare it with the content.
func (c *candidate) factsKey() string { return c.sha256 + " " + c.zip() }

// readFacts returns none if they can't be read: they only save time.
func readFacts(dir string) map[string]facts {
	if dir == "" {
		return nil
	}
	file, err := jsonfile.Read[factsFile](filepath.Join(dir, factsName), factsFormat)
	if err != nil || file.Format != factsFormat {
		return nil
	}
	return file.Packs
}

func saveFacts(dir string, known map[string]facts, packs []*candidate) {
	passed := map[string]facts{}
	for _, c := range packs {
		if c.err == nil && c.verdict.Withheld == nil {
			passed[c.factsKey()] = c.facts
		}
	}
	if dir != "" && !maps.Equal(known, passed) {
		_ = jsonfile.Write(filepath.Join(dir, factsName), factsFile{factsFormat, passed})
	}
}
