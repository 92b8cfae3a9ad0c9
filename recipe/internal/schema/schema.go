// Package schema is a recipe as it is stored, and the checks that need nothing but its text.
package schema

import (
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/odbl"
)

// The formats of a recipe. Format is the newest.
const (
	FirstFormat = 1
	Format      = 2 // remplacer may have "old"
)

// The names of the steps, in the order in which they run.
const (
	Monter    = "monter"
	Classique = "classique"
	Cuire     = "cuire"
	Version   = "version"
	Poser     = "poser"
	Remplacer = "remplacer"
	Demonter  = "demonter"
)

// Order is the order of the steps.
var Order = []string{Monter, Classique, Cuire, Version, Poser, Remplacer, Demonter}

// A Recipe is recette-<version>.json. Its paths start from its own folder.
type Recipe struct {
	Format           int      `json:"format"`
	City             string   `json:"ville"`
	Pack             string   `json:"pack"`
	Version          string   `json:"version"`
	GameVersion      string   `json:"game_version"`
	Source           Source   `json:"source"`
	Placeholder      string   `json:"placeholder,omitempty"`
	AllowPlaceholder bool     `json:"allow_placeholder,omitempty"`
	Steps            []Step   `json:"etapes"`
	Controls         Controls `json:"controles"`
	// WithoutEngine leaves the engine's change in size out of the check of octets.
	WithoutEngine bool `json:"octets_without_engine,omitempty"`
}

// Source is the legacy zip or asset.
type Source struct {
	odbl.Source
	Path string `json:"path"`
}

// A Step is one of etapes. Each kind uses a few of the fields.
type Step struct {
	Name     string   `json:"etape"`
	Target   string   `json:"cible,omitempty"`
	Base     string   `json:"base,omitempty"` // a file name
	BasePath string   `json:"path,omitempty"` // where the base was last seen
	Source   string   `json:"source,omitempty"`
	SHA256   string   `json:"sha256,omitempty"`
	Text     string   `json:"texte,omitempty"`
	Anchor   string   `json:"anchor,omitempty"`
	Old      string   `json:"old,omitempty"` // the text that Lines replace
	Lines    []string `json:"lines,omitempty"`
}

// Controls must hold before a pack gets its name.
type Controls struct {
	Files int      `json:"fichiers installes"`
	Bytes [2]int64 `json:"octets"`
}

// Step returns the first step of that name.
func (r *Recipe) Step(name string) (Step, bool) {
	for _, s := range r.Steps {
		if s.Name == name {
			return s, true
		}
	}
	return Step{}, false
}

// EngineSteps returns the names of the steps that run the engine.
func (r *Recipe) EngineSteps() []string {
	var names []string
	for _, name := range []string{Classique, Cuire} {
		if _, ok := r.Step(name); ok {
			names = append(names, name)
		}
	}
	return names
}

// Name returns the name of the pack that the recipe makes.
func (r *Recipe) Name() pack.Name {
	return pack.Name{ID: r.Pack, Version: r.Version, GameVersion: r.GameVersion}
}

// Base returns the name of the recipe's base, or the zero Name if it has none.
func (r *Recipe) Base() pack.Name {
	monter, _ := r.Step(Monter)
	name, _ := pack.ParseName(monter.Base)
	return name
}

// ChangesGame reports whether the pack is for another build of the game than its base.
func (r *Recipe) ChangesGame() bool {
	base := r.Base()
	return base.ID != "" && base.GameVersion != r.GameVersion
}

// NeedsEngine reports whether a base of that version, or none (""), must go through the engine.
func NeedsEngine(baseVersion string) bool {
	return pack.CompareVersions(baseVersion, pack.ClassicVersion) < 0
}
