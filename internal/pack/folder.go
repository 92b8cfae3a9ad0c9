package pack

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// CheckUnzipped is Check for a pack that lies in folders, such as one that a rollback would bring back.
// modsDir and moduleDir are its two trees. The result has no SHA256 and no Bytes.
func CheckUnzipped(ctx context.Context, id, modsDir, moduleDir string, opts CheckOptions) (Checked, error) {
	checked, err := checkUnzipped(ctx, id, modsDir, moduleDir, opts)
	return checked, withPath(modsDir, err)
}

func checkUnzipped(ctx context.Context, id, modsDir, moduleDir string, opts CheckOptions) (Checked, error) {
	if err := CheckID(id); err != nil {
		return Checked{}, newFault(BadZip, err)
	}
	pack := contents{ID: id}
	for _, tree := range []struct{ dir, prefix string }{{modsDir, ModsDir(id)}, {moduleDir, ModulesDir(id)}} {
		if !safefile.Exists(tree.dir) {
			continue
		}
		files, err := listFolder(tree.dir, tree.prefix)
		if err != nil {
			return Checked{}, err
		}
		pack.Files = append(pack.Files, files...)
	}
	for i, f := range pack.Files {
		// Windows finds the .uplugin in any case, and a player may have placed it.
		if strings.EqualFold(f.Path, PluginPath(id)) {
			pack.Files[i].Path = PluginPath(id)
		}
	}
	if err := pack.readManifest(); err != nil {
		return Checked{}, blamePack(BadZip, err)
	}
	c, err := startCheck(ctx, pack, opts)
	if err != nil {
		return Checked{}, err
	}
	return c.finish(ctx)
}

// CheckCooked makes the checks of Check on programs and on cooked files, in a folder that an engine
// has written. Of opts it uses Name.ID, which it needs, and City, Unreal and GameFormat.
// A *Fault from it names files but not the folder, which users never see.
func CheckCooked(ctx context.Context, dir string, opts CheckOptions) (warnings []string, err error) {
	if err := CheckID(opts.Name.ID); err != nil {
		return nil, err
	}
	files, err := listFolder(dir, "")
	if err != nil {
		return nil, err
	}
	if err := refusePrograms(ctx, files); err != nil {
		return nil, err
	}
	cooked, err := readCookedFiles(ctx, opts.Name.ID, files)
	if err != nil {
		return nil, err
	}
	found := cooked.judge(opts)
	return found.warnings, found.err()
}

// readCookedFiles reads the cooked files among files, and no others.
func readCookedFiles(ctx context.Context, id string, files []File) (*cookedFiles, error) {
	cooked, err := readTOCs(ctx, id, files)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if !f.hasExt(".ucas") && !f.hasExt(".pak") {
			continue
		}
		if err := cooked.read(ctx, f, nil); err != nil {
			return nil, err
		}
	}
	return cooked, nil
}

// listFolder returns the files at any depth below dir, with prefix before each path.
func listFolder(dir, prefix string) ([]File, error) {
	var files []File
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := fileOnDisk(filepath.Join(dir, name), path.Join(prefix, name))
		if err != nil {
			return err
		}
		files = append(files, f)
		return nil
	})
	return files, err
}

func fileOnDisk(diskPath, packPath string) (File, error) {
	info, err := os.Stat(diskPath)
	if err != nil {
		return File{}, err
	}
	return File{Path: packPath, Size: info.Size(), open: func() (io.ReadCloser, error) { return os.Open(diskPath) }}, nil
}
