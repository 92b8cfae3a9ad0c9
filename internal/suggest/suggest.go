// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"fmt"

	"github.com/agnivade/levenshtein"

	"github.com/lifeplay-revival/reprise/internal/winname"
)

// Nearest returns "; did you mean X?" for the known name closest to typed, or "" if none is known.
func Nearest(typed string, known []string) string {
	best, bestDistance := "", 0
	for _, name := range known {
		d := levenshtein.ComputeDistance(winname.Fold(typed), winname.Fold(name))
		if best == "" || d < bestDistance {
			best, bestDistance = name, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %s?", best)
}
