package folderindex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// verdicts returns what the plans of a view say of a pack, for the index.
func verdicts(s *state.Store, v *state.View) func(packPath string) index.Verdict {
	own, byCity := map[string]index.Verdict{}, map[string]index.Verdict{}
	for _, c := range v.Cities {
		byCity[pack.CityKey(c.Name)] = index.Verdict{EngineVersion: c.Options.Text(options.EngineVersion)}
		for _, e := range c.Editions {
			key := packKey(e.Pack.Path)
			switch {
			case e.Done:
				own[key] = index.Verdict{Sound: true, EngineVersion: c.Options.Text(options.EngineVersion)}
			case e.Pack.Path == "" || own[key].Sound:
			case c.Planned.Name != "" || e.Recipe != nil || mayHaveMade(s, e.Pack.Path):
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
func mayHaveMade(s *state.Store, packPath string) bool {
	return len(s.Notes) > 0 || slices.ContainsFunc(s.Night.Cities, func(r records.Row) bool { return r.Pack == filepath.Base(packPath) && r.Recipe != "" })
}

// packKey is equal for one city's packs of one version in one folder.
func packKey(path string) string {
	name, _ := pack.ParseName(filepath.Base(path))
	dir, _ := filepath.Abs(filepath.Dir(path))
	return strings.Join([]string{dir, pack.IDKey(name.ID), name.Version}, "\x00")
}

// wordings returns the inherited-map paragraphs that the folder's recipes were given.
func wordings(v *state.View) (texts []string) {
	for _, c := range v.Cities {
		for _, e := range c.Editions {
			if e.Recipe != nil && e.Recipe.InheritedText() != "" && !slices.Contains(texts, e.Recipe.InheritedText()) {
				texts = append(texts, e.Recipe.InheritedText())
			}
		}
	}
	return texts
}
