package migrate

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/recipe"
)

// unknown is the value of an input that is lost, and is known to differ from the one that is wanted.
const unknown = "unknown"

// A version is one version of a city's pack: its recipe, and its made-<version>.json.
type version struct {
	number, dir string
	oldMade
	recipe *recipe.Recipe // nil if it is missing or damaged
	steps  oldRecipe

	base      pack.Name  // zero if the recipe starts from nothing
	basePath  string     // where the base was last seen
	baseTexts pack.Texts // zero unless the base is an earlier pack that is still there
	parent    *version   // set if the base is a pack of another of the city's versions
}

// readVersions returns the versions for which a city has a recipe, a record or a pack, from the oldest.
func (m *Migration) readVersions(ctx context.Context, c *city) []*version {
	packs := m.ownPacks(c)
	numbers := slices.Collect(maps.Keys(packs))
	for _, path := range filesMatching(c.dir, madePattern, recipe.PathFor("", "*")) {
		_, number, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".json"), "-")
		if pack.CheckVersion(number) == nil && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	slices.SortFunc(numbers, pack.CompareVersions)
	var versions []*version
	for _, number := range numbers {
		v := &version{number: number, dir: c.dir}
		v.oldMade, _ = readOld[oldMade](m, madePath(c.dir, number), 1, "its pack is judged by its recipe and its content")
		v.readRecipe(ctx)
		m.findMapSource(v)
		m.findPacks(ctx, v, packs[number])
		if v.recipe != nil {
			_, base := v.recipe.Base()
			if i := slices.IndexFunc(versions, func(older *version) bool { return older.pack(base) != nil }); i >= 0 {
				v.parent = versions[i]
			}
		}
		versions = append(versions, v)
	}
	return versions
}

func madePath(dir, number string) string {
	return filepath.Join(dir, strings.Replace(madePattern, "*", number, 1))
}

// readRecipe leaves a recipe that can't be read to the plan, which says what is wrong with it.
func (v *version) readRecipe(ctx context.Context) {
	r, err := recipe.Load(recipe.PathFor(v.dir, v.number))
	if err != nil {
		return
	}
	v.recipe = r
	v.steps, _ = jsonfile.Read[oldRecipe](r.Path(), 2)
	if base, _ := r.Base(); base != "" && len(v.steps.Steps) > 0 {
		v.base, _ = pack.ParseName(base)
		v.basePath = resolve(v.dir, v.steps.Steps[0].Path)
		v.baseTexts, _ = pack.ReadTexts(ctx, v.basePath)
	}
}

// findMapSource sets the MapSource that 57407a9 didn't record. After a zip had changed, its --redo kept the
// map that was cooked from the old zip. Only the recipe that it moved to _ancien still has that zip's hash.
func (m *Migration) findMapSource(v *version) {
	if len(v.Builds) < 2 || v.recipe == nil || v.cooksFromSource() || len(v.baseTexts.SourceHashes) > 0 {
		return
	}
	last := &v.Builds[len(v.Builds)-1]
	for _, run := range filesMatching(filepath.Join(m.opts.Dir, "_ancien"), "*") {
		first, err := recipe.Load(recipe.PathFor(filepath.Join(run, "work", filepath.Base(v.dir)), v.number))
		if err != nil {
			continue
		}
		_, firstBase := first.Base()
		if _, base := v.recipe.Base(); firstBase == base && first.Source().SHA256 != v.recipe.Source().SHA256 {
			last.MapSource = cmp.Or(last.MapSource, first.Source().SHA256)
		}
		return
	}
}

// build returns how the recipe with that digest was built. For an edited recipe it returns the last build.
func (v *version) build(digest string) oldBuild {
	if i := slices.IndexFunc(v.Builds, func(b oldBuild) bool { return b.Recipe == digest }); i >= 0 {
		return v.Builds[i]
	}
	if len(v.Builds) == 0 {
		return oldBuild{}
	}
	return v.Builds[len(v.Builds)-1]
}

// builtDigest returns the digest of the recipe as reprise built it, or "" if there was none.
func (v *version) builtDigest() string {
	switch {
	case v.recipe == nil:
		return v.build("").Recipe
	case len(v.Builds) > 0:
		return v.build(v.recipe.Digest()).Recipe
	case slices.ContainsFunc(v.steps.Steps, isAddedByHand):
		return unknown
	}
	return v.recipe.Digest()
}

// isAddedByHand reports whether a step changes a file that no recipe of reprise changes.
func isAddedByHand(s oldStep) bool {
	return s.Target != "" && !s.changes(pack.LicenceFile) && !s.changes(pack.CreditsFile) && !s.changes(pack.NoticeFile) && !strings.HasSuffix(s.Target, ".geojson")
}

// cooksFromSource reports whether the recipe runs both engine steps, and so keeps nothing of its base's map.
func (v *version) cooksFromSource() bool { return len(v.recipe.EngineSteps()) == 2 }

// unreal returns the version of Unreal that the recipe is for, such as "5.8".
func (v *version) unreal() string {
	stated := ""
	if v.recipe != nil {
		stated = v.build(v.recipe.Digest()).EngineVersion
	}
	if len(v.Builds) == 0 && len(v.Packs) > 0 {
		stated = v.Packs[len(v.Packs)-1].EngineVersion
	}
	return majorAndMinor(cmp.Or(stated, pack.EngineVersion))
}

func majorAndMinor(version string) string {
	parts := strings.Split(version, ".")
	return strings.Join(parts[:min(len(parts), 2)], ".")
}

// root returns the oldest version with a recipe that v goes back to.
func (v *version) root() *version {
	if v.parent == nil || v.parent.recipe == nil {
		return v
	}
	return v.parent.root()
}
