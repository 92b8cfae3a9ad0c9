package migrate

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/recipe"
)

// ownPacks returns the paths of a city's packs in the folder, by version.
func (m *Migration) ownPacks(c *city) map[string][]string {
	if m.packs == nil {
		m.packs = map[string]map[string][]string{}
		for _, path := range filesMatching(m.packsDir(), "*.zip") {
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

// findPacks matches the version's zips on the disk with its recorded packs, or records them if none was recorded.
// It then forgets the packs that are gone, except the newest.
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
			p.Recipe = v.inferRecipeDigest(*p)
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

// inferRecipeDigest returns the digest of the recipe that made a pack that has no record, going by the pack's texts.
func (v *version) inferRecipeDigest(p oldPack) string {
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
