package pack

import (
	"io"
	"os"
)

// ReadManifestAt reads the manifest of a pack that lies unzipped. Its two trees may be anywhere:
// locate turns a path below LifePlay/ into the file's own.
func ReadManifestAt(id string, locate func(path string) string) (Manifest, error) {
	paths := []string{PluginPath(id)}
	entries, _ := os.ReadDir(locate(ModulesDir(id))) // a pack may have no module
	for _, e := range entries {
		paths = append(paths, ModulesDir(id)+"/"+e.Name())
	}
	return readManifest(id, paths, func(path string) (io.ReadCloser, error) { return os.Open(locate(path)) })
}
