package catalog

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Build is a packaged build of the game that the maintainers have named.
type Build struct {
	Version     string `json:"version"`
	Fingerprint string `json:"fingerprint"`
}

// VersionOf returns the game version of the build with that fingerprint, or "".
func (c *Catalog) VersionOf(fingerprint string) string {
	i := slices.IndexFunc(c.Builds, func(b Build) bool { return b.Fingerprint == fingerprint })
	if i < 0 || fingerprint == "" {
		return ""
	}
	return c.Builds[i].Version
}

// AddBuilds adds builds. A fingerprint that the catalog has already takes the new version.
func (c *Catalog) AddBuilds(builds ...Build) {
	for _, added := range builds {
		c.Builds = slices.DeleteFunc(c.Builds, func(b Build) bool { return b.Fingerprint == added.Fingerprint })
		c.Builds = append(c.Builds, added)
	}
	slices.SortFunc(c.Builds, func(a, b Build) int {
		return cmp.Or(pack.CompareVersions(a.Version, b.Version), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
}

// GameVersions returns the game versions that the catalog knows, the newest first: those of its
// builds, and those that its packs were made for.
func (c *Catalog) GameVersions() []string {
	var versions []string
	for _, b := range c.Builds {
		versions = append(versions, b.Version)
	}
	for _, e := range c.Entries {
		versions = append(versions, e.GameMin)
	}
	versions = slices.DeleteFunc(versions, func(v string) bool { return pack.CheckVersion(v) != nil })
	slices.SortFunc(versions, func(a, b string) int { return pack.CompareVersions(b, a) })
	return slices.Compact(versions)
}

// BuildFiles returns the files that identify a packaged game: its executables and its own .utoc
// files. The folder is the game's LifePlay folder, or the one that holds it. Mods don't count.
func BuildFiles(dir string) []string {
	for _, game := range []string{child(dir, "LifePlay"), dir} {
		programs := matching(child(child(game, "Binaries"), "Win64"), "lifeplay", ".exe")
		containers := matching(child(child(game, "Content"), "Paks"), "", ".utoc")
		if len(programs) == 0 && len(containers) > 0 {
			programs = matching(filepath.Dir(game), "lifeplay", ".exe")
		}
		if files := slices.Concat(programs, containers); len(files) > 0 {
			return files
		}
	}
	return nil
}

// Fingerprint returns a hash of the names and contents of [BuildFiles], or "" if there are none.
func Fingerprint(ctx context.Context, dir string) (string, error) {
	files := BuildFiles(dir)
	if len(files) == 0 {
		return "", nil
	}
	digest := safefile.NewDigest()
	for _, path := range files {
		sum, _, err := safefile.Hash(ctx, path)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(digest, "%s %s\n", sum, strings.ToLower(filepath.Base(path)))
	}
	return digest.Sum(), nil
}

// child finds a name in a folder as Windows would, in any case.
func child(dir, name string) string {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.EqualFold(e.Name(), name) {
			return filepath.Join(dir, e.Name())
		}
	}
	return filepath.Join(dir, name)
}

// matching returns a folder's files with that prefix and suffix, in an order that doesn't depend on case.
func matching(dir, prefix, suffix string) []string {
	var paths []string
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		name, path := strings.ToLower(e.Name()), filepath.Join(dir, e.Name())
		if strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) && safefile.IsFile(path) {
			paths = append(paths, path)
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return paths
}
