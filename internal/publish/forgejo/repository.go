package forgejo

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// A Repository is a public repository. Goroutines may share it.
type Repository struct {
	Address // as the forge spells it, which differs from what was asked if it was renamed
	Facts   // as they were when it was opened

	client *web.Client
	token  string
}

// Facts are what the forge says of a repository.
type Facts struct {
	DefaultBranch string
	Empty         bool // It needs a commit before it can have a release.
	ReadOnly      bool // It is archived, or a mirror.
	HasReleases   bool
	MayPush       bool // The token's owner has write access.
}

type repositoryReply struct {
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
	Private       bool
	Internal      bool // Its owner is hidden.
	Empty         bool
	Archived      bool
	Mirror        bool
	HasReleases   bool `json:"has_releases"`
	Permissions   struct{ Push bool }
}

func (r repositoryReply) isComplete() bool { return r.FullName != "" }

// Open finds a repository, and refuses one that players can't read. The token may be empty if
// nothing will be written. Otherwise, call CheckWritable next.
func Open(ctx context.Context, client *web.Client, address Address, token string) (*Repository, error) {
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' }) {
		err := errors.New(TokenVariable + " holds a space, a quote or another character that no token has")
		return nil, hint.Wrap(web.Mark(ErrBadToken, err), "put the token alone in it")
	}
	r := &Repository{Address: address, client: client, token: token}
	var found repositoryReply
	err := r.retry(ctx, func() (err error) {
		found, err = r.describe(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	r.Name = found.FullName
	r.Facts = Facts{found.DefaultBranch, found.Empty, found.Archived || found.Mirror, found.HasReleases, found.Permissions.Push}
	return r, nil
}

func (r *Repository) describe(ctx context.Context) (repositoryReply, error) {
	found, err := get[repositoryReply](ctx, r, "")
	switch {
	case web.HasStatus(err, http.StatusNotFound):
		return found, failure(ErrNoRepository, nil)
	case found.Private || found.Internal:
		return found, failure(ErrPrivate, nil)
	}
	return found, err
}

// CheckWritable says why packs can't be published to the branch, as far as the forge tells
// beforehand, or returns nil. It changes nothing.
func (r *Repository) CheckWritable(ctx context.Context, branch string) error {
	switch {
	case r.token == "":
		return failure(ErrNoToken, nil)
	case r.ReadOnly:
		return failure(ErrReadOnly, nil)
	case !r.MayPush:
		return failure(ErrNoPush, nil)
	case !r.HasReleases:
		return failure(ErrNoReleases, nil)
	}
	return r.retry(ctx, func() error {
		found, err := r.branch(ctx, branch)
		if err == nil && found.Protected && !found.MayPush {
			return failure(ErrProtected, errors.New(branch))
		}
		return err
	})
}

type branchReply struct {
	Name      string
	Commit    struct{ ID string }
	Protected bool
	MayPush   bool `json:"user_can_push"`
}

func (b branchReply) isComplete() bool { return b.Commit.ID != "" }

// branch describes a branch. In an empty repository, it returns one that has no commit.
func (r *Repository) branch(ctx context.Context, name string) (branchReply, error) {
	found, err := get[branchReply](ctx, r, "/branches/%s", escapePath(name))
	if !web.HasStatus(err, http.StatusNotFound) {
		return found, err
	}
	repository, err := r.describe(ctx)
	if err != nil || repository.Empty {
		return branchReply{}, err
	}
	// Someone may have made the first commit between the two requests.
	found, err = get[branchReply](ctx, r, "/branches/%s", escapePath(name))
	if web.HasStatus(err, http.StatusNotFound) {
		return found, failure(ErrNoBranch, errors.New(name))
	}
	return found, err
}

type branchesReply []branchReply

func (branchesReply) isComplete() bool { return true }

// Branches returns the names of the repository's branches.
func (r *Repository) Branches(ctx context.Context) (names []string, err error) {
	const maxPages = 100
	err = r.retry(ctx, func() error {
		names = nil
		// A forge may give fewer than it is asked for, so only an empty page is the last.
		for page := 1; page <= maxPages; page++ {
			branches, err := get[branchesReply](ctx, r, "/branches?limit=50&page=%d", page)
			if err != nil || len(branches) == 0 {
				return err
			}
			for _, branch := range branches {
				names = append(names, branch.Name)
			}
		}
		return nil
	})
	return names, err
}
