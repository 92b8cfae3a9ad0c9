package recipe

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// findBase returns the path of the file that has the base's name and hash, or "" if the recipe has no base.
func (r *run) findBase(ctx context.Context) (string, error) {
	monter, _ := r.stored.Step(schema.Monter)
	if monter.Base == "" {
		return "", nil
	}
	places := []string{safefile.Resolve(r.dir(), monter.BasePath)}
	for _, dir := range r.Packs {
		places = append(places, filepath.Join(dir, monter.Base))
	}
	problem := hint.Wrap(fmt.Errorf("%s, the pack that it starts from, is missing", monter.Base), "put it back, or pass --packs with the folder that holds it")
	for _, path := range slices.DeleteFunc(places, func(path string) bool { return !safefile.IsFile(path) }) {
		sum, err := r.Hash(ctx, path)
		if err != nil || sum == monter.SHA256 {
			return path, err
		}
		problem = hint.Wrap(fmt.Errorf("%s has SHA-256 %s, not the %s that the recipe pins", path, sum, monter.SHA256),
			"restore it, or delete the recipe to have it built again")
	}
	return "", problem
}

// open is the step monter. The base may be for another Unreal only if the recipe cooks it again.
func (r *Recipe) open(base, unreal string) (*mount.Mount, error) {
	unreal = cmp.Or(unreal, pack.EngineVersion)
	if base == "" {
		return r.newPack(unreal)
	}
	name := r.stored.Base()
	m, err := mount.Open(base, name.ID)
	if err != nil || r.needsEngine() {
		return m, err
	}
	if err := m.Fits(unreal, name.GameVersion); err != nil {
		m.Close()
		return nil, fmt.Errorf("%s: %w", base, err)
	}
	return m, nil
}

// newPack starts the text files of a pack that has no base. The engine adds the rest.
func (r *Recipe) newPack(unreal string) (*mount.Mount, error) {
	f := r.stored
	plugin, err := jsonfile.Encode(struct {
		FileVersion, Version                     int
		VersionName, FriendlyName, EngineVersion string
		CanContainContent                        bool
	}{3, 1, f.Version, f.City, threeParts(unreal), true})
	text := func(lines ...string) mount.Content { return mount.Bytes([]byte(strings.Join(lines, "\r\n") + "\r\n")) }

	m := mount.New(f.Pack)
	m.Put(pack.Readme, text(f.City+" city map for LifePlay", f.Name().String(), "",
		"Install it with citymaps, or unzip it into the folder that holds LifePlay."))
	m.Put(m.Plugin(f.Pack+".uplugin"), mount.Bytes(plugin))
	m.Put(m.Module(f.Pack+".lpmod"), text(
		"MODULE_UNIQUEID: "+f.Pack, "MODULE_NAME: City map: "+f.City, "MODULE_AUTHOR: LifePlay-Revival", "MODULE_LINK: ",
		"MODULE_DESCRIPTION: Adds the map of "+f.City+".", "MODULE_REQUIREMENTS: ", "MODULE_GAME_VERSION: "+f.GameVersion))
	m.Put(m.Module(pack.CreditsFile), text(odbl.Credits(f.City, f.Source.Source)...))
	return m, err
}

// threeParts spells a version of Unreal as a .uplugin does.
func threeParts(version string) string {
	return version + strings.Repeat(".0", max(2-strings.Count(version, "."), 0))
}
