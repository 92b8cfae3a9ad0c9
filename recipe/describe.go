package recipe

import (
	"fmt"
	"strings"

	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// Steps returns a text for each step, for a person to review. A text may have several lines.
func (r *Recipe) Steps() []string {
	var texts []string
	for _, s := range r.stored.Steps {
		texts = append(texts, strings.TrimSpace(s.Name+" "+r.describe(s)))
	}
	return texts
}

func (r *Recipe) describe(s schema.Step) string {
	switch {
	case s.Name == schema.Monter && s.Base == "":
		return "a new pack, from nothing"
	case s.Name == schema.Monter:
		return fmt.Sprintf("%s, SHA-256 %s", s.Base, s.SHA256)
	case s.Name == schema.Classique:
		return "(engine) adds the classic 3D map"
	case s.Name == schema.Cuire:
		return "(engine) cooks the pack"
	case s.Name == schema.Version && r.stored.ChangesGame():
		return r.stored.Version + ", for LifePlay " + r.stored.GameVersion
	case s.Name == schema.Version:
		return r.stored.Version
	case s.Name == schema.Poser && s.Source != "":
		return fmt.Sprintf("%s from %s, SHA-256 %s", s.Target, s.Source, s.SHA256)
	case s.Name == schema.Poser:
		return s.Target + " by texte:\n" + strings.TrimSpace(s.Text)
	case s.Name == schema.Remplacer && s.Old != "":
		return fmt.Sprintf("%s, in place of %q, puts:\n%s", s.Target, s.Old, strings.Join(s.Lines, "\n"))
	case s.Name == schema.Remplacer && len(s.Lines) == 0:
		return s.Target + ", which has all its lines already"
	case s.Name == schema.Remplacer:
		return fmt.Sprintf("%s, after %q, adds:\n%s", s.Target, s.Anchor, strings.Join(s.Lines, "\n"))
	case s.Name == schema.Demonter:
		return r.Pack().String()
	}
	return ""
}

// Controls returns a line for each control, for a person to review.
func (r *Recipe) Controls() []string {
	c := r.stored.Controls
	bytes := fmt.Sprintf("octets: %d to %d", c.Bytes[0], c.Bytes[1])
	if r.stored.WithoutEngine && r.needsEngine() {
		bytes += " (not counting what the engine adds)"
	}
	return []string{fmt.Sprintf("fichiers installes: %d", c.Files), bytes}
}
