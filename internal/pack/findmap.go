package pack

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/iostore"
)

// findMap looks for the city's map. It is certain that the game looks under /<pack>/StreetMap/, so a pack
// with nothing there fails. It is only inferred that the assets are <City> and Static/<City>, so their lack is a warning.
func (cooked *cookedFiles) findMap(city string) findings {
	var found findings
	var packages []iostore.Package
	encrypted := false
	for _, c := range cooked.containers {
		if c.toc == nil {
			return found // That container has failed already, and it may be the one with the map.
		}
		packages = append(packages, c.packages...)
		encrypted = encrypted || c.toc.Encrypted
	}
	if cooked.id == "" || len(cooked.containers) == 0 {
		return found
	}
	folder := "/" + cooked.id + "/StreetMap/"
	var assets []string
	for _, name := range packageNames(packages) {
		if hasPrefixFold(name, folder) {
			assets = append(assets, name[len(folder):])
		}
	}
	city = cmp.Or(city, cityOfAssets(cooked.id, assets))
	var missing []string
	for _, asset := range []string{city, "Static/" + city} {
		// An id is readable even in an encrypted container, whose names are not.
		hasID := slices.ContainsFunc(packages, func(p iostore.Package) bool { return iostore.IsPackage(p.ID, folder+asset) })
		isListed := slices.ContainsFunc(assets, func(name string) bool { return strings.EqualFold(name, asset) })
		switch {
		case isListed:
		case hasID:
			assets = append(assets, asset)
		default:
			missing = append(missing, asset)
		}
	}
	switch {
	case len(missing) == 0:
	case len(assets) > 0:
		found.warnf("its cooked files lack %s under %s, where they have %s", strings.Join(missing, " and "), folder, firstFew(assets))
	case encrypted:
		found.warnf("its cooked files lack %s under %s, and encryption hides what they have instead", strings.Join(missing, " and "), folder)
	default:
		found.damagef("its cooked files have no package under %s: they hold %s", folder, describePackages(cooked.id, packages))
	}
	return found
}

// cityOfAssets returns the name of the asset that gives the pack's id, or else the name in that id.
func cityOfAssets(id string, assets []string) string {
	for _, asset := range assets {
		if CityKey(path.Base(asset)) == IDKey(id) {
			return path.Base(asset)
		}
	}
	return strings.TrimPrefix(id, IDPrefix)
}

// packageNames returns the names that are known, sorted. It is never nil, so that JSON shows a list.
func packageNames(packages []iostore.Package) []string {
	names := []string{}
	for _, p := range packages {
		if p.Name != "" {
			names = append(names, p.Name)
		}
	}
	slices.Sort(names)
	return names
}

// describePackages says what a container holds in place of the map.
func describePackages(id string, packages []iostore.Package) string {
	names := packageNames(packages)
	var roots, files []string
	for _, name := range names {
		root, _, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
		roots = append(roots, "/"+root+"/")
	}
	roots = slices.Compact(roots)
	for _, p := range packages {
		if p.File != "" {
			files = append(files, p.File)
		}
	}
	switch {
	case len(roots) == 1 && strings.EqualFold(roots[0], "/"+id+"/"):
		return firstFew(names)
	case len(roots) > 0:
		return fmt.Sprintf("the packages of %s, such as %s", firstFew(roots), names[0])
	case len(files) > 0:
		return "packages of other names, cooked from " + firstFew(files)
	case len(packages) > 0:
		return "only packages whose names are not listed"
	}
	return "no package at all"
}
