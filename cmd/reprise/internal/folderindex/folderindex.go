// Package folderindex tells the index what a folder of produce knows of its packs, for produce, index and publish alike.
package folderindex

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

func fromFlags(v options.Values) index.Options {
	return index.Options{
		LinksFiles: v.List(options.Links), BaseURL: v.Text(options.BaseURL), SameLinks: v.On(options.SameLinks),
		GameMax: v.Text(options.GameMax), LicencesDir: v.Text(options.Licences), DryRun: v.On(options.DryRun), Withdraw: v.IfGiven(options.Withdraw),
	}
}

// HasLinks reports whether a run is given any, without which it only lists the packs to upload.
func HasLinks(given options.Values) bool {
	return len(given.List(options.Links))+len(given.List(options.BaseURL)) > 0
}

// Options returns the options of a folder's own index, for a run that is given some.
func Options(store *state.Store, view *state.View, given options.Values) index.Options {
	opts := fromFlags(given)
	opts.Index, opts.Packs, opts.UploadsFrom = filepath.Join(store.Dir, installer.IndexName), []string{store.PacksDir()}, store.PacksDir()
	if HasLinks(given) {
		opts.Packs = append(opts.Packs, store.EarlierPacks()...)
	}
	opts.Verdicts, opts.Hashes, opts.Served, opts.InheritedTexts = verdicts(store, view), store.Hashes, store.ServedLinks(view), wordings(view)
	opts.Facts = store.Facts
	if wording, _ := index.ReadWording(given.Text(options.InheritedText)); wording != "" { // a night reads it as it starts
		opts.InheritedTexts = slices.Insert(opts.InheritedTexts, 0, wording)
	}
	for _, c := range view.Cities {
		opts.Cities = append(opts.Cities, c.Name)
	}
	return opts
}

// Write writes the index at path, of the folders of packs that the flags name. Of a folder that
// produce wrote, it fails the packs that produce would withhold. The settings serve only to judge such a folder.
func Write(ctx context.Context, path string, call options.Call, steps func(label string, done, total int)) (index.Result, error) {
	opts := fromFlags(call.Flags)
	opts.Steps = steps
	opts.Index, opts.Packs, opts.EngineVersion = path, call.Flags.List(options.Packs), call.Flags.Text(options.EngineVersion)
	wording, err := index.ReadWording(call.Flags.Text(options.InheritedText))
	if err != nil {
		return index.Result{}, err
	}
	opts.InheritedTexts = []string{wording}
	byFolder := map[string]func(string) index.Verdict{}
	for _, dir := range opts.Packs {
		folder := records.FolderAt(filepath.Join(dir, ".."))
		if !folder.Produced || !safefile.Same(dir, folder.PacksDir()) {
			continue
		}
		store, view, err := state.Look(ctx, folder.Dir, call)
		if err != nil {
			return index.Result{}, err
		}
		byFolder[filepath.Clean(dir)], opts.Hashes, opts.Served = verdicts(store, view), store.Hashes, store.ServedLinks(view)
		opts.Facts = store.Facts
		opts.InheritedTexts = append(opts.InheritedTexts, wordings(view)...)
	}
	opts.Verdicts = func(packPath string) (verdict index.Verdict) {
		if of := byFolder[filepath.Dir(packPath)]; of != nil {
			verdict = of(packPath)
		}
		return verdict
	}
	return index.Update(ctx, opts)
}
