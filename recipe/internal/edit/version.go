package edit

import (
	"errors"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// PluginVersion sets the VersionName of a .uplugin, and not that of an object nested in it.
func PluginVersion(version string) Change {
	return func(text string) (string, error) {
		// This check comes first because hujson has no limit on nesting, and allows comments.
		if _, err := jsonfile.Parse([]byte(text)); err != nil {
			return "", err
		}
		plugin, err := hujson.Parse([]byte(text))
		if err != nil {
			return "", err
		}
		found := false
		if object, ok := plugin.Value.(*hujson.Object); ok {
			for i, m := range object.Members {
				if name, _ := m.Name.Value.(hujson.Literal); strings.EqualFold(name.String(), "VersionName") {
					object.Members[i].Value.Value = hujson.String(version)
					found = true
				}
			}
		}
		if !found {
			return "", errors.New("it has no VersionName to set")
		}
		return string(plugin.Pack()), nil
	}
}

var moduleVersion = regexp.MustCompile(`(?m)^([ \t]*MODULE_VERSION[ \t]*[:=][ \t]*)\S*`)

// VersionMentions sets a MODULE_VERSION line and the name of the pack's zip, where a file has them.
func VersionMentions(name pack.Name) Change {
	zipName := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(name.ID) + `-[^-\s]+-for-LifePlay-[^-\s]+?\.zip`)
	return func(text string) (string, error) {
		text = moduleVersion.ReplaceAllString(text, "${1}"+name.Version)
		return zipName.ReplaceAllLiteralString(text, name.String()), nil
	}
}

var moduleGameVersion = regexp.MustCompile(`(?im)^([ \t]*MODULE_GAME_VERSION[ \t]*[:=][ \t]*)\S*`)

// GameVersion sets the MODULE_GAME_VERSION of a .lpmod, and adds the line if it has none.
func GameVersion(version string) Change {
	return func(text string) (string, error) {
		if moduleGameVersion.MatchString(text) {
			return moduleGameVersion.ReplaceAllString(text, "${1}"+version), nil
		}
		return AddLines(Anchor(text), []string{"MODULE_GAME_VERSION: " + version})(text)
	}
}
