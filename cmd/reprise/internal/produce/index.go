package produce

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Publishing is what a maintainer says of the index.
type Publishing struct {
	LinksFiles  []string
	BaseURL     string
	SameLinks   bool
	GameMax     string
	LicencesDir string
}

func (p Publishing) options(path string, packDirs []string) index.Options {
	return index.Options{
		Index: path, Packs: packDirs,
		LinksFiles: p.LinksFiles, BaseURL: p.BaseURL, SameLinks: p.SameLinks, GameMax: p.GameMax, LicencesDir: p.LicencesDir,
	}
}

// IndexOptions configure Index.
type IndexOptions struct {
	Publishing
	Path          string
	Packs         []string
	EngineVersion string
	InheritedFile string
	DryRun        bool
	Settings      Options // as for Status
}

// Index writes an index of any folders of packs. Of a folder that produce wrote, it fails
// the packs that produce would withhold.
func Index(ctx context.Context, o IndexOptions) (result index.Result, err error) {
	opts := o.options(o.Path, o.Packs)
	opts.EngineVersion, opts.DryRun = o.EngineVersion, o.DryRun
	wording, err := index.ReadWording(o.InheritedFile)
	if err != nil {
		return result, err
	}
	opts.InheritedTexts = []string{wording}
	var tests []func(string) error
	for _, dir := range o.Packs {
		folder := state.FolderAt(filepath.Join(dir, ".."))
		if !folder.Produced || safefile.Relative(dir, folder.PacksDir()) != "." {
			continue
		}
		store, view, err := look(ctx, folder.Dir, o.Settings)
		if err != nil {
			return result, err
		}
		tests, opts.Hashes, opts.Served = append(tests, view.Withhold()), store.Hashes, store.ServedLinks(view)
		opts.InheritedTexts = append(opts.InheritedTexts, view.Wordings()...)
	}
	opts.Withhold = func(packPath string) (err error) {
		for _, test := range tests {
			err = cmp.Or(err, test(packPath))
		}
		return err
	}
	result, err = index.Update(ctx, opts)
	for i, p := range result.Packs {
		for _, dir := range o.Packs {
			if p.State == index.Withheld {
				result.Packs[i].Err = cmp.Or(result.Packs[i].Err, opts.Withhold(filepath.Join(dir, p.Zip)))
			}
		}
	}
	return result, err
}
