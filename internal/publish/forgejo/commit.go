package forgejo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// Commit writes files, by path, to seen's branch in one commit, and reads them back without the
// token. It leaves out the files that seen has already, and makes no commit if that is all of them.
// It returns seen with the new commit and files.
//
// If any of the others has changed since seen, nothing is written and the error matches ErrConflict:
// call Head, merge, and commit again. After another error the commit may exist, but players may not
// be able to read it. It is safe to start again from Head.
func (r *Repository) Commit(ctx context.Context, seen Tree, message string, files map[string][]byte) (Tree, error) {
	if r.token == "" {
		return Tree{}, failure(ErrNoToken, nil)
	}
	changed := maps.Clone(files)
	maps.DeleteFunc(changed, seen.Has)
	if len(changed) == 0 {
		return seen, nil
	}
	commit, err := r.commit(ctx, seen, message, changed)
	if err != nil {
		return Tree{}, err
	}
	tree := Tree{seen.Branch, commit, map[string]string{}}
	maps.Copy(tree.Blobs, seen.Blobs)
	for _, path := range slices.Sorted(maps.Keys(changed)) {
		tree.Blobs[path] = tree.blobOf(changed[path])
		if err := r.readBack(ctx, tree, path, changed[path]); err != nil {
			return Tree{}, err
		}
	}
	return tree, nil
}

func (r *Repository) readBack(ctx context.Context, tree Tree, path string, content []byte) error {
	_, err := r.ReadFile(ctx, tree, path, int64(len(content)))
	if errors.Is(err, web.ErrWrongFile) || errors.Is(err, web.ErrTooLarge) {
		changed := web.Mark(web.ErrWrongFile, fmt.Errorf("%s was committed, but the repository serves other content", path))
		return hint.Wrap(changed, "remove any rule on line endings or filters from the repository's .gitattributes, and publish again")
	}
	if err != nil {
		return fmt.Errorf("the commit was made, but can't be read back: %w", err)
	}
	return nil
}

// commit returns the hash of a commit that has the files.
func (r *Repository) commit(ctx context.Context, seen Tree, message string, files map[string][]byte) (commit string, err error) {
	err = r.retry(ctx, func() error {
		made, err := call[commitReply](ctx, r, http.MethodPost, "/contents", jsonBody(newCommitRequest(seen, message, files)))
		commit = made.Commit.SHA
		if err == nil || StopsUploads(err) || errors.Is(err, ErrTooLarge) || web.HasStatus(err, http.StatusTooManyRequests) {
			return err
		}
		if web.HasStatus(err, http.StatusForbidden) {
			return r.explainForbidden(ctx, seen.Branch, err)
		}
		commit, err = r.findOutcome(ctx, seen, files, err)
		return err
	})
	return commit, err
}

// findOutcome looks at the branch after a commit failed with commitErr. The answer may have been lost
// after the commit was made, and forges differ in the status that they give to a conflict.
func (r *Repository) findOutcome(ctx context.Context, seen Tree, files map[string][]byte, commitErr error) (commit string, err error) {
	now, err := r.head(ctx, seen.Branch)
	if err != nil && web.IsTemporary(commitErr) {
		return "", commitErr
	} else if err != nil {
		return "", err
	}
	landed, conflict := true, false
	for path, content := range files {
		landed = landed && now.Has(path, content)
		conflict = conflict || now.Blobs[path] != seen.Blobs[path]
	}
	switch {
	case landed:
		return now.Commit, nil
	case conflict:
		return "", failure(ErrConflict, nil)
	case now.Commit != seen.Commit && errors.As(commitErr, new(*web.StatusError)):
		// A commit to other files at the same moment makes the forge's own push fail.
		return "", web.Temporary(commitErr)
	}
	return "", commitErr
}

// explainForbidden finds out why a commit got 403. The forge gives the same answer for each cause.
func (r *Repository) explainForbidden(ctx context.Context, branch string, refused error) error {
	found, err := r.branch(ctx, branch)
	switch {
	case err != nil:
		return err
	case !found.Protected || !r.MayPush:
		return failure(ErrNoPush, refused)
	case !found.MayPush:
		return failure(ErrProtected, errors.New(branch))
	}
	return failure(ErrSignedCommits, errors.New(branch))
}

type commitRequest struct {
	Branch  string          `json:"branch"`
	Message string          `json:"message"`
	Files   []fileOperation `json:"files"`
}

type fileOperation struct {
	Operation string `json:"operation"`
	Path      string `json:"path"`
	SHA       string `json:"sha,omitempty"` // The forge refuses the commit unless the file still has this blob.
	Content   []byte `json:"content"`
}

type commitReply struct{ Commit struct{ SHA string } }

func (c commitReply) isComplete() bool { return c.Commit.SHA != "" }

func newCommitRequest(seen Tree, message string, files map[string][]byte) commitRequest {
	request := commitRequest{Branch: seen.Branch, Message: message}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		operation := fileOperation{"update", path, seen.Blobs[path], files[path]}
		if operation.SHA == "" {
			operation.Operation = "create"
		}
		request.Files = append(request.Files, operation)
	}
	return request
}
