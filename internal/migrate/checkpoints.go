package migrate

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/recipe"
)

const (
	checkpointExt = ".checkpoint"
	rejectedExt   = ".rejected"
)

var engineKeys = []*settings.Key{settings.Engine, settings.EngineArg}

// RenameCheckpoints gives their current names to the checkpoints that an earlier release would have used for
// a recipe with that engine. Their old names hold the engine's command, which the migration may not have been given.
func RenameCheckpoints(ctx context.Context, r *recipe.Recipe, engine recipe.Engine) error {
	v := &version{number: r.Pack().Version, dir: filepath.Dir(r.Path()), recipe: r}
	if len(recipe.Checkpoints(v.dir)) == 0 {
		return nil
	}
	v.oldMade, _ = jsonfile.Read[oldMade](madePath(v.dir, v.number), 1) // Without it, the engine's command gives the names.
	digest, _ := engine.Digest(ctx, func(ctx context.Context, path string) (string, error) {
		sum, _, err := safefile.Hash(ctx, path)
		return sum, err
	})
	renames := map[string]string{}
	v.addRenames(renames, engine, digest)
	return rename(renames)
}

func rename(renames map[string]string) error {
	for _, old := range slices.Sorted(maps.Keys(renames)) {
		if err := safefile.Place(old, renames[old]); err != nil {
			return safefile.Explain(err)
		}
	}
	return nil
}

// findCheckpoints adds a city's checkpoints to Renames. Their old names depend on the engine, so it tries
// the engine of this command, and then the one that the city was last given.
func (m *Migration) findCheckpoints(ctx context.Context, c *city) {
	if len(recipe.Checkpoints(c.dir)) == 0 {
		return
	}
	var now recipe.Engine
	if s, err := m.opts.Settings.Decode(m.opts.Flags); err == nil {
		now = recipe.Engine{Program: s.Engine, Args: s.EngineArgs}
	}
	for _, engine := range []recipe.Engine{now, {Program: c.options.text(settings.Engine), Args: c.options[settings.EngineArg.Name]}} {
		digest, _ := engine.Digest(ctx, m.opts.Hash) // A finished cook is found without its engine too.
		for _, v := range slices.Backward(c.versions) {
			v.addRenames(m.Renames, engine, digest)
		}
	}
}

// addRenames adds the checkpoints of the version's recipe. Digest is the engine's, or "" if the engine isn't there.
func (v *version) addRenames(renames map[string]string, engine recipe.Engine, digest string) {
	if v.recipe == nil || len(v.recipe.EngineSteps()) == 0 {
		return
	}
	add := func(oldName, newName string) {
		from, to := filepath.Join(v.dir, recipe.EngineFolder, oldName), filepath.Join(v.dir, recipe.EngineFolder, newName)
		if !safefile.IsFile(from) || renames[from] != "" {
			return
		}
		if !safefile.Exists(to) && !slices.Contains(slices.Collect(maps.Values(renames)), to) {
			renames[from] = to
		}
	}
	cook := v.cook()
	for _, p := range slices.Backward(v.Packs) {
		if v.isCookedAsRecipeAsks(p) {
			add(filepath.Base(p.Cook.Checkpoint), cook.Checkpoint())
		}
	}
	for _, name := range v.oldCheckpointNames(cook.Steps, engine, digest) {
		add(name, cook.Checkpoint())
		add(name+rejectedExt, cook.Checkpoint()+rejectedExt)
	}
	if v.cooksFromSource() && digest != "" {
		for _, name := range v.oldCheckpointNames(cook.Steps[:1], engine, digest) {
			add(name, cook.HalfCheckpoint(digest))
		}
	}
}

func (v *version) cook() recipe.Cook { return v.recipe.Cook(v.unreal()) }

// isCookedAsRecipeAsks reports whether a pack was cooked from what the recipe on the disk would cook.
func (v *version) isCookedAsRecipeAsks(p oldPack) bool {
	return v.recipe != nil && p.Cook.Inputs == v.oldCookHash() && (p.EngineVersion == "" || majorAndMinor(p.EngineVersion) == v.unreal())
}

// oldCookHash is how 57407a9 and f627dde identified what the engine works on.
func (v *version) oldCookHash() string {
	r := v.recipe
	_, base := r.Base()
	return safefile.HashBytes(fmt.Appendf(nil, "%q %q", r.EngineSteps(), []string{r.Source().SHA256, base, r.Pack().String()}))
}

// oldCheckpointNames returns the names that earlier releases gave the result of some steps with that engine.
func (v *version) oldCheckpointNames(steps []string, engine recipe.Engine, digest string) []string {
	r := v.recipe
	_, base := r.Base()
	keys := []string{v.oldCookHash() + digest}
	// 500aa05 went by the command as it was typed.
	for _, source := range []string{r.Source().String(), v.UnrecordedSource} {
		for _, words := range commandSpellings(append([]string{engine.Program}, engine.Args...)) {
			if strings.HasSuffix(source, r.Source().SHA256) {
				keys = append(keys, fmt.Sprintf("%q %q %q", steps, words[1:], []string{words[0], r.City(), r.Pack().String(), source, base}))
			}
		}
	}
	var names []string
	for _, key := range keys {
		names = append(names, steps[len(steps)-1]+"-"+safefile.HashBytes([]byte(key))[:16]+checkpointExt)
	}
	return names
}

// commandSpellings returns a command as it is, and with its full paths as they would be typed in the current folder.
func commandSpellings(command []string) [][]string {
	all := [][]string{command}
	for _, prefix := range []string{"", "./", `.\`} {
		typed := slices.Clone(command)
		for i, word := range typed {
			if filepath.IsAbs(word) {
				typed[i] = prefix + filepath.FromSlash(safefile.Relative(".", word))
			}
		}
		all = append(all, typed)
	}
	return all
}
