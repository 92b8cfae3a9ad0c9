package state

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

// earlierPacks are some folders of --packs, listed once.
type earlierPacks struct {
	*recipe.Builder
	lost error // a folder is gone, so a city's base may be too
}

// A text is the content of a file of wording.
type text struct {
	content string
	err     error
}

func packsKey(v options.Values) string { return strings.Join(v.List(options.Packs), "\x00") }

// prepareBuilders reads all the folders and files that the cities' options name.
func (r *reader) prepareBuilders() error {
	var inSight []string
	for _, c := range r.cities {
		if c.Planned.Input != "" {
			inSight = append(inSight, c.Name)
		}
	}
	for _, c := range r.cities {
		r.readText(options.InheritedText, c.Options.Text(options.InheritedText))
		r.readText(options.LicenceText, c.Options.Text(options.LicenceText))
		if r.builders[packsKey(c.Options)].Builder != nil {
			continue
		}
		dirs := c.Options.List(options.Packs)
		b, err := recipe.NewBuilder(recipe.BuildOptions{Packs: existing(dirs), Cities: inSight})
		if err != nil {
			return err
		}
		packs := earlierPacks{Builder: b}
		if gone := missing(dirs); len(gone) > 0 {
			packs.lost = options.Packs.Lost(gone[0])
		}
		r.builders[packsKey(c.Options)] = packs
	}
	return nil
}

func (r *reader) readText(o *options.Option, path string) {
	if _, ok := r.texts[path]; ok {
		return
	}
	content, err := index.ReadWording(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = o.Lost(path)
	}
	if err != nil {
		r.note("not compared: " + err.Error())
	}
	r.texts[path] = text{content, err}
}

// buildOptions returns a city's options for its builder, which takes one that is not set from the
// city's recipes. So one that was cleared is set to its default. With an error, the others still hold.
func (r *reader) buildOptions(ctx context.Context, c *City, opts recipe.BuildOptions) (recipe.BuildOptions, error) {
	v := c.Options
	or := func(o *options.Option, given, byDefault string) string {
		if v.Cleared(o) {
			return byDefault
		}
		return given
	}
	var plain recipe.Choice
	if v.Cleared(options.ForGame) || v.Cleared(options.GameVersion) {
		plain, _ = r.builders[packsKey(v)].With(recipe.BuildOptions{Version: opts.Version, Bases: opts.Bases, New: true}).Choose(ctx, c.Name)
	}
	opts.New, opts.AllowPlaceholder, opts.Bytes = v.On(options.New), v.On(options.AllowPlaceholder), v.Range(options.Bytes)
	if v.Cleared(options.Bytes) {
		opts.Bytes = [2]int64{-1, -1}
	}
	opts.GameVersion = or(options.GameVersion, v.Text(options.GameVersion), plain.Pack.GameVersion)
	if plain.Base == "" {
		plain.Pack.GameVersion = cmp.Or(opts.GameVersion, plain.Pack.GameVersion)
	}
	inherited, licence := r.texts[v.Text(options.InheritedText)], r.texts[v.Text(options.LicenceText)]
	opts.ForGame = or(options.ForGame, v.Text(options.ForGame), plain.Pack.GameVersion)
	opts.EngineVersion = or(options.EngineVersion, v.Text(options.EngineVersion), pack.EngineVersion)
	opts.ClassicLine = or(options.ClassicLine, v.Text(options.ClassicLine), odbl.ClassicLine)
	opts.InheritedText = or(options.InheritedText, inherited.content, odbl.InheritedMap)
	opts.LicenceText = or(options.LicenceText, licence.content, odbl.PackLicence)
	return opts, cmp.Or(inherited.err, licence.err)
}

// PackOptions returns the options of a packer that works with v.
func PackOptions(v options.Values) recipe.PackOptions {
	return recipe.PackOptions{
		Packs: existing(v.List(options.Packs)), EngineVersion: v.Text(options.EngineVersion), AllowPlaceholder: v.On(options.AllowPlaceholder),
		Engine: v.Text(options.Engine), EngineArgs: v.List(options.EngineArg), EngineTimeout: v.Duration(options.EngineTimeout),
	}
}
