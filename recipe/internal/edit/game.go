package edit

import (
	"regexp"
)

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
