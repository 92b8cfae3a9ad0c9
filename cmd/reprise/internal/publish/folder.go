package publish

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/folderindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/playergallery"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/table"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A folder is one of produce, or one that only holds an index. Close it.
type folder struct {
	dir    string
	dryRun bool
	record *linkrecord.Record
	store  *state.Store // nil unless produce wrote the folder
	view   *state.View
	close  func()
}

func openFolder(ctx context.Context, opts Options) (f *folder, err error) {
	f = &folder{dir: opts.Dir, dryRun: opts.Flags.On(options.DryRun), close: func() {}}
	produced := records.FolderAt(f.dir).Produced
	if !produced && !safefile.Exists(f.indexPath()) {
		return nil, hint.Wrap(fmt.Errorf("%s holds no pack and no index", f.dir), "give the folder that produce wrote to")
	}
	if !f.dryRun {
		f.close, err = safefile.Claim(f.dir)
		if err != nil {
			return nil, err
		}
	}
	f.record, err = linkrecord.Open(f.indexPath(), f.dryRun)
	if err == nil && produced {
		f.store, f.view, err = state.Look(ctx, f.dir, opts.Call)
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *folder) indexPath() string { return filepath.Join(f.dir, installer.IndexName) }

// packOf returns the path of the very zip that an entry names, or "" if it is not here.
func (f *folder) packOf(ctx context.Context, e installer.Entry) string {
	if f.store == nil {
		return ""
	}
	for _, c := range f.view.Cities {
		if pack.CityKey(c.Name) == pack.IDKey(e.Pack) || c.Entry.Pack == e.Pack {
			city := *c
			city.Entry = e
			return f.view.EntryPack(ctx, &city, f.store.Hashes)
		}
	}
	return ""
}

// updateIndex writes the folder's index as produce would, from the hosted one on, and with the earlier packs.
func (f *folder) updateIndex(ctx context.Context, opts Options, hosted *installer.Index) (index.Result, error) {
	given := options.Resolve(f.store.Memory.Options, opts.Given(), options.Role{Chosen: true})
	given.Set(options.DryRun, opts.Flags.List(options.DryRun)...)
	given.Set(options.Withdraw, f.record.Withdraw...)
	// What an earlier run was given may be gone, and its links and texts are in the folder by now.
	for _, o := range []*options.Option{options.Links, options.Licences} {
		if !opts.Given().Has(o) {
			given.Set(o, slices.DeleteFunc(slices.Clone(given.List(o)), func(path string) bool { return !safefile.Exists(path) })...)
		}
	}
	update := folderindex.Options(f.store, f.view, given)
	update.Packs = slices.DeleteFunc(append([]string{f.store.PacksDir()}, f.store.EarlierPacks()...), func(dir string) bool { return !safefile.Exists(dir) })
	update.Record, update.Hosted, update.Steps = f.record, hosted, opts.Steps
	return index.Update(ctx, update)
}

func (f *folder) updateGallery(ctx context.Context) (notes []string, err error) {
	f.view = f.store.Refresh(ctx)
	return playergallery.Update(ctx, f.view, runtime.GOMAXPROCS(0))
}

// finish saves the record and the table, and returns the folder as it is now, if produce wrote it.
func (f *folder) finish(ctx context.Context) (*state.View, error) {
	ctx = context.WithoutCancel(ctx)
	if err := f.record.Save(ctx); err != nil || f.store == nil || f.dryRun {
		return nil, err
	}
	view, err := f.store.Read(ctx)
	if err != nil {
		return nil, err
	}
	// f.store has taken in the settings, which only a run of produce may make the folder's own.
	stored, err := records.Open(f.store.Folder)
	if err != nil {
		return view, err
	}
	_, err = table.Write(ctx, stored, view)
	return view, safefile.Explain(errors.Join(err, f.store.Hashes.Save()))
}
