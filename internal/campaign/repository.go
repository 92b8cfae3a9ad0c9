package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// hostedCopyName is the repository's catalog as it was last seen. A night goes on from it when the host is down.
const hostedCopyName = "repository.json"

// A RepositoryUse says how much a command needs the repository.
type RepositoryUse int

// The uses of the repository.
const (
	NotAsked   RepositoryUse = iota // the last copy of its catalog is enough
	TryBriefly                      // it is asked, and not waited for
	Try                             // it is waited for, and the last copy serves if it doesn't answer
	MustReach
)

const briefWait = 10 * time.Second

// newClient returns a client that tells of its waits. One for a command that isn't to wait has none.
func (f *Folder) newClient() *web.Client {
	if f.opts.Repository == TryBriefly {
		return web.New(web.Options{Clock: web.InstantClock{}})
	}
	return web.New(web.Options{OnRetry: func(host string, err error, wait time.Duration) {
		f.tell(Note{Text: fmt.Sprintf("%s: %s; trying again in %s", host, causeOf(err), wait)})
	}})
}

// readCatalogs reads the folder's catalog, and the last copy of the repository's.
func (f *Folder) readCatalogs() (err error) {
	if f.migration != nil && f.migration.Catalog != nil {
		f.Catalog, f.Hosted = f.migration.Catalog, f.migration.Hosted
		return nil
	}
	// A copy that is damaged is as good as none, since the repository has the original.
	f.Hosted, _ = catalog.Read(filepath.Join(f.Dir, hostedCopyName))
	f.Catalog, err = readLists(filepath.Join(f.Dir, catalog.FileName), filepath.Join(f.Dir, catalog.IndexName))
	if err != nil && f.Hosted != nil {
		f.note("", causeOf(err)+"; the repository's catalog takes its place")
		f.Catalog, err = new(catalog.Catalog), nil
	}
	return err
}

// readLists returns a catalog, with any entry that only the index beside it has, as when someone has copied an index there.
func readLists(catalogPath, indexPath string) (*catalog.Catalog, error) {
	c, err := catalog.Read(catalogPath)
	index, indexErr := catalog.Read(indexPath)
	switch {
	case err == nil && indexErr == nil:
		c.Merge(index)
		return c, nil
	case err == nil:
		// The index is derived from the catalog, so it is simply written again.
		return c, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, hint.Wrap(errors.New(causeOf(err)), "restore it from a backup or from the last bundle; or delete it, and give the links again")
	case errors.Is(indexErr, fs.ErrNotExist):
		return new(catalog.Catalog), nil
	}
	return index, indexErr
}

// takeInRepository reads the repository's catalog, and edits the settings to take in what others have changed.
func (f *Folder) takeInRepository(ctx context.Context) error {
	to := cmp.Or(f.opts.Flags.Text(settings.To), cmp.Or(append(f.file.Get("", settings.To), "")...))
	f.bundlesRead, _ = catalog.ReadHosted(f.Dir)
	if f.Hosted != nil {
		f.bundlesRead = cmp.Or(f.bundlesRead, f.Hosted.Address)
	}
	if to == "" && f.lostSettings == nil || to != "" && f.Hosted != nil && !publish.IsAt(f.Hosted.Address, to) && f.opts.Flags.Has(settings.To) {
		f.Hosted = nil
	}
	if to == "" || f.opts.Repository == NotAsked {
		return nil
	}
	asking := ctx
	if f.opts.Repository == TryBriefly {
		var cancel func()
		asking, cancel = context.WithTimeout(ctx, briefWait)
		defer cancel()
	}
	repository, err := publish.Connect(asking, f.client, to, f.opts.Token, f.bundlesRead)
	if err != nil {
		return f.goOnWithoutRepository(err)
	}
	return f.takeIn(ctx, repository)
}

func (f *Folder) goOnWithoutRepository(err error) error {
	switch {
	case f.opts.Repository == MustReach:
		return err
	case f.Hosted != nil:
		f.Notes = append(f.Notes, Note{Warning: true, Text: "the repository can't be read, so this goes by the last copy of its catalog (" + causeOf(err) + ")"})
	case f.opts.MakesPacks:
		// Without it, the night could cook again what is published, or use the wrong wording.
		cause, next := hint.Split(err)
		return hint.New("this folder has never read the repository, so it can't tell what is published: "+cause, cmp.Or(next, "try again later")+"; or remove to from the settings")
	default:
		f.Problems = append(f.Problems, NewProblem("the repository", err))
		f.Hosted = new(catalog.Catalog)
	}
	return nil
}

func (f *Folder) takeIn(ctx context.Context, repository *publish.Repository) error {
	now, before := repository.Catalog, f.Hosted
	switch {
	case before == nil:
		before = new(catalog.Catalog)
	case repository.IsFromEarlierRelease:
		// Such a repository's settings are only inferred from its packs. This folder has its own.
		now.Settings = before.Settings
	case now.Files == nil && len(now.Entries) == 0:
		// Nothing was published there yet, so nobody has deleted a key either.
		before = new(catalog.Catalog)
	}
	err := f.file.TakeIn(sharedOf(before), sharedOf(now), f.opts.Flags, func(path, sha256 string) ([]byte, error) {
		return repository.Fetch(ctx, path, sha256)
	})
	if err != nil && f.opts.Writes {
		return cli.WrongCall(err)
	} else if err != nil {
		f.Problems = append(f.Problems, NewProblem("settings", err))
	}
	f.keepEdits("from the repository")
	f.repository, f.Hosted = repository, now
	if f.bundlesRead != "" && f.bundlesRead != now.Address {
		f.Notes = append(f.Notes, Note{Warning: true, Text: fmt.Sprintf(
			"the bundles that players have read %s, which gets no more updates; after publish, give them a new bundle", f.bundlesRead)})
	}
	return nil
}

func sharedOf(c *catalog.Catalog) settings.Shared {
	return settings.Shared{Keys: c.Settings, Withdraw: c.Withdraw}
}

// saveHosted keeps a copy of the repository's catalog. The settings must be saved first, since
// the copy says which of the repository's changes they have taken in.
func (f *Folder) saveHosted() error {
	if !f.writes || f.Hosted == nil || f.Hosted.Address == "" {
		return nil
	}
	data, err := f.Hosted.Encode()
	if err != nil {
		return err
	}
	return writeChanged(filepath.Join(f.Dir, hostedCopyName), data)
}

// live returns what players can get: the folder's catalog, or the repository's without the links that this folder has found dead.
func (f *Folder) live() *catalog.Catalog {
	if f.Hosted == nil {
		return f.Catalog
	}
	dead := map[string]catalog.Link{}
	for _, e := range f.Catalog.Entries {
		for _, link := range e.Links {
			if link.Dead != "" {
				dead[e.SHA256+link.URL] = link
			}
		}
	}
	live := f.Hosted.Clone()
	for _, e := range live.Entries {
		for i, link := range e.Links {
			if verdict, isDead := dead[e.SHA256+link.URL]; isDead && verdict.Since.After(link.Since) {
				e.Links[i] = verdict
			}
		}
	}
	return live
}

// merged returns a copy of the repository's catalog with all that only the folder's has.
// A version that the repository has is final, so the folder's other packs of that version are left out.
func (f *Folder) merged() *catalog.Catalog {
	own := f.Catalog.Clone()
	if f.Hosted == nil {
		own.Address = ""
		return own
	}
	hosted := f.Hosted.ByCity()
	own.Entries = slices.DeleteFunc(own.Entries, func(e catalog.Entry) bool {
		hasVersion := func(other *catalog.Entry) bool { return other.Version == e.Version }
		hasPack := func(other *catalog.Entry) bool { return other.SHA256 == e.SHA256 }
		return slices.ContainsFunc(hosted[e.CityKey()], hasVersion) && !slices.ContainsFunc(hosted[e.CityKey()], hasPack)
	})
	merged := f.Hosted.Clone()
	merged.Merge(own)
	return merged
}
