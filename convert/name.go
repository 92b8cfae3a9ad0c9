package convert

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// MatchName returns the known city that a person means by typed, going by its letters and digits.
// If there is none, or several, it returns typed with an error that suggests what to type.
func MatchName(typed string, known []string) (string, error) {
	typed = source.CityName(strings.TrimSpace(typed))
	var alike []string
	for _, name := range known {
		if names.Compare(name, typed) == 0 {
			return name, nil
		}
		if names.Key(name) == names.Key(typed) {
			alike = append(alike, name)
		}
	}
	switch len(alike) {
	case 0:
		return typed, hint.Wrap(fmt.Errorf("no city named %q was found in the inputs", typed),
			cmp.Or(names.Suggest(typed, known), "check that its zip is among them"))
	case 1:
		return alike[0], nil
	}
	return typed, hint.Wrap(fmt.Errorf("%q could be %s", typed, strings.Join(alike, " or ")), "spell it as the one that you mean")
}
