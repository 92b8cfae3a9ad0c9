package forgejo

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A Release holds files under a tag.
type Release struct {
	ID     int64   `json:"id"`
	Tag    string  `json:"tag_name"`
	Draft  bool    `json:"draft"`
	Assets []Asset `json:"assets"`
}

// An Asset is a file of a release.
type Asset struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// Named returns the assets of one name, oldest first. The forge keeps them all, and serves the first.
func (r Release) Named(name string) []Asset {
	assets := slices.DeleteFunc(slices.Clone(r.Assets), func(a Asset) bool { return a.Name != name })
	slices.SortFunc(assets, func(a, b Asset) int { return cmp.Compare(a.ID, b.ID) })
	return assets
}

// Releases returns them all. One that is made or deleted meanwhile may hide another.
func (r *Repository) Releases(ctx context.Context) (all []Release, err error) {
	const maxPages = 1000
	// A forge may give fewer than it is asked for, so only an empty page is the last.
	for page := 1; page <= maxPages; page++ {
		some, err := get[[]Release](ctx, r.client, r.path("/releases?limit=50&page=%d", page))
		if err != nil || len(some) == 0 {
			return all, err
		}
		all = append(all, some...)
	}
	return all, nil
}

// Release returns the release of a tag.
func (r *Repository) Release(ctx context.Context, tag string) (Release, error) {
	return get[Release](ctx, r.client, r.path("/releases/tags/%s", url.PathEscape(tag)))
}

// EnsureRelease returns the release of a tag, which it makes if there is none. The repository must have a commit.
func (r *Repository) EnsureRelease(ctx context.Context, tag, title, text string) (Release, error) {
	if release, err := r.Release(ctx, tag); !hasStatus(err, http.StatusNotFound) {
		return release, err
	}
	request := map[string]string{"tag_name": tag, "target_commitish": r.Branch, "name": title, "body": text}
	made, err := call[Release](ctx, r.client, http.MethodPost, r.path("/releases"), jsonBody(request))
	if err == nil {
		return made, nil
	}
	// Someone else may have made it just then.
	if release, again := r.Release(ctx, tag); again == nil {
		return release, nil
	}
	return Release{}, err
}

// Upload adds a file of size bytes to a release. An upload that is cut leaves nothing.
func (r *Repository) Upload(ctx context.Context, release Release, name string, content io.Reader, size int64) (Asset, error) {
	// Every version takes a form, and only later ones a plain body.
	var head bytes.Buffer
	form := multipart.NewWriter(&head)
	if _, err := form.CreateFormFile("attachment", name); err != nil {
		return Asset{}, err
	}
	tail := "\r\n--" + form.Boundary() + "--\r\n"
	total := int64(head.Len()+len(tail)) + size
	return call[Asset](ctx, r.client, http.MethodPost, r.path("/releases/%d/assets?name=%s", release.ID, url.QueryEscape(name)),
		body{io.MultiReader(&head, content, strings.NewReader(tail)), form.FormDataContentType(), total})
}

// DeleteAsset removes a file from a release, if it is still there.
func (r *Repository) DeleteAsset(ctx context.Context, release Release, asset Asset) error {
	answer, err := r.send(ctx, http.MethodDelete, r.path("/releases/%d/assets/%d", release.ID, asset.ID), body{})
	if hasStatus(err, http.StatusNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return answer.Close()
}
