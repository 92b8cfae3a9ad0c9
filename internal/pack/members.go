package pack

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
)

const (
	encryptedFlag = 0x1
	maxDepth      = 32
	maxReported   = 10
)

func findID(members []*zip.File) string {
	for _, m := range members {
		// Backslashes are accepted here, so that addMembers can report them as the real fault.
		rest, inMods := strings.CutPrefix(strings.ReplaceAll(m.Name, `\`, "/"), GameFolder+ModsDir(""))
		if id, _, ok := strings.Cut(rest, "/"); inMods && ok {
			return id
		}
	}
	return ""
}

// addMembers fills in p.Files, or lists the members that are refused.
func (p *Archive) addMembers(members []*zip.File) error {
	var faults []string
	seen := seenNames{}
	for _, m := range members {
		name := p.memberName(m)
		if err := p.addMember(m, name, seen); err != nil {
			faults = append(faults, fmt.Sprintf(`"%.200s" %v`, name, err))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	if more := len(faults) - maxReported; more > 0 {
		faults = append(faults[:maxReported], fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("the pack is refused for these members:\n  %s", strings.Join(faults, "\n  "))
}

func (p *Archive) addMember(m *zip.File, name string, seen seenNames) error {
	name, isDir := strings.CutSuffix(name, "/")
	if err := checkPath(name); err != nil {
		return err
	}
	switch kind := m.Mode().Type(); {
	case kind&fs.ModeSymlink != 0:
		return errors.New("is a link")
	case kind != 0 && (kind != fs.ModeDir || !isDir):
		return errors.New("is not a plain file")
	case !p.isAllowedPath(name, isDir):
		return fmt.Errorf("is outside %s%s/ and %[1]s%[3]s/", GameFolder, ModsDir(p.ID), ModulesDir(p.ID))
	}
	if folder := name + "/"; folder == GameFolder || folder == GameFolder+ModsDir("") {
		p.sharedFolders = append(p.sharedFolders, folder)
	}
	if err := seen.add(name, isDir); err != nil {
		return err
	}
	switch {
	case isDir:
		return nil
	case m.Flags&encryptedFlag != 0:
		return errors.New("is encrypted")
	case m.Method != zip.Store && m.Method != zip.Deflate:
		return fmt.Errorf("uses compression method %d, where a pack uses Deflate", m.Method)
	case m.UncompressedSize64 > uint64(MaxSize-p.Size):
		return fmt.Errorf("takes the pack over the limit of %d GiB unzipped", MaxSize>>30)
	}
	p.Members = append(p.Members, Member{name, m})
	f := File{Path: strings.TrimPrefix(name, GameFolder), Size: int64(m.UncompressedSize64), CRC32: m.CRC32, open: m.Open}
	if name == Readme {
		p.readme = &f
		return nil
	}
	p.Files = append(p.Files, f)
	p.Size += f.Size
	return nil
}

func checkPath(name string) error {
	switch {
	case strings.Contains(name, `\`):
		return hint.New(`has \ between its folders, as PowerShell 5's Compress-Archive writes`,
			`zip it with PowerShell 7 or 7-Zip`)
	case strings.HasPrefix(name, "/"), len(name) > 1 && name[1] == ':':
		return errors.New("is an absolute path")
	case len(name) > maxPathLength || strings.Count(name, "/") >= maxDepth:
		return fmt.Errorf("is over the limit of %d bytes or %d folders for a path", maxPathLength, maxDepth)
	}
	for element := range strings.SplitSeq(name, "/") {
		if element == ".." {
			return errors.New("has .. in its path, and so leaves its folder")
		}
		if err := names.CheckFile(element); err != nil {
			return fmt.Errorf("has the name %q, which %w", element, err)
		}
	}
	return nil
}

func (p *Archive) isAllowedPath(name string, isDir bool) bool {
	for _, tree := range []string{ModsDir(p.ID), ModulesDir(p.ID)} {
		tree = GameFolder + tree + "/"
		if strings.HasPrefix(name, tree) || isDir && strings.HasPrefix(tree, name+"/") {
			return true
		}
	}
	return name == Readme && !isDir
}

// seenNames holds each path met so far, and each folder that one implies, as Windows would see it.
type seenNames map[string]seenName

type seenName struct {
	spelling string
	isDir    bool
	listed   bool // it has an entry of its own in the zip
}

// add records a member and the folders above it, or says which earlier member it clashes with.
func (n seenNames) add(name string, isDir bool) error {
	key := names.Fold(name)
	if n[key].listed && n[key].spelling == name && n[key].isDir == isDir {
		return errors.New("is a duplicate")
	}
	if err := n.checkClash(name, isDir); err != nil {
		return err
	}
	n[key] = seenName{spelling: name, isDir: isDir, listed: true}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if _, seen := n[names.Fold(dir)]; seen {
			return n.checkClash(dir, true) // The folders above it were recorded with it.
		}
		n[names.Fold(dir)] = seenName{spelling: dir, isDir: true}
	}
	return nil
}

func (n seenNames) checkClash(name string, isDir bool) error {
	switch before, seen := n[names.Fold(name)]; {
	case seen && before.spelling != name:
		return fmt.Errorf("differs only by case from %q", before.spelling)
	case seen && before.isDir != isDir:
		return fmt.Errorf("makes %q both a file and a folder", name)
	}
	return nil
}

// memberName returns a member's name in UTF-8. A zip doesn't say which code page a name is in
// when it isn't UTF-8, and none is guessed. The GeoJSON takes the city's name that it holds.
// In any other name, each byte that isn't UTF-8 is spelled %XX.
func (p *Archive) memberName(m *zip.File) string {
	if utf8.ValidString(m.Name) {
		return m.Name
	}
	dir, ext := GameFolder+ModulesDir(p.ID)+"/"+DataFolder, path.Ext(m.Name)
	if strings.EqualFold(path.Dir(m.Name)+"/", dir) && strings.EqualFold(ext, ".geojson") {
		if city := geoJSONName(m.Open); city != "" && names.CheckFile(city+ext) == nil {
			return path.Dir(m.Name) + "/" + city + ext
		}
	}
	var name strings.Builder
	for rest := m.Name; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&name, "%%%02X", rest[0])
		} else {
			name.WriteRune(r)
		}
		rest = rest[size:]
	}
	return name.String()
}
