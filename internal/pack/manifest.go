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

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile/loosejson"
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

func readManifest(id string, paths []string, open func(path string) (io.ReadCloser, error)) (Manifest, error) {
	var m Manifest
	if !slices.Contains(paths, PluginPath(id)) {
		return m, fmt.Errorf("not a pack: %s%s is missing", GameFolder, PluginPath(id))
	}
	for _, name := range paths {
		take := m.takePlugin
		if path.Dir(name) == ModulesDir(id) && strings.EqualFold(path.Ext(name), ".lpmod") {
			take = m.takeModule
		} else if name != PluginPath(id) {
			continue
		}
		r, err := open(name)
		if err != nil {
			return m, fmt.Errorf("%s: %w", path.Base(name), err)
		}
		data, err := safefile.ReadAtMost(r, "it", maxManifestSize)
		if err = cmp.Or(err, r.Close()); err == nil {
			err = take(data)
		}
		if err != nil {
			return m, fmt.Errorf("%s: %w", path.Base(name), err)
		}
	}
	return m, nil
}

func (m *Manifest) takePlugin(data []byte) error {
	o, err := loosejson.Parse(data)
	if err != nil {
		return err
	}
	return cmp.Or(
		o.Take("FriendlyName", loosejson.Text(&m.Title)),
		o.Take("VersionName", loosejson.Text(&m.Version)),
		o.Take("EngineVersion", loosejson.Text(&m.EngineVersion)))
}

func (m *Manifest) takeModule(data []byte) error {
	line := gameVersionLine.FindStringSubmatch(textfile.Decode(data))
	if line != nil && CompareVersions(line[1], m.GameVersion) > 0 {
		m.GameVersion = line[1]
	}
	return nil
}

// Warning returns what is doubtful in a manifest that Fits, or "". Unreal treats EngineVersion as optional.
func (m Manifest) Warning() string {
	if m.EngineVersion == "" {
		return "the pack's .uplugin has no EngineVersion, so it can't be checked against the game's version of Unreal"
	}
	return ""
}

// Fits applies the game's mod guard. An unknown game version, "", fits any pack.
func (m Manifest) Fits(engine, game string) error {
	switch {
	case m.EngineVersion != "" && CompareVersions(majorAndMinor.FindString(m.EngineVersion), majorAndMinor.FindString(engine)) != 0:
		return cause.Tag(cause.OtherEngine, hint.Wrap(fmt.Errorf("the pack's EngineVersion is %s and the game's is %s, so it would crash the game", m.EngineVersion, engine),
			"get a pack made for this game"))
	case game != "" && CompareVersions(m.GameVersion, game) > 0:
		return cause.Tag(cause.NewerGame, hint.Wrap(fmt.Errorf("the pack needs LifePlay %s (MODULE_GAME_VERSION) and this is %s", m.GameVersion, game),
			"update the game first"))
	}
	return nil
}
