package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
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

// Each use needs the repository more than the one before.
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

// takeInRepository reads the repository's catalog, and edits the settings to take in what others have changed.
func (f *Folder) takeInRepository(ctx context.Context) error {
	to := cmp.Or(f.opts.Flags.Text(settings.To), strings.Join(f.file.Get("", settings.To), ""))
	f.bundleAddress, _ = catalog.ReadBundleAddress(f.Dir) // The next publish replaces a damaged one.
	if f.Hosted != nil && len(f.Hosted.Entries) > 0 {
		f.bundleAddress = cmp.Or(f.bundleAddress, f.Hosted.Address)
	}
	// Settings that are lost can't say which repository the folder has, so its copy still counts.
	isUnknown := to == "" && f.lostSettings != nil
	if f.Hosted != nil && !isUnknown && !publish.IsAt(f.Hosted.Address, to) {
		f.Hosted = nil
	}
	if to == "" || f.opts.Repository == NotAsked {
		return nil
	}
	if f.opts.Repository == TryBriefly {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, briefWait)
		defer cancel()
	}
	repository, err := publish.Connect(ctx, f.client, to, f.opts.Token, f.bundleAddress)
	if err != nil {
		return f.goOnWithoutRepository(err)
	}
	return f.takeIn(ctx, repository, to)
}

func (f *Folder) goOnWithoutRepository(err error) error {
	switch {
	case f.opts.Repository == MustReach:
		return err
	case f.Hosted != nil:
		f.Notes = append(f.Notes, Note{Warning: true, Text: "the repository can't be read, so this goes by the last copy of its catalog (" + causeOf(err) + ")"})
	case f.opts.Repository == Try:
		// A night could cook again what is published, and a bundle would lack the players' address.
		cause, next := hint.Split(err)
		return hint.New("this folder has never read the repository, so it can't tell what is published: "+cause, cmp.Or(next, "try again later")+"; or remove to from the settings")
	default:
		f.Problems = append(f.Problems, NewProblem("the repository", err))
		f.Hosted = new(catalog.Catalog)
	}
	return nil
}

// takeIn edits the settings by what has changed in the repository since the folder last saw it.
func (f *Folder) takeIn(ctx context.Context, repository *publish.Repository, to string) error {
	now := repository.Catalog
	var lastSeen settings.Shared
	// An empty repository lacks every key, but nobody has deleted them.
	if f.Hosted != nil && !repository.IsEmpty() {
		lastSeen = sharedOf(f.Hosted)
	}
	if f.Hosted != nil && repository.IsFromEarlierRelease {
		// Such a repository's settings are only inferred from its packs. This folder has its own.
		now.Settings = lastSeen.Keys
	}
	err := f.file.TakeIn(lastSeen, sharedOf(now), f.opts.Flags, func(path, sha256 string) ([]byte, error) {
		return repository.Fetch(ctx, path, sha256)
	})
	switch {
	case errors.Is(err, settings.ErrNotTakenIn):
		return f.goOnWithoutRepository(err)
	case err != nil && f.opts.Writes:
		return cli.WrongCall(err)
	case err != nil:
		f.Problems = append(f.Problems, NewProblem("settings", err))
		f.hasConflict = true
	}
	if !publish.IsAt(now.Address, to) {
		// The repository was renamed, and its old name may be given to another.
		f.file.Set("", settings.To, repository.URL())
	}
	f.keepEdits("from the repository")
	f.repository, f.Hosted = repository, now
	f.bundleAddress = cmp.Or(f.bundleAddress, repository.LastAddress)
	if f.isAddressNew() {
		f.Notes = append(f.Notes, Note{Warning: true, Text: fmt.Sprintf(
			"the players' bundles read %s, which gets no more updates; after publish, give them a new bundle", f.bundleAddress)})
	}
	return nil
}

// isAddressNew reports whether a publication would go where the players' bundles don't look.
func (f *Folder) isAddressNew() bool {
	return f.repository != nil && f.bundleAddress != "" && f.bundleAddress != f.Hosted.Address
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
	if f.bundleAddress == "" {
		return writeChanged(filepath.Join(f.Dir, hostedCopyName), data)
	}
	// The copy may be of a new repository, so the bundles' address is kept apart until a publication changes it.
	address, err := catalog.EncodeBundleAddress(f.bundleAddress)
	if err != nil {
		return err
	}
	return writeFiles(f.Dir, map[string][]byte{catalog.HostedName: address, hostedCopyName: data})
}
