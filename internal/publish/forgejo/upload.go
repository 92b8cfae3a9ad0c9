package forgejo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	// maxTags bounds the releases that one pack may take, when the earlier ones hold a wrong file.
	maxTags = 9
	// cleanUpLimit bounds the removal of an empty release, which also runs after Ctrl+C.
	cleanUpLimit = 20 * time.Second
)

// A Pack is a file to upload.
type Pack struct {
	City, ID, Version string
	Zip               string // its name in the release
	Path              string // on this disk; it is opened only if the release lacks the pack
	Size              int64
	SHA256            string
	// Progress, unless it is nil, hears of the bytes sent and then read back, up to twice Size.
	// Another goroutine may call it, and it goes back when a transfer starts again.
	Progress func(done int64)
}

// Tag returns the tag of the pack's release. It holds the hash, so another build never takes the same address.
func (p Pack) Tag() string { return p.ID + "-" + p.Version + "-" + p.SHA256[:min(len(p.SHA256), 12)] }

// An Upload is a pack that anyone can download, with the right hash.
type Upload struct {
	URL  string
	Sent bool // false if the pack was there already
}

// Upload puts a pack in a release of its own, unless it is there, and reads all of it back without
// the token. The repository must have a commit. See StopsUploads for the errors.
//
// A file that is served is never deleted, since a catalog may name it. If it is wrong, the pack
// goes to the next tag, which ends in -2, then -3.
func (r *Repository) Upload(ctx context.Context, p Pack) (Upload, error) {
	if r.token == "" {
		return Upload{}, failure(ErrNoToken, nil)
	}
	want := web.File{Size: p.Size, SHA256: p.SHA256}
	if p.Progress != nil {
		want.Progress = func(done int64) { p.Progress(p.Size + done) }
	}
	for n := 1; n <= maxTags; n++ {
		tag := p.Tag()
		if n > 1 {
			tag += fmt.Sprint("-", n)
		}
		sent, err := r.ensureAsset(ctx, tag, p)
		if err != nil {
			return Upload{}, err
		}
		link := r.AssetURL(tag, p.Zip)
		err = r.client.Prove(ctx, link, want)
		if err == nil {
			return Upload{link, sent}, nil
		}
		if sent || !errors.Is(err, web.ErrWrongFile) && !errors.Is(err, web.ErrNotFound) {
			return Upload{}, fmt.Errorf("%s can't be read back: %w", link, err)
		}
	}
	return Upload{}, hint.Wrap(fmt.Errorf("%d releases hold a wrong file named %s", maxTags, p.Zip), "ask the forge's administrator why uploads are damaged")
}

// ensureAsset makes sure that the release of tag has a file of the pack's name, and reports whether it sent one.
func (r *Repository) ensureAsset(ctx context.Context, tag string, p Pack) (sent bool, err error) {
	mayBeEmpty := false
	// Each try starts by looking, since the one before may have worked and lost only its answer.
	err = r.retry(ctx, func() error {
		release, err := r.release(ctx, tag)
		if err != nil && !web.HasStatus(err, http.StatusNotFound) {
			return err
		}
		if len(release.assetsNamed(p.Zip)) > 0 {
			return nil
		}
		mayBeEmpty = true
		if err := p.checkFile(ctx); err != nil {
			return err
		}
		if release.ID == 0 {
			release, err = r.createRelease(ctx, tag, p)
			if err != nil {
				return err
			}
		}
		sent = true
		return r.sendAsset(ctx, release, p)
	})
	if mayBeEmpty {
		r.cleanUp(ctx, tag, p.Zip, err != nil)
	}
	return sent, err
}

// checkFile keeps a pack that has changed on the disk from taking the address of its former hash.
func (p Pack) checkFile(ctx context.Context) error {
	sum, size, err := safefile.Hash(ctx, p.Path)
	if err != nil {
		return safefile.ExplainRead(err)
	}
	if size != p.Size || !strings.EqualFold(sum, p.SHA256) {
		return hint.Wrap(fmt.Errorf("%s has changed since it was checked", p.Path), "run the same command again")
	}
	return nil
}

type releaseReply struct {
	ID     int64
	Assets []assetReply
}

type assetReply struct {
	ID   int64
	Name string
}

func (r releaseReply) isComplete() bool { return r.ID != 0 }
func (a assetReply) isComplete() bool   { return a.ID != 0 }

// assetsNamed returns the assets of one name, oldest first. The forge keeps them all, and serves the oldest.
func (r releaseReply) assetsNamed(name string) []assetReply {
	assets := slices.DeleteFunc(slices.Clone(r.Assets), func(a assetReply) bool { return a.Name != name })
	slices.SortFunc(assets, func(a, b assetReply) int { return cmp.Compare(a.ID, b.ID) })
	return assets
}

func (r *Repository) release(ctx context.Context, tag string) (releaseReply, error) {
	return get[releaseReply](ctx, r, "/releases/tags/%s", url.PathEscape(tag))
}

func (r *Repository) createRelease(ctx context.Context, tag string, p Pack) (releaseReply, error) {
	type request struct {
		Tag              string `json:"tag_name"`
		Title            string `json:"name"`
		Text             string `json:"body"`
		HideArchiveLinks bool   `json:"hide_archive_links"` // Players would take "Source code" for the pack.
	}
	text := fmt.Sprintf("A city map for LifePlay. %s: %s\n\nSHA-256: %s", odbl.Attribution, odbl.LicenceURI, p.SHA256)
	release, err := call[releaseReply](ctx, r, http.MethodPost, "/releases", jsonBody(request{tag, p.City + " " + p.Version, text, true}))
	switch {
	case web.HasStatus(err, http.StatusConflict):
		// A colleague has just made it, and the next try will find it.
		return release, web.Temporary(err)
	case web.HasStatus(err, http.StatusForbidden) && !hint.Has(err):
		return release, failure(ErrNoPush, err)
	case web.HasStatus(err, http.StatusUnprocessableEntity):
		if repository, _ := r.describe(ctx); repository.Empty {
			return release, failure(ErrEmpty, nil)
		}
		return release, hint.Wrap(err, "check that no rule protects the tag "+tag+", under Settings > Tags in the repository")
	}
	return release, err
}

// sendAsset uploads with a plain body, which Forgejo streams. It would hold a form in memory.
func (r *Repository) sendAsset(ctx context.Context, release releaseReply, p Pack) error {
	f, err := safefile.Open(p.Path, os.O_RDONLY)
	if err != nil {
		return safefile.ExplainRead(err)
	}
	defer f.Close()
	path := fmt.Sprintf("/releases/%d/assets?name=%s", release.ID, url.QueryEscape(p.Zip))
	content := body{web.CountReads(io.LimitReader(f, p.Size), p.Progress), p.Size, "application/octet-stream"}
	_, err = call[assetReply](ctx, r, http.MethodPost, path, content)
	if errors.As(err, new(*web.StatusError)) && !web.IsTemporary(err) && !hint.Has(err) {
		return hint.Wrap(err, "ask the forge's administrator to allow a .zip of this size in a release")
	}
	return err
}

// cleanUp removes a release that a failed upload left empty, and the second copy of a pack that two
// runs sent at once, which is never served. Its errors are ignored: neither harms a player, and
// the next upload of the pack uses an empty release.
func (r *Repository) cleanUp(ctx context.Context, tag, name string, failed bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpLimit)
	defer cancel()
	_ = r.retry(ctx, func() error {
		release, err := r.release(ctx, tag)
		if err != nil {
			return err
		}
		var paths []string
		if failed && len(release.Assets) == 0 {
			paths = []string{fmt.Sprint("/releases/", release.ID), "/tags/" + url.PathEscape(tag)}
		}
		for i, asset := range release.assetsNamed(name) {
			if i > 0 {
				paths = append(paths, fmt.Sprintf("/releases/%d/assets/%d", release.ID, asset.ID))
			}
		}
		for _, path := range paths {
			if _, err := r.send(ctx, http.MethodDelete, path, body{}); err != nil {
				return err
			}
		}
		return nil
	})
}
