package recipe

import (
	"fmt"
	"strings"

	"github.com/lifeplay-revival/reprise/recipe/internal/form"
)

// Steps returns a text for each step, for a person to review. A text may have several lines.
func (r *Recipe) Steps() []string {
	var texts []string
	for _, s := range r.form.Steps {
		texts = append(texts, strings.TrimSpace(s.Name+" "+r.describe(s)))
	}
	return texts
}

func (r *Recipe) describe(s form.Step) string {
	switch {
	case s.Name == form.Monter && s.Base == "":
		return "a new pack, with no base"
	case s.Name == form.Monter:
		return fmt.Sprintf("%s, SHA-256 %s", s.Base, s.SHA256)
	case s.Name == form.Classique:
		return "(engine) adds the classic 3D map"
	case s.Name == form.Cuire:
		return "(engine) cooks the pack"
	case s.Name == form.Version:
		return r.form.Version
	case s.Name == form.Poser && s.Source != "":
		return fmt.Sprintf("%s from %s, SHA-256 %s", s.Target, s.Source, s.SHA256)
	case s.Name == form.Poser:
		return s.Target + " by texte:\n" + strings.TrimSpace(s.Text)
	case s.Name == form.Remplacer && len(s.Lines) == 0:
		return s.Target + ", which has all its lines already"
	case s.Name == form.Remplacer:
		return fmt.Sprintf("%s, after %q, adds:\n%s", s.Target, s.Anchor, strings.Join(s.Lines, "\n"))
	case s.Name == form.Demonter:
		return r.Pack().String()
	}
	return ""
}

// Controls returns a line for each control, for a person to review.
func (r *Recipe) Controls() []string {
	c := r.form.Controls
	bytes := fmt.Sprintf("octets: %d to %d", c.Bytes[0], c.Bytes[1])
	if r.form.WithoutEngine && r.NeedsEngine() {
		bytes += " (the engine's change in size is not checked)"
	}
	return []string{fmt.Sprintf("fichiers installes: %d", c.Files), bytes}
}
