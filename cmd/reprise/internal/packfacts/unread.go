package packfacts

import (
	"fmt"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
)

// IsUnread reports whether a pack's warning is that its cooked files were not read.
func IsUnread(warning string) bool { return strings.HasPrefix(warning, cooked.NotRead) }

// UnreadNotes returns the one note for the sound packs whose cooked files were not read, or none if there are no names.
func UnreadNotes(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	const shown = 5
	list := strings.Join(names[:min(len(names), shown)], ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return []string{fmt.Sprintf("the cooked files of %s were not read, so only the game can show that they work: %s", cli.Count(len(names), "pack", "packs"), list)}
}
