package forgejo

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Tree is the files of one commit.
type Tree struct {
	Commit string            // "" in an empty repository
	Blobs  map[string]string // git's hash of each file, by path
}

// BlobOf returns the hash that a file with that content would have in the tree.
func (t Tree) BlobOf(data []byte) string {
	h := sha1.New()
	if len(t.Commit) == 2*sha256.Size {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", len(data))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

// Head returns the latest commit of the repository's branch.
func (r *Repository) Head(ctx context.Context) (Tree, error) {
	type branchReply struct {
		Commit  struct{ ID string }
		CanPush bool `json:"user_can_push"`
	}
	tree := Tree{Blobs: map[string]string{}}
	branch, err := get[branchReply](ctx, r.client, r.path("/branches/%s", escapePath(r.Branch)))
	switch {
	case hasStatus(err, http.StatusNotFound):
		return tree, nil
	case err != nil:
		return tree, err
	case !branch.CanPush:
		return tree, hint.New("its branch "+r.Branch+" is protected", "let the token's owner push to it, in the repository's settings")
	}
	tree.Commit = branch.Commit.ID
	return tree, r.list(ctx, tree)
}

func (r *Repository) list(ctx context.Context, tree Tree) error {
	type treeReply struct {
		Tree  []struct{ Path, Type, SHA string }
		Total int `json:"total_count"`
	}
	for page, seen := 1, 0; ; page++ {
		reply, err := get[treeReply](ctx, r.client, r.path("/git/trees/%s?recursive=true&page=%d", tree.Commit, page))
		for _, entry := range reply.Tree {
			if entry.Type == "blob" {
				tree.Blobs[entry.Path] = entry.SHA
			}
		}
		seen += len(reply.Tree)
		if err != nil || len(reply.Tree) == 0 || seen >= reply.Total {
			return err
		}
	}
}

// ReadFile returns a file of a tree, unless it has more than limit bytes.
func (r *Repository) ReadFile(ctx context.Context, tree Tree, path string, limit int64) ([]byte, error) {
	answer, err := r.send(ctx, http.MethodGet, r.path("/raw/%s?ref=%s", escapePath(path), tree.Commit), body{})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	defer answer.Close()
	return safefile.ReadAtMost(answer, path, limit)
}

// A Change is a file to commit. Its content is asked for only when its turn comes.
type Change struct {
	Path    string
	Content func() ([]byte, error)
}

// Commit makes one commit of changes. The forge refuses it if any of their files is no longer as in seen.
func (r *Repository) Commit(ctx context.Context, seen Tree, message string, changes []Change) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(r.encodeCommit(writer, seen, message, changes)) }()
	answer, err := r.send(ctx, http.MethodPost, r.path("/contents"), body{Reader: reader, contentType: "application/json"})
	if err != nil {
		return err
	}
	return answer.Close() // it repeats every file
}

func (r *Repository) encodeCommit(w io.Writer, seen Tree, message string, changes []Change) error {
	type operation struct {
		Operation string `json:"operation"`
		Path      string `json:"path"`
		SHA       string `json:"sha,omitempty"`
		Content   []byte `json:"content"`
	}
	out := bufio.NewWriter(w) // which keeps the first error
	encoder := json.NewEncoder(out)
	branch, _ := json.Marshal(r.Branch)
	text, _ := json.Marshal(message)
	fmt.Fprintf(out, `{"branch":%s,"message":%s,"files":[`, branch, text)
	for i, change := range changes {
		data, err := change.Content()
		if err != nil {
			return err
		}
		op := operation{"update", change.Path, seen.Blobs[change.Path], data}
		if op.SHA == "" {
			op.Operation = "create"
		}
		if i > 0 {
			fmt.Fprint(out, ",")
		}
		if err := encoder.Encode(op); err != nil {
			return err
		}
	}
	fmt.Fprint(out, "]}")
	return out.Flush()
}
