package forgejo

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A Repository is one that is public, and that the token's owner may write to.
type Repository struct {
	Address
	Branch string // its default one
	// MaxAssetSize is the forge's limit on a release's file, in bytes, or 0.
	MaxAssetSize int64

	client
}

type repositoryReply struct {
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
	Private       bool   `json:"private"`
	Internal      bool   `json:"internal"` // its owner is hidden
	Archived      bool   `json:"archived"`
	Mirror        bool   `json:"mirror"`
	HasReleases   bool   `json:"has_releases"`
	Permissions   struct {
		Push bool `json:"push"`
	} `json:"permissions"`
}

func (r repositoryReply) check() error {
	switch {
	case r.Private || r.Internal:
		return hint.New("the repository is private, so players couldn't download from it", "make it and its owner public, in their settings")
	case r.Archived || r.Mirror:
		return hint.New("the repository is archived or a mirror, and takes no change", "change that in its settings, or give another")
	case !r.Permissions.Push:
		return hint.New("the token's owner may not write to the repository", "ask for write access to it")
	case !r.HasReleases:
		return hint.New("the repository has its releases turned off", "turn them on, in its settings")
	}
	return nil
}

// Open finds a repository, and says why packs can't be published there if they can't. It changes nothing.
func Open(ctx context.Context, address Address, token string, transport http.RoundTripper) (*Repository, error) {
	token = strings.TrimSpace(token)
	if token == "" {
		return nil, hint.New("there is no token", tokenAdvice)
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' }) {
		return nil, hint.New(TokenVariable+" holds a space, a quote or another sign that no token has", "put the token alone in it")
	}
	r := &Repository{Address: address, client: newClient(address.Site, token, transport)}
	reply, err := get[repositoryReply](ctx, r.client, r.path(""))
	if hasStatus(err, http.StatusNotFound) {
		return nil, hint.New("there is no such repository, or the token's owner can't see it", "check the address, or create it there as a public one")
	} else if err != nil {
		return nil, err
	}
	if err := reply.check(); err != nil {
		return nil, err
	}
	r.Name, r.Branch = reply.FullName, reply.DefaultBranch // it may have been renamed
	return r, r.readLimit(ctx)
}

func (r *Repository) readLimit(ctx context.Context) error {
	type settings struct {
		Enabled bool  `json:"enabled"`
		MaxMiB  int64 `json:"max_size"`
	}
	reply, err := get[settings](ctx, r.client, "/settings/attachment")
	if _, refused := errors.AsType[*StatusError](err); refused {
		return nil // an upload will tell
	}
	if err == nil && !reply.Enabled {
		return hint.New("the forge takes no attachments, so a release can't hold a pack", "ask its administrator to turn them on")
	}
	r.MaxAssetSize = max(0, reply.MaxMiB<<20)
	return err
}

func (r *Repository) path(format string, args ...any) string {
	return "/repos/" + r.Name + fmt.Sprintf(format, args...)
}

// FileURL returns where anyone reads the latest version of a file.
func (r *Repository) FileURL(path string) string {
	return r.String() + "/raw/branch/" + escapePath(r.Branch+"/"+path)
}

// AssetURL returns where anyone downloads a release's file.
func (r *Repository) AssetURL(tag, name string) string {
	return r.String() + "/releases/download/" + escapePath(tag+"/"+name)
}
