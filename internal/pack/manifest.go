package pack

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"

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

var gameVersionLine = regexp.MustCompile(`(?im)^[ \t]*MODULE_GAME_VERSION[ \t]*[:=][ \t]*(\S+)`)

// ReadManifestAt reads the manifest of a pack that lies unzipped. Its two trees may be anywhere:
// locate turns a path below LifePlay/ into a path on the disk.
func ReadManifestAt(id string, locate func(path string) string) (Manifest, error) {
	c := contents{ID: id}
	add := func(path string) {
		c.Files = append(c.Files, File{Path: path, open: func() (io.ReadCloser, error) { return os.Open(locate(path)) }})
	}
	add(PluginPath(id))
	entries, _ := os.ReadDir(locate(ModulesDir(id))) // A pack may have no module.
	for _, e := range entries {
		add(ModulesDir(id) + "/" + e.Name())
	}
	err := c.readManifest()
	return c.Manifest, err
}

func (c *contents) readManifest() error {
	plugin := PluginPath(c.ID)
	if !slices.ContainsFunc(c.Files, func(f File) bool { return f.Path == plugin }) {
		return fmt.Errorf("not a pack: %s%s is missing", GameFolder, plugin)
	}
	for _, f := range c.Files {
		var err error
		switch {
		case f.Path == plugin:
			err = parseManifestFile(f, c.parsePlugin)
		case path.Dir(f.Path) == ModulesDir(c.ID) && f.hasExt(".lpmod"):
			err = parseManifestFile(f, c.parseModule)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.name(), err)
		}
	}
	return nil
}

func parseManifestFile(f File, parse func([]byte) error) error {
	r, err := f.open()
	if err != nil {
		return err
	}
	defer r.Close()
	data, err := safefile.ReadAtMost(r, "it", maxManifestSize)
	if err != nil {
		return err
	}
	return parse(data)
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

// parseModule keeps the latest game version, since a pack may have several .lpmod files.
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
		return faultf(NewerGame, "the pack needs LifePlay %s (MODULE_GAME_VERSION), and your game is %s", m.GameVersion, game)
	}
	return nil
}
