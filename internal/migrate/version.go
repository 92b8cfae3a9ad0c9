package migrate

import (
	"cmp"
	"context"
	"maps"
	"os"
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

// oldMade is made-<version>.json. Its newest entries come last. 500aa05 had no such file.
type oldMade struct {
	Builds []oldBuild `json:"recipes"`
	Packs  []oldPack  `json:"packs"`
	// UnrecordedSource is the source that a recipe of 500aa05 cited, which is in the names of its checkpoints.
	UnrecordedSource string `json:"unrecorded_source"`
}

// An oldBuild is a recipe as reprise built it.
type oldBuild struct {
	Recipe        string   `json:"recipe_sha256"`
	EngineVersion string   `json:"engine_version"`
	Bytes         [2]int64 `json:"bytes"`
	// MapSource is set if the source had changed and nothing was cooked. It is the hash of the source before that.
	MapSource string `json:"map_source_sha256"`
}

type oldPack struct {
	Path, SHA256    string
	Recipe          string `json:"recipe_sha256"`
	Bytes           int64
	Files           int
	PlainBytes      int64  `json:"plain_bytes"`
	CompressedBytes int64  `json:"compressed_bytes"`
	EngineVersion   string `json:"engine_version"`
	Warnings        []string
	Cook            struct {
		Checkpoint string
		Inputs     string `json:"inputs_sha256"`
		Engine     string `json:"engine_sha256"`
	}

	isOnDisk bool
	texts    pack.Texts // read only if its recipe can't tell what it holds
}

// oldRecipe holds what package recipe doesn't tell of a recipe.
type oldRecipe struct {
	AllowPlaceholder bool `json:"allow_placeholder"`
	Controls         struct {
		Files int `json:"fichiers installes"`
	} `json:"controles"`
	Steps []oldStep `json:"etapes"`
}

type oldStep struct {
	Name              string `json:"etape"`
	Target            string `json:"cible"`
	Text              string `json:"texte"`
	Path, Source, Old string
	Lines             []string
}

// readVersions returns the versions for which a city has a recipe, a record or a pack, from the oldest.
func (m *Migration) readVersions(ctx context.Context, c *city) []*version {
	packs := m.ownPacks(c)
	numbers := slices.Collect(maps.Keys(packs))
	for _, path := range matching(c.dir, madePattern, recipe.PathFor("", "*")) {
		_, number, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".json"), "-")
		if pack.CheckVersion(number) == nil && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	slices.SortFunc(numbers, pack.CompareVersions)
	var versions []*version
	for _, number := range numbers {
		v := &version{number: number, dir: c.dir}
		v.oldMade, _ = read[oldMade](m, madePath(c.dir, number), 1, "its pack is judged by its recipe and its content")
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

// ownPacks returns the paths of a city's packs in the folder, by version.
func (m *Migration) ownPacks(c *city) map[string][]string {
	if m.packs == nil {
		m.packs = map[string]map[string][]string{}
		for _, path := range matching(m.packsDir(), "*.zip") {
			name, err := pack.ParseName(filepath.Base(path))
			if err != nil || pack.CompareVersions(name.Version, pack.DataVersion) < 0 {
				continue
			}
			key := pack.IDKey(name.ID)
			if m.packs[key] == nil {
				m.packs[key] = map[string][]string{}
			}
			m.packs[key][name.Version] = append(m.packs[key][name.Version], path)
		}
	}
	return m.packs[pack.CityKey(c.name)]
}

func (m *Migration) packsDir() string { return filepath.Join(m.opts.Dir, "packs") }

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

// findMapSource sets the MapSource that 57407a9 didn't record. Its --redo kept the cooked map
// of a source that had changed, and only the recipe that it set aside still names that source.
func (m *Migration) findMapSource(v *version) {
	if len(v.Builds) < 2 || v.recipe == nil || v.cooksSource() || len(v.baseTexts.SourceHashes) > 0 {
		return
	}
	last := &v.Builds[len(v.Builds)-1]
	for _, run := range matching(filepath.Join(m.opts.Dir, "_ancien"), "*") {
		first, err := recipe.Load(recipe.PathFor(filepath.Join(run, "work", filepath.Base(v.dir)), v.number))
		if err != nil {
			continue
		}
		_, was := first.Base()
		if _, base := v.recipe.Base(); was == base && first.Source().SHA256 != v.recipe.Source().SHA256 {
			last.MapSource = cmp.Or(last.MapSource, first.Source().SHA256)
		}
		return
	}
}

// findPacks keeps, of the recorded packs, the last one and those that are among the files. If no pack was recorded, it records the files.
func (m *Migration) findPacks(ctx context.Context, v *version, files []string) {
	wasRecorded := len(v.Packs) > 0
	for _, path := range files {
		sum, err := m.opts.Hash(ctx, path)
		info, statErr := os.Stat(path)
		if err != nil || statErr != nil {
			continue // The plan reports a pack that can't be read.
		}
		if !wasRecorded {
			v.Packs = append(v.Packs, oldPack{Path: filepath.Base(path), SHA256: sum, Bytes: info.Size(), Files: v.steps.Controls.Files})
		}
		p := v.pack(sum)
		if p == nil {
			continue
		}
		p.isOnDisk = true
		if !v.isFromRecipe(*p) {
			p.texts, _ = pack.ReadTexts(ctx, path)
			p.EngineVersion = cmp.Or(p.EngineVersion, p.texts.EngineVersion)
		}
		if !wasRecorded && v.recipe != nil {
			p.Recipe = v.judge(*p)
		}
	}
	var kept []oldPack
	for i, p := range v.Packs {
		if p.isOnDisk || i == len(v.Packs)-1 {
			kept = append(kept, p)
		}
	}
	v.Packs = kept
}

// judge returns the digest of the recipe that made a pack that has no record, going by the pack's texts.
func (v *version) judge(p oldPack) string {
	cited, own := p.texts.Source, v.ownWording()
	cited.CollectionURL = v.recipe.Source().CollectionURL // A template may leave it out.
	hasWording := (own.licence == "" || sameWords(own.licence, p.texts.Licence)) &&
		(own.paragraph == "" || recipe.HasParagraph(p.texts.Credits, own.paragraph)) &&
		(own.classic == "" || recipe.HasParagraph(p.texts.Credits, own.classic))
	if p.Path != v.recipe.Pack().String() || cited.String() != v.recipe.Source().String() || !hasWording {
		return unknown
	}
	return v.recipe.Digest()
}

// pack returns the newest entry with that hash, or nil.
func (v *version) pack(sha256 string) *oldPack {
	for i := range slices.Backward(v.Packs) {
		if v.Packs[i].SHA256 == sha256 {
			return &v.Packs[i]
		}
	}
	return nil
}

// isFromRecipe reports whether a pack was made by the recipe that is on the disk now.
func (v *version) isFromRecipe(p oldPack) bool {
	return v.recipe != nil && p.Recipe == v.recipe.Digest()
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

// cooksSource reports whether the recipe runs both engine steps, and so keeps nothing of its base's map.
func (v *version) cooksSource() bool { return len(v.recipe.EngineSteps()) == 2 }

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
