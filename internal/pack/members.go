package pack

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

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
	if err := seen.add(name, isDir); err != nil || isDir {
		return err
	}
	switch {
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

func (n seenNames) add(name string, isDir bool) error {
	for listed := true; name != "."; name, isDir, listed = path.Dir(name), true, false {
		key := names.Fold(name)
		before, met := n[key]
		switch {
		case met && before.spelling != name:
			return fmt.Errorf("differs only by case from %q", before.spelling)
		case met && before.isDir != isDir:
			return fmt.Errorf("makes %q both a file and a folder", name)
		case before.listed && listed:
			return errors.New("is a duplicate")
		}
		n[key] = seenName{name, isDir, listed || before.listed}
		if met {
			break
		}
	}
	return nil
}
