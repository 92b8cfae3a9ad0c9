package cooked

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/iostore"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// findMap looks for the city. That the game looks under /<pack>/StreetMap/ is certain.
// That the assets there are <City> and Static/<City> is inferred.
func (f Facts) findMap(want Want) (bool, findings) {
	if want.Pack == "" {
		return false, findings{}
	}
	folder := "/" + want.Pack + "/StreetMap/"
	var all Container
	var inside, hidden []string
	listed, allListed := false, true
	for _, c := range f.Containers {
		all.Packages = append(all.Packages, c.Packages...)
		all.OtherFiles = append(all.OtherFiles, c.OtherFiles...)
		all.Unlisted = append(all.Unlisted, c.Unlisted...)
		if c.TOCVersion != 0 {
			listed = true
		} else if c.isTOC() {
			allListed = false
		}
		if len(c.Unlisted) > 0 {
			hidden = append(hidden, c.whyUnlisted(folder))
		}
	}
	for _, name := range all.Packages {
		if len(name) > len(folder) && strings.EqualFold(name[:len(folder)], folder) {
			inside = append(inside, name[len(folder):])
		}
	}

	city := want.city(inside)
	var missing []string
	for _, asset := range []string{city, "Static/" + city} {
		if !all.holds(folder + asset) {
			missing = append(missing, asset)
		} else if !slices.ContainsFunc(inside, func(name string) bool { return strings.EqualFold(name, asset) }) {
			inside = append(inside, asset)
		}
	}
	found := !slices.Contains(missing, city)
	switch {
	case len(missing) == 0, !listed, !allListed: // a .utoc that wasn't read has its own finding, and may hold the rest
		return found, findings{}
	case len(inside) > 0:
		return found, findings{warnings: []string{
			fmt.Sprintf("its cooked files lack %s under %s, where they have %s", strings.Join(missing, " and "), folder, some(inside))}}
	case len(hidden) > 0:
		return false, findings{unread: hidden}
	}
	return false, findings{failures: []string{fmt.Sprintf("its cooked files have no package under %s: they hold %s", folder, all.owners(want.Pack))}}
}

// city returns the name of the map's asset, given those under the pack's StreetMap folder.
func (w Want) city(assets []string) string {
	if w.City != "" {
		return w.City
	}
	for _, asset := range assets {
		if pack.CityKey(path.Base(asset)) == pack.IDKey(w.Pack) {
			return path.Base(asset)
		}
	}
	return strings.TrimPrefix(w.Pack, pack.IDPrefix)
}

func (c Container) holds(name string) bool {
	return slices.ContainsFunc(c.Packages, func(p string) bool { return strings.EqualFold(p, name) }) ||
		slices.ContainsFunc(c.Unlisted, func(id uint64) bool { return iostore.IsPackage(id, name) })
}

func (c Container) whyUnlisted(folder string) string {
	why := "it doesn't list its files"
	if c.Encrypted {
		why = "it is encrypted"
	}
	return fmt.Sprintf("%s: %s, and has neither id of the map under %s", c.File, why, folder)
}

// owners says whose packages the container holds.
func (c Container) owners(id string) string {
	var roots []string
	for _, name := range c.Packages {
		root, _, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
		roots = append(roots, "/"+root+"/")
	}
	slices.Sort(roots)
	roots = slices.Compact(roots)
	switch {
	case len(roots) == 1 && strings.EqualFold(roots[0], "/"+id+"/"):
		return some(c.Packages)
	case len(roots) > 0:
		return fmt.Sprintf("the packages of %s, such as %s", some(roots), c.Packages[0])
	case len(c.OtherFiles) > 0:
		return "packages of other names, cooked from " + some(c.OtherFiles)
	}
	return "no package at all"
}
