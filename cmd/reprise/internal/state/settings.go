package state

import (
	"cmp"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/recipe"
)

// Settings are what a run says of its cities. The folder remembers them for each city, and
// reads the files that they name again each time.
type Settings struct {
	Inputs     []string      `json:"inputs"`
	Packs      []string      `json:"packs,omitempty"`
	Provenance Provenance    `json:"provenance,omitzero"`
	Recipe     RecipeOptions `json:"recipe,omitzero"`
	// KeepProvenance takes a conversion whatever options it was made with.
	KeepProvenance bool `json:"keep_provenance,omitempty"`
	// Command and ConvertCommand are the command lines of produce and of convert, less their choice of cities, for hints.
	Command        string `json:"command,omitempty"`
	ConvertCommand string `json:"convert_command,omitempty"`
}

// Provenance is the options that shape a conversion.
type Provenance struct {
	Collection    string `json:"collection,omitempty"`
	CollectionURL string `json:"collection_url,omitempty"`
	SourcesFile   string `json:"sources,omitempty"`
	TemplateFile  string `json:"odbl_template,omitempty"`
}

// RecipeOptions are the options that shape a recipe.
type RecipeOptions struct {
	Version          string   `json:"version,omitempty"`
	New              bool     `json:"new,omitempty"`
	GameVersion      string   `json:"game_version,omitempty"`
	ForGame          string   `json:"for_game,omitempty"`
	EngineVersion    string   `json:"engine_version,omitempty"`
	Bytes            [2]int64 `json:"bytes,omitzero"`
	ClassicLine      string   `json:"classic_line,omitempty"`
	InheritedFile    string   `json:"inherited_text,omitempty"`
	LicenceFile      string   `json:"licence_text,omitempty"`
	AllowPlaceholder bool     `json:"allow_placeholder,omitempty"`
}

// mapPaths returns s with each of its paths changed.
func (s Settings) mapPaths(change func(string) string) Settings {
	s.Inputs, s.Packs = slices.Clone(s.Inputs), slices.Clone(s.Packs)
	paths := []*string{&s.Provenance.SourcesFile, &s.Provenance.TemplateFile, &s.Recipe.InheritedFile, &s.Recipe.LicenceFile}
	for _, list := range [][]string{s.Inputs, s.Packs} {
		for i := range list {
			paths = append(paths, &list[i])
		}
	}
	for _, path := range paths {
		if *path != "" {
			*path = change(*path)
		}
	}
	return s
}

// overlay returns s with the inputs, the earlier packs and the provenance that given has.
func (s Settings) overlay(given Settings) Settings {
	if given.Inputs != nil {
		s.Inputs = given.Inputs
	}
	if given.Packs != nil {
		s.Packs = given.Packs
	}
	p, now := &s.Provenance, given.Provenance
	*p = Provenance{
		cmp.Or(now.Collection, p.Collection), cmp.Or(now.CollectionURL, p.CollectionURL),
		cmp.Or(now.SourcesFile, p.SourcesFile), cmp.Or(now.TemplateFile, p.TemplateFile),
	}
	s.KeepProvenance = s.KeepProvenance && now == Provenance{}
	s.Command, s.ConvertCommand = cmp.Or(s.Command, given.Command), cmp.Or(s.ConvertCommand, given.ConvertCommand)
	return s
}

// continuing returns o, or if o names no version and was did, was with what o gives: a reissue goes on until another is asked for.
func (o RecipeOptions) continuing(was RecipeOptions) RecipeOptions {
	if o.Version != "" || was.Version == "" {
		return o
	}
	o.Version, o.ForGame, o.EngineVersion = was.Version, cmp.Or(o.ForGame, was.ForGame), cmp.Or(o.EngineVersion, was.EngineVersion)
	o.InheritedFile, o.LicenceFile = cmp.Or(o.InheritedFile, was.InheritedFile), cmp.Or(o.LicenceFile, was.LicenceFile)
	return o
}

// commandFor returns the command that works on a folder of that kind.
func (s Settings) commandFor(f Folder) string {
	if f.Produced {
		return s.Command
	}
	return s.ConvertCommand
}

// ConvertOptions returns the options with which a conversion in work is made or judged.
func (s Settings) ConvertOptions(work string) convert.Options {
	p := s.Provenance
	return convert.Options{
		Dir: work, KeepOptions: s.KeepProvenance,
		Collection: p.Collection, CollectionURL: p.CollectionURL, SourcesFile: p.SourcesFile, TemplateFile: p.TemplateFile,
	}
}

// BuildOptions reads the files of wording. With an error, it still returns all the other options.
func (o RecipeOptions) BuildOptions() (recipe.BuildOptions, error) {
	inherited, inheritedErr := index.ReadWording(o.InheritedFile)
	licence, licenceErr := index.ReadWording(o.LicenceFile)
	return recipe.BuildOptions{
		Version: o.Version, New: o.New, GameVersion: o.GameVersion, ForGame: o.ForGame, EngineVersion: o.EngineVersion,
		Bytes: o.Bytes, ClassicLine: o.ClassicLine, InheritedText: inherited, LicenceText: licence, AllowPlaceholder: o.AllowPlaceholder,
	}, cmp.Or(inheritedErr, licenceErr)
}
