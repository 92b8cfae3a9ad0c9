// Package publish gets packs to players: it keeps a catalog in a Forgejo repository, adds and checks
// the links of packs that are hosted elsewhere, and writes the players' bundle.
//
// A pack is uploaded and read back before any catalog names it, at an address that holds its hash.
// The catalog is committed last. So a run may stop anywhere, and the next one does the rest.
package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/migrate"
	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
	"github.com/lifeplay-revival/reprise/odbl"
)

// maxFileSize is the limit on any file of the repository.
const maxFileSize = catalog.MaxSize

// A Repository is the campaign's repository at one commit.
type Repository struct {
	// Catalog is the repository's. It is empty if nothing was published yet, and always has its Address.
	Catalog *catalog.Catalog
	// IsFromEarlierRelease is set if the repository has an LPCityMaps.json, and no catalog.json yet.
	IsFromEarlierRelease bool
	// LastAddress is the address that its catalog had when it was committed, or "". It is not
	// Catalog.Address if the repository or the branch has been renamed since.
	LastAddress string

	forge *forgejo.Repository
	tree  forgejo.Tree
	texts map[string][]byte // those of an earlier release's settings, which the repository doesn't hold yet
}

// Connect reads the repository at the address to. Known is the address that the players' bundles read, or "".
func Connect(ctx context.Context, client *web.Client, to, token, known string) (*Repository, error) {
	address, err := forgejo.ParseAddress(to)
	if err != nil {
		return nil, err
	}
	r := new(Repository)
	r.forge, err = forgejo.Open(ctx, client, address, token)
	if err == nil {
		err = r.findBranch(ctx, known)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	r.LastAddress = r.Catalog.Address
	r.Catalog.Address = r.forge.FileURL(r.tree.Branch, catalog.IndexName)
	return r, nil
}

// URL returns the repository's address. It is not the one that Connect was given if the repository was renamed.
func (r *Repository) URL() string { return r.forge.String() }

// IsEmpty reports whether nothing was ever published to the repository.
func (r *Repository) IsEmpty() bool { return !r.has(catalog.IndexName) && !r.has(catalog.FileName) }

func (r *Repository) has(path string) bool { return r.tree.Blobs[path] != "" }

// IsAt reports whether the address of an index is in the repository to.
func IsAt(index, to string) bool {
	wanted, err := forgejo.ParseAddress(to)
	address, _, ok := forgejo.ParseFileURL(index, catalog.IndexName)
	return err == nil && ok && strings.EqualFold(address.String(), wanted.String())
}

// branchOf returns the branch that an index's address names, or "" if the address is in another repository.
func (r *Repository) branchOf(index string) string {
	address, branch, ok := forgejo.ParseFileURL(index, catalog.IndexName)
	if !ok || !strings.EqualFold(address.String(), r.forge.String()) {
		return ""
	}
	return branch
}

// findBranch reads the branch that the players' bundles read, even if it is no longer the default one.
func (r *Repository) findBranch(ctx context.Context, known string) error {
	if branch := r.branchOf(known); branch != "" {
		if err := r.read(ctx, branch); !errors.Is(err, forgejo.ErrNoBranch) {
			return err
		}
	}
	if err := r.read(ctx, r.forge.DefaultBranch); err != nil {
		return err
	}
	// A new default branch is either a copy of the old one, whose catalog names the old one, or has no catalog at all.
	others := []string{r.branchOf(r.Catalog.Address)}
	if r.IsEmpty() && !r.forge.Empty {
		var err error
		others, err = r.forge.Branches(ctx)
		if err != nil {
			return err
		}
	}
	for _, branch := range others {
		if branch == "" || branch == r.tree.Branch {
			continue
		}
		other := &Repository{forge: r.forge}
		if err := other.read(ctx, branch); err != nil && !errors.Is(err, forgejo.ErrNoBranch) {
			return err
		}
		if !other.IsEmpty() {
			*r = *other
			break
		}
	}
	return nil
}

func (r *Repository) read(ctx context.Context, branch string) (err error) {
	r.tree, err = r.forge.Head(ctx, branch)
	if err != nil {
		return err
	}
	r.IsFromEarlierRelease = r.has(catalog.IndexName) && !r.has(catalog.FileName)
	if r.IsFromEarlierRelease {
		r.Catalog, r.texts, err = migrate.Repository(r.forge.Address, func(path string, limit int64) ([]byte, error) {
			return r.forge.ReadFile(ctx, r.tree, path, limit)
		})
		return err
	}
	r.Catalog, err = r.readList(ctx, catalog.FileName)
	if err != nil || !r.has(catalog.IndexName) {
		return err
	}
	if derived, err := r.Catalog.EncodeIndex(); err == nil && r.tree.Has(catalog.IndexName, derived) {
		return nil
	}
	// Someone has added to the index by hand, or with an earlier reprise, and that must not be lost.
	index, err := r.readList(ctx, catalog.IndexName)
	if err == nil {
		r.Catalog.Merge(index)
	}
	return err
}

func (r *Repository) readList(ctx context.Context, name string) (*catalog.Catalog, error) {
	data, err := r.forge.ReadFile(ctx, r.tree, name, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return new(catalog.Catalog), nil
	} else if err != nil {
		return nil, err
	}
	c, err := catalog.Parse(data)
	if err != nil {
		cause, _ := hint.Split(err)
		return nil, hint.Wrap(fmt.Errorf("its %s can't be read, and is left as it is: %s", name, cause), "undo its last change in the repository, or use a newer reprise")
	}
	return c, nil
}

var errOtherFile = errors.New("is not the file that its catalog names")

// Fetch returns a file of the repository, which must have that hash.
func (r *Repository) Fetch(ctx context.Context, path, sha256 string) ([]byte, error) {
	if data, ok := r.texts[path]; ok {
		return data, nil
	}
	data, err := r.forge.ReadFile(ctx, r.tree, path, maxFileSize)
	if err == nil && safefile.HashBytes(data) != sha256 {
		err = hint.Wrap(fmt.Errorf("its %s %w", path, errOtherFile), "undo the last change to that file, or publish from the folder that has it")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.forge.Address, err)
	}
	return data, nil
}

// Prepare makes sure that the repository can be written to. An empty one gets a README, since it takes no release without a commit.
func (r *Repository) Prepare(ctx context.Context) error {
	err := r.forge.CheckWritable(ctx, r.tree.Branch)
	if err == nil && r.tree.Commit == "" {
		readme := fmt.Sprintf("# City maps for LifePlay\n\nThe packs are in the releases, and %s lists them for citymaps.\n\n%s: %s\n",
			catalog.FileName, odbl.Attribution, odbl.LicenceURI)
		err = r.commit(ctx, "Say what this repository holds", map[string][]byte{"README.md": []byte(readme)})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.forge.Address, err)
	}
	return nil
}

func (p Pack) asset() forgejo.Pack {
	return forgejo.Pack{City: p.City, ID: p.Name.ID, Version: p.Name.Version, Zip: p.Name.String(), Path: p.Path, Size: p.Bytes, SHA256: p.SHA256}
}

// AssetURL returns the address that Upload would give a pack.
func (r *Repository) AssetURL(p Pack) string {
	return r.forge.AssetURL(p.asset().Tag(), p.Name.String())
}

// Upload puts a pack in a release, unless it is there, and reads it back. Progress counts up to twice the pack's size.
func (r *Repository) Upload(ctx context.Context, p Pack, progress func(done int64)) (forgejo.Upload, error) {
	asset := p.asset()
	asset.Progress = progress
	return r.forge.Upload(ctx, asset)
}

// Commit makes next the repository's catalog, with the index that is derived from it and those of
// the files that differ. It reports whether anything had to change. If someone else has committed a
// catalog since Connect, the error matches forgejo.ErrConflict.
func (r *Repository) Commit(ctx context.Context, next *catalog.Catalog, files map[string][]byte, message string) (changed bool, err error) {
	all, err := Lists(next)
	if err != nil {
		return false, err
	}
	maps.Copy(all, files)
	before := r.tree.Commit
	if err := r.commit(ctx, message, all); err != nil {
		return false, fmt.Errorf("%s: the catalog is not published: %w", r.forge.Address, err)
	}
	r.Catalog, r.LastAddress, r.IsFromEarlierRelease = next, next.Address, false
	return r.tree.Commit != before, nil
}

func (r *Repository) commit(ctx context.Context, message string, files map[string][]byte) error {
	tree, err := r.forge.Commit(ctx, r.tree, message, files)
	if err == nil {
		r.tree = tree
	}
	return err
}

// CheckFiles reads the index and every file that the catalog names, as a player does, and returns what is wrong.
func (r *Repository) CheckFiles(ctx context.Context) (problems []error) {
	if _, err := r.readList(ctx, catalog.IndexName); err != nil {
		problems = append(problems, err)
	} else if !r.has(catalog.IndexName) {
		problems = append(problems, hint.New("it has no "+catalog.IndexName, "run publish to write that file again"))
	}
	for _, path := range slices.Sorted(maps.Keys(r.Catalog.Files)) {
		if _, err := r.Fetch(ctx, path, r.Catalog.Files[path]); err != nil && ctx.Err() == nil {
			problems = append(problems, err)
		}
	}
	return problems
}

// Lists returns catalog.json and the LPCityMaps.json that is derived from it, by their names.
func Lists(c *catalog.Catalog) (map[string][]byte, error) {
	whole, err := c.Encode()
	if err != nil {
		return nil, err
	}
	index, err := c.EncodeIndex()
	return map[string][]byte{catalog.FileName: whole, catalog.IndexName: index}, err
}
