package edit

import (
	"errors"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
)

// A string, with its value if it is the key of another string; or a bracket.
var jsonToken = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"(?:\s*:\s*"((?:[^"\\]|\\.)*)")?|[][{}]`)

// PluginVersion sets the VersionName of a .uplugin, and not that of an object nested in it.
func PluginVersion(version string) Change {
	return func(text string) (string, error) {
		depth := 0
		for _, at := range jsonToken.FindAllStringSubmatchIndex(text, -1) {
			switch first := text[at[0]]; {
			case first == '{' || first == '[':
				depth++
			case first != '"':
				depth--
			case depth == 1 && at[4] >= 0 && strings.EqualFold(text[at[2]:at[3]], "VersionName"):
				return text[:at[4]] + version + text[at[5]:], nil
			}
		}
		return "", errors.New("it has no VersionName to set")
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
