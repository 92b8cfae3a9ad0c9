package state

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// EntryPack returns the path of the very zip that a city's entry of the index names, among
// the folder's packs or beside the city's earlier pack, or "" if it is not there.
func (v *View) EntryPack(ctx context.Context, c *City, hashes *hashcache.Cache) string {
	if own := c.Pack(); own.Path != "" && own.SHA256 == c.Entry.SHA256 {
		return own.Path
	}
	paths := []string{filepath.Join(v.Dir, records.PacksFolder, filepath.Base(c.Entry.Zip))}
	if c.external != "" {
		paths = append(paths, c.external, filepath.Join(filepath.Dir(c.external), filepath.Base(c.Entry.Zip)))
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || info.Size() != c.Entry.Size {
			continue
		}
		if sum, err := hashes.Hash(ctx, path); err == nil && sum == c.Entry.SHA256 {
			return path
		}
	}
	return ""
}

// Verdicts returns what the plans of a view say of a pack, for the index.
func (s *Store) Verdicts(v *View) func(packPath string) index.Verdict {
	own, byCity := map[string]index.Verdict{}, map[string]index.Verdict{}
	for _, c := range v.Cities {
		byCity[pack.CityKey(c.Name)] = index.Verdict{EngineVersion: c.Options.Text(options.EngineVersion)}
		for _, e := range c.Editions {
			key := packKey(e.Pack.Path)
			switch {
			case e.Done:
				own[key] = index.Verdict{Sound: true, EngineVersion: c.Options.Text(options.EngineVersion)}
			case e.Pack.Path == "" || own[key].Sound:
			case c.Planned.Name != "" || e.Recipe != nil || s.mayHaveMade(e.Pack.Path):
				why := fmt.Errorf("it is %s: %s", c.State, c.Reasons())
				own[key] = index.Verdict{Withheld: hint.Wrap(why, cmp.Or(c.Failure.Next, "run produce on it"))}
			}
		}
	}
	return func(packPath string) index.Verdict {
		if verdict, ok := own[packKey(packPath)]; ok {
			return verdict
		}
		name, _ := pack.ParseName(filepath.Base(packPath))
		return byCity[pack.IDKey(name.ID)]
	}
}

// mayHaveMade is false for a pack that was put among the folder's by hand, which is left to the index's own tests.
func (s *Store) mayHaveMade(packPath string) bool {
	return len(s.Notes) > 0 || slices.ContainsFunc(s.Night.Cities, func(r records.Row) bool { return r.Pack == filepath.Base(packPath) && r.Recipe != "" })
}

// packKey is equal for one city's packs of one version in one folder.
func packKey(path string) string {
	name, _ := pack.ParseName(filepath.Base(path))
	dir, _ := filepath.Abs(filepath.Dir(path))
	return strings.Join([]string{dir, pack.IDKey(name.ID), name.Version}, "\x00")
}

// Wordings returns the inherited-map paragraphs that the folder's recipes were given.
func (v *View) Wordings() (texts []string) {
	for _, c := range v.Cities {
		for _, e := range c.Editions {
			if e.Recipe != nil && e.Recipe.InheritedText() != "" && !slices.Contains(texts, e.Recipe.InheritedText()) {
				texts = append(texts, e.Recipe.InheritedText())
			}
		}
	}
	return texts
}

func (v *View) uploads() (uploads []lists.Upload) {
	for _, c := range v.ToUpload() {
		uploads = append(uploads, lists.Upload{City: c.Name, Zip: c.PackName, Size: c.Pack().Bytes, SHA256: c.Pack().SHA256})
	}
	return uploads
}
