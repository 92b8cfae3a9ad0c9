package publish

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/forgejo"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hosted"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const maxCommitTries = 6

// commit makes the hosted index that of the folder, once that has taken in the latest commit.
// The forge refuses a commit if the index has changed since, and then it starts again.
func (r *run) commit(ctx context.Context) error {
	var refusal error
	for range maxCommitTries {
		seen := r.tree.Commit
		if err := r.pull(ctx); err != nil {
			return err
		}
		if refusal != nil && r.tree.Commit == seen {
			break // no other commit is the cause
		}
		next := index.ToHost(r.local.Index, r.record)
		if len(next.Entries) == 0 && r.tree.Blobs[installer.IndexName] == "" {
			return errNothing
		}
		changes, err := r.changes(ctx, next)
		if err != nil {
			return err
		}
		// If the answer is lost, these withdrawals must still be known as this folder's.
		withdrawn := r.record.WithdrawnCities()
		r.record.Change(func(c *linkrecord.Content) {
			c.Hosted.WithdrawnHere = slices.Concat(c.Hosted.WithdrawnHere, c.Withdraw)
		})
		if err := r.record.Save(ctx); err != nil {
			return err
		}
		if len(changes) > 0 {
			r.result.Committed = true
			if refusal = r.repo.Commit(ctx, r.tree, "Publish "+cli.Count(len(next.Entries), "city", "cities"), changes); refusal != nil {
				continue
			}
		}
		return r.committed(ctx, next, withdrawn)
	}
	r.result.Committed = false
	if !hint.Has(refusal) {
		refusal = hint.Wrap(refusal, runAgain)
	}
	return fmt.Errorf("%s: the index is not committed: %w", r.repo, refusal)
}

func (r *run) committed(ctx context.Context, x *installer.Index, withdrawn []string) error {
	r.record.Change(func(c *linkrecord.Content) {
		c.Hosted.Index.Index, c.Hosted.Withdrawn, c.Hosted.WithdrawnHere = x, withdrawn, c.Withdraw
	})
	if err := r.record.Save(ctx); err != nil {
		return err
	}
	r.result.Index, r.result.Cities = r.record.Hosted.Address, len(x.Entries)
	return safefile.Explain(hosted.Write(r.dir, r.result.Index))
}

// changes returns the files that differ from the last commit seen: the index, and what it names in Data.
func (r *run) changes(ctx context.Context, next *installer.Index) ([]forgejo.Change, error) {
	files, err := r.dataFiles(ctx, next)
	if err != nil {
		return nil, err
	}
	withdrawn := withdrawnFile{withdrawnFormat, append([]string{}, r.record.WithdrawnCities()...)}
	if !slices.Equal(withdrawn.Cities, r.record.Hosted.Withdrawn) {
		files[index.HostedWithdrawnName] = func() ([]byte, error) { return jsonfile.Encode(withdrawn) }
	}
	files[installer.IndexName] = next.Encode
	var changes []forgejo.Change
	for _, name := range slices.Sorted(maps.Keys(files)) {
		data, err := files[name]()
		if err != nil {
			return nil, err
		}
		// The index sorts after Data, and is the lock: it goes with any other file, changed or not.
		isLock := name == installer.IndexName && (len(changes) > 0 || files[index.HostedWithdrawnName] != nil)
		if r.tree.BlobOf(data) != r.tree.Blobs[name] || isLock {
			changes = append(changes, forgejo.Change{Path: name, Content: files[name]})
		}
	}
	return changes, nil
}

// dataFiles brings the folder's gallery up to date, and returns the content of its files and of the licence texts.
func (r *run) dataFiles(ctx context.Context, next *installer.Index) (map[string]func() ([]byte, error), error) {
	if err := r.pullGallery(ctx); err != nil {
		return nil, err
	}
	var err error
	r.galleryNotes, err = r.updateGallery(ctx)
	if err != nil {
		return nil, err
	}
	cities, err := gallery.Read(r.dir)
	if err != nil {
		return nil, err
	}
	texts, err := textsOf(next)
	files := map[string]func() ([]byte, error){}
	for _, name := range slices.Concat(texts, cities.Files()) {
		if path := filepath.Join(r.dir, name); safefile.Exists(path) || slices.Contains(texts, name) {
			files[name] = func() ([]byte, error) { return safefile.ReadSmall(path, maxFileBytes) }
		}
	}
	return files, err
}

// firstCommit gives an empty repository a README, since it takes no release without a commit.
func (r *run) firstCommit(ctx context.Context) (err error) {
	text := fmt.Sprintf("# City maps for LifePlay\n\nThe packs are in the releases, and %s lists them for citymaps.\n\n%s: %s\n",
		installer.IndexName, odbl.Attribution, odbl.LicenceURI)
	refusal := r.repo.Commit(ctx, r.tree, "Say what this repository holds", []forgejo.Change{{Path: "README.md", Content: func() ([]byte, error) { return []byte(text), nil }}})
	// A colleague's first commit serves as well.
	r.tree, err = r.repo.Head(ctx)
	if err == nil && r.tree.Commit == "" && refusal != nil {
		return refusal
	}
	return err
}
