package pack

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
)

const maxManifestSize = 1 << 20

// A Manifest is what a pack's .uplugin and .lpmod say of it. Any field may be empty.
type Manifest struct {
	Title         string // FriendlyName
	Version       string // VersionName
	EngineVersion string
	GameVersion   string // MODULE_GAME_VERSION
}

var (
	gameVersionLine = regexp.MustCompile(`(?im)^[ \t]*MODULE_GAME_VERSION[ \t]*[:=][ \t]*(\S+)`)
	majorAndMinor   = regexp.MustCompile(`^\d+(\.\d+)?`)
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

func (c *contents) readManifest() (err error) {
	paths := make([]string, len(c.Files))
	byPath := make(map[string]File, len(c.Files))
	for i, f := range c.Files {
		paths[i] = f.Path
		byPath[f.Path] = f
	}
	c.Manifest, err = readManifest(c.ID, paths, func(path string) (io.ReadCloser, error) { return byPath[path].Open() })
	return err
}

func readManifest(id string, paths []string, open func(path string) (io.ReadCloser, error)) (Manifest, error) {
	var m Manifest
	if !slices.Contains(paths, PluginPath(id)) {
		return m, fmt.Errorf("not a pack: %s%s is missing", GameFolder, PluginPath(id))
	}
	for _, name := range paths {
		parse := m.parsePlugin
		if path.Dir(name) == ModulesDir(id) && strings.EqualFold(path.Ext(name), ".lpmod") {
			parse = m.parseModule
		} else if name != PluginPath(id) {
			continue
		}
		r, err := open(name)
		if err != nil {
			return m, fmt.Errorf("%s: %w", path.Base(name), err)
		}
		data, err := safefile.ReadAtMost(r, "it", maxManifestSize)
		_ = r.Close()
		if err == nil {
			err = parse(data)
		}
		if err != nil {
			return m, fmt.Errorf("%s: %w", path.Base(name), err)
		}
	}
	return m, nil
}

func (m *Manifest) parsePlugin(data []byte) error {
	o, err := jsonfile.Parse(data)
	if err != nil {
		return err
	}
	return cmp.Or(
		o.Take("FriendlyName", jsonfile.Text(&m.Title)),
		o.Take("VersionName", jsonfile.Text(&m.Version)),
		o.Take("EngineVersion", jsonfile.Text(&m.EngineVersion)))
}

func (m *Manifest) parseModule(data []byte) error {
	line := gameVersionLine.FindStringSubmatch(textfile.Decode(data))
	if line != nil && CompareVersions(line[1], m.GameVersion) > 0 {
		m.GameVersion = line[1]
	}
	return nil
}

// Warning returns a warning if the manifest has no EngineVersion, which Unreal treats as optional, and "" otherwise.
func (m Manifest) Warning() string {
	if m.EngineVersion == "" {
		return "the pack's .uplugin has no EngineVersion, so it can't be checked against the game's version of Unreal"
	}
	return ""
}

// Fits returns a *Fault if the game would refuse the pack by its manifest. An empty game version fits any pack.
func (m Manifest) Fits(unreal, game string) error {
	switch {
	case m.EngineVersion != "" && !sameUnreal(m.EngineVersion, unreal):
		return faultf(OtherUnreal, "the pack's EngineVersion is %s and the game's is %s, so it would crash the game", m.EngineVersion, unreal)
	case game != "" && CompareVersions(m.GameVersion, game) > 0:
		return faultf(NewerGame, "the pack needs LifePlay %s (MODULE_GAME_VERSION) and this is %s", m.GameVersion, game)
	}
	return nil
}

func (m Manifest) checkVersion(want string) error {
	if want != "" && CompareVersions(m.Version, want) != 0 {
		return faultf(BadZip, "its .uplugin has VersionName %q, where the pack should be %s", m.Version, want)
	}
	return nil
}
