package forgejo

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"

	"github.com/lifeplay-revival/reprise/internal/web"
)

// A Tree lists the files of a branch at one commit.
type Tree struct {
	Branch string
	Commit string            // "" in an empty repository
	Blobs  map[string]string // git's hash of each file, by path
}

// Has reports whether the file at path has exactly that content.
func (t Tree) Has(path string, content []byte) bool { return t.Blobs[path] == t.blobOf(content) }

func (t Tree) blobOf(content []byte) string {
	h := sha1.New()
	if len(t.Commit) == 2*sha256.Size {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", len(content))
	h.Write(content)
	return hex.EncodeToString(h.Sum(nil))
}

// Head lists the files of a branch as it is now. An empty repository has none. If the repository
// has commits but not that branch, the error matches ErrNoBranch.
func (r *Repository) Head(ctx context.Context, branch string) (tree Tree, err error) {
	err = r.retry(ctx, func() error {
		tree, err = r.head(ctx, branch)
		return err
	})
	return tree, err
}

type treeReply struct {
	SHA   string
	Tree  []struct{ Path, Type, SHA string }
	Total int `json:"total_count"`
}

func (t treeReply) isComplete() bool { return t.SHA != "" }

func (r *Repository) head(ctx context.Context, branch string) (Tree, error) {
	found, err := r.branch(ctx, branch)
	if err != nil {
		return Tree{}, err
	}
	tree := Tree{branch, found.Commit.ID, map[string]string{}}
	if tree.Commit == "" {
		return tree, nil
	}
	for page, seen := 1, 0; ; page++ {
		list, err := get[treeReply](ctx, r, "/git/trees/%s?recursive=true&page=%d", tree.Commit, page)
		if err != nil {
			return Tree{}, err
		}
		for _, entry := range list.Tree {
			if entry.Type == "blob" {
				tree.Blobs[entry.Path] = entry.SHA
			}
		}
		seen += len(list.Tree)
		if seen >= list.Total {
			return tree, nil
		}
		if len(list.Tree) == 0 {
			return Tree{}, failure(ErrNotForgejo, fmt.Errorf("it lists %d of %d files", seen, list.Total))
		}
	}
}

// ReadFile returns a file of a tree, unless it has more than limit bytes. It reads as a player does,
// without the token, at an address that names the commit, so no cache can serve an older version.
// The content is held to git's hash. The error matches [fs.ErrNotExist] only if the tree has no such file.
func (r *Repository) ReadFile(ctx context.Context, tree Tree, path string, limit int64) ([]byte, error) {
	if tree.Blobs[path] == "" {
		return nil, fmt.Errorf("%s: %w", path, web.Mark(fs.ErrNotExist, errors.New("the repository has no such file")))
	}
	link := r.String() + "/raw/commit/" + escapePath(tree.Commit+"/"+path)
	data, err := r.client.GetMatching(ctx, link, limit, func(data []byte) bool {
		// The blob of a file in LFS is its pointer, which matches the hash but is not the file.
		return tree.Has(path, data) && !web.IsLFSPointer(data)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}
