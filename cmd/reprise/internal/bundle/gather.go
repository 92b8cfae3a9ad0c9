package bundle

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

//go:embed README.txt
var readme string

const (
	licenceFolder = "Data/Licenses"
	maxIndexBytes = 16 << 20
)

// notices are the program's own licences, which its release has beside it. Those of reprise may lie there too.
var notices = []string{"citymaps-THIRD-PARTY-LICENSES.txt", "LICENSE"}

type bundle struct {
	files  map[string]file // by names.Fold of their names
	cities int
	notes  []string
}

// A file of the bundle is read from path, or else is data.
type file struct {
	name, path string
	data       []byte
}

func (b *bundle) add(f file) { b.files[names.Fold(f.name)] = f }

func gather(opts Options) (*bundle, error) {
	b := &bundle{files: map[string]file{}}
	index, err := b.addIndex(filepath.Join(opts.Dir, installer.IndexName))
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(b.addHosted(opts.Dir), b.addFolder(opts.Dir, licenceFolder), b.addFolder(opts.Dir, gallery.Folder)); err != nil {
		return nil, err
	}
	return b, errors.Join(b.addLicenceTexts(opts.Dir, index), b.addProgram(opts.Program))
}

func (b *bundle) addIndex(path string) (*installer.Index, error) {
	const next = "run produce with --links first, or give the folder that holds the index"
	data, err := safefile.ReadSmall(path, maxIndexBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, hint.Wrap(fmt.Errorf("there is no %s", path), next)
	} else if err != nil {
		return nil, err
	}
	index, err := installer.ParseIndex(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, e := range index.Entries {
		if err := e.Check(); err != nil {
			b.notes = append(b.notes, fmt.Sprintf("%s: players will see it as unavailable: %v", cmp.Or(e.City, e.Pack), err))
		} else {
			b.cities++
		}
	}
	if b.cities == 0 {
		return nil, hint.Wrap(fmt.Errorf("%s has no city that players could get", path), "give the packs their links first")
	}
	b.add(file{name: installer.IndexName, data: data})
	return index, nil
}

// addFolder adds the files below a folder of dir, if it exists, but for those that a system or a killed run left.
func (b *bundle) addFolder(dir, folder string) error {
	root := filepath.Join(dir, folder)
	if !safefile.Exists(root) {
		return nil
	}
	return fs.WalkDir(os.DirFS(root), ".", func(name string, e fs.DirEntry, err error) error {
		switch from := filepath.Join(root, name); {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case name == ".":
		case strings.HasPrefix(e.Name(), ".") && e.IsDir():
			return fs.SkipDir
		case safefile.IsFile(from) && !strings.HasPrefix(e.Name(), ".") && !names.IsSystemFile(e.Name()):
			b.add(file{name: folder + "/" + name, path: from})
		}
		return nil
	})
}

// addLicenceTexts adds the text of each licence that the index has or that an entry asks for.
func (b *bundle) addLicenceTexts(dir string, index *installer.Index) error {
	var faults []error
	defined, seen := map[string]bool{}, map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(index.Licences)) {
		defined[strings.ToLower(key)] = true
		name := path.Clean(strings.ReplaceAll(index.Licences[key].File, `\`, "/"))
		if index.Licences[key].File == "" || seen[name] {
			continue
		}
		seen[name] = true
		// citymaps opens no other path, and this one can't leave dir.
		isInside := !slices.ContainsFunc(strings.Split(name, "/"), func(element string) bool { return names.CheckFile(element) != nil })
		// A text of the folder takes the index's spelling, for a player whose system minds case.
		switch from := cmp.Or(b.files[names.Fold(name)].path, filepath.Join(dir, name)); {
		case !isInside:
			faults = append(faults, hint.Wrapf(fmt.Errorf("the index's licence %q names the text %q, which citymaps won't open", key, name),
				"give it a path such as %s/Text.txt", licenceFolder))
		case !safefile.IsFile(from):
			faults = append(faults, hint.Wrap(fmt.Errorf("%s is missing, and the index names it as a licence text", from),
				"put it there, or run produce with --licences"))
		default:
			b.add(file{name: name, path: from})
		}
	}
	for _, e := range index.Entries {
		for _, key := range e.Licences {
			if !defined[strings.ToLower(key)] {
				defined[strings.ToLower(key)] = true
				faults = append(faults, hint.Wrap(fmt.Errorf("%s has the licence %q, which the index doesn't define", e.City, key), `add it to "licences"`))
			}
		}
	}
	return errors.Join(faults...)
}

func (b *bundle) addProgram(program string) error {
	if program == "" {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		program = filepath.Join(filepath.Dir(self), ProgramName)
	}
	if !safefile.IsFile(program) {
		return hint.Wrapf(fmt.Errorf("there is no %s", program), "put the release's %s beside reprise, or name it with --program", ProgramName)
	}
	b.add(file{name: ProgramName, path: program})
	if !isForWindows(program) {
		b.notes = append(b.notes, program+" is not a Windows program, so players won't be able to start it")
	}
	for i, name := range notices {
		if from := filepath.Join(filepath.Dir(program), name); safefile.IsFile(from) {
			b.add(file{name: name, path: from})
		} else if i == 0 {
			b.notes = append(b.notes, fmt.Sprintf("the bundle has no %s, since there is none beside %s", name, program))
		}
	}
	return nil
}

func isForWindows(program string) bool {
	f, err := os.Open(program)
	if err != nil {
		return false
	}
	defer f.Close()
	var magic [2]byte
	_, err = f.Read(magic[:])
	return err == nil && string(magic[:]) == "MZ"
}
