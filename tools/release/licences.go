package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|third-party-notices)(\.txt|\.md)?$`)

// The Go fonts are compiled into packages under goFonts, but their licence is beside their sources.
const (
	goFonts        = "golang.org/x/image/font/gofont/"
	goFontsLicence = "font/gofont/ttfs/README"
)

// A component is a module, or Go itself.
type component struct{ Path, Version, Dir string }

// A linkedPackage is what go list tells of a package.
type linkedPackage struct {
	ImportPath, Dir string
	Module          *component // nil in the standard library
}

// noticesName differs between the programs, since people unzip both archives into one folder.
// reprise bundle looks for that of citymaps.
func noticesName(program string) string { return program + "-THIRD-PARTY-LICENSES.txt" }

// thirdPartyLicences returns the licence texts of everything that a build of pkg links.
func thirdPartyLicences(ctx context.Context, tree gobuild.Tree, pkg string, build gobuild.BuildOptions) ([]byte, error) {
	packages, err := linkedPackages(ctx, tree, pkg, build)
	if err != nil {
		return nil, err
	}
	paths := map[string]string{} // by heading
	for _, p := range packages {
		found, err := p.licences()
		if err != nil {
			return nil, err
		}
		for _, name := range found {
			paths[fmt.Sprintf("%s %s: %s", p.Module.Path, p.Module.Version, filepath.ToSlash(name))] = filepath.Join(p.Module.Dir, name)
		}
	}

	text := []byte("This program contains the following software, each under its own licence.\n")
	for _, heading := range slices.Sorted(maps.Keys(paths)) {
		licence, err := os.ReadFile(paths[heading])
		if err != nil {
			return nil, err
		}
		rule := strings.Repeat("=", 78)
		text = fmt.Appendf(text, "\n%s\n%s\n%[1]s\n\n%[3]s\n", rule, heading, bytes.TrimRight(licence, "\r\n"))
	}
	return text, nil
}

// linkedPackages returns the packages of others that pkg imports, at any depth.
func linkedPackages(ctx context.Context, tree gobuild.Tree, pkg string, build gobuild.BuildOptions) ([]linkedPackage, error) {
	toolchain, err := tree.Run(ctx, nil, "go", "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	standard := component{Path: "Go"}
	standard.Version, standard.Dir, _ = strings.Cut(toolchain, "\n")

	list, err := tree.Run(ctx, build.Env(), "go", "list", "-deps", "-json=ImportPath,Dir,Module", pkg)
	if err != nil {
		return nil, err
	}
	var packages []linkedPackage
	for decoder := json.NewDecoder(strings.NewReader(list)); decoder.More(); {
		var p linkedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if p.Module == nil {
			p.Module = &standard
		}
		if p.Module.Path != gobuild.Module {
			packages = append(packages, p)
		}
	}
	return packages, nil
}

// licences returns the licence files from a package's folder up to its module's, relative to the latter.
func (p linkedPackage) licences() ([]string, error) {
	dir, err := filepath.Rel(p.Module.Dir, p.Dir)
	if err != nil {
		return nil, err
	}
	var found []string
	for more := true; more; dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(filepath.Join(p.Module.Dir, dir))
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if !e.IsDir() && licenceFile.MatchString(e.Name()) {
				found = append(found, filepath.Join(dir, e.Name()))
			}
		}
		more = filepath.Dir(dir) != dir
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s has no licence file in %s, so it can't ship", p.ImportPath, p.Module.Dir)
	}
	if strings.HasPrefix(p.ImportPath, goFonts) {
		found = append(found, goFontsLicence)
	}
	return found, nil
}
