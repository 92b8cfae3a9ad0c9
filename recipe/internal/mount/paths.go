package mount

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

const (
	root         = "${Monte}"
	moduleFolder = "Module"
)

// Plugin returns the name in the zip of a file of the engine's tree.
func (m *Mount) Plugin(name string) string { return pack.GameFolder + pack.ModsDir(m.ID) + "/" + name }

// Module returns the name in the zip of a file of ${Monte}\Module.
func (m *Mount) Module(name string) string {
	return pack.GameFolder + pack.ModulesDir(m.ID) + "/" + name
}

// ModuleTarget returns how a recipe names a file of ${Monte}\Module.
func ModuleTarget(name string) string {
	return root + `\` + moduleFolder + `\` + strings.ReplaceAll(name, "/", `\`)
}

// Resolve returns the name in the zip of a recipe's target. It refuses a target outside the pack.
func (m *Mount) Resolve(target string) (string, error) {
	start, inside, _ := strings.Cut(strings.ReplaceAll(target, `\`, "/"), "/")
	if !strings.EqualFold(start, root) {
		return "", fmt.Errorf(`the target %s leaves the pack: it must start with %s\`, target, root)
	}
	name, err := m.nameInZip(inside)
	if err != nil {
		return "", fmt.Errorf("the target %s %w", target, err)
	}
	clash := m.folders[names.Fold(name)]
	for dir := path.Dir(name); dir != "." && clash == nil; dir = path.Dir(dir) {
		clash = m.Find(dir)
	}
	if clash != nil {
		return "", fmt.Errorf("the target %s would be both a file and a folder, because of %s", target, clash.Name)
	}
	return name, nil
}

// nameInZip maps a path inside the folder ${Monte} to its place in the zip.
func (m *Mount) nameInZip(inside string) (string, error) {
	for element := range strings.SplitSeq(inside, "/") {
		if element == ".." {
			return "", errors.New("leaves the pack")
		}
		if err := names.CheckFile(element); err != nil {
			return "", fmt.Errorf("has the name %q, which %w", element, err)
		}
	}
	switch first, rest, nested := strings.Cut(inside, "/"); {
	case strings.EqualFold(inside, pack.Readme):
		return pack.Readme, nil
	case strings.EqualFold(inside, moduleFolder):
		return "", errors.New("is a folder")
	case nested && strings.EqualFold(first, moduleFolder):
		return m.Module(rest), nil
	}
	return m.Plugin(inside), nil
}

// nameInFolder is the inverse of nameInZip. It returns false for a member that has no place in the folder, such
// as a second README.txt in the engine's tree.
func (m *Mount) nameInFolder(name string) (string, bool) {
	inside := strings.TrimPrefix(name, m.Plugin(""))
	if rest, ok := strings.CutPrefix(name, m.Module("")); ok {
		inside = moduleFolder + "/" + rest
	}
	back, _ := m.nameInZip(inside)
	return inside, back == name
}
