package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/forgejo"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/odbl"
)

// maxAddresses bounds the releases that one pack may take, when those before hold a wrong file.
const maxAddresses = 9

// upload puts a pack in a release of its own, unless it is there, and reads it back.
// A wrong file that it finds there stays, since an index may have named it, and the pack takes the next address.
func (r *run) upload(ctx context.Context, p index.Pack) (link string, state State, err error) {
	for n := 1; n <= maxAddresses; n++ {
		tag := index.ReleaseTag(p.Entry)
		if n > 1 {
			tag += fmt.Sprint("-", n)
		}
		link = r.repo.AssetURL(tag, p.Zip)
		release, sent, err := r.ensureAsset(ctx, tag, p)
		if err != nil {
			return "", Failed, err
		}
		check, err := r.player.checkWhole(ctx, link, r.target(p.Entry, p.Path))
		switch isWrong := errors.Is(err, errWrongFile); {
		case err == nil && sent == nil:
			state = Found
		case err == nil:
			state = Uploaded
		case sent == nil && (isWrong || errors.Is(err, statusError(http.StatusNotFound))):
			continue
		case isWrong:
			err = errors.Join(fmt.Errorf("%s came back changed: %w", link, err), r.repo.DeleteAsset(ctx, release, *sent))
			return "", Failed, hint.Wrap(err, runAgain)
		default:
			return "", Failed, hint.Wrap(fmt.Errorf("%s can't be read back: %w", link, err), runAgain)
		}
		r.record.Put(link, p.SHA256, check)
		return link, state, r.record.Save(ctx)
	}
	return "", Failed, hint.Wrap(fmt.Errorf("%d releases hold a wrong file under its name, such as %s", maxAddresses, link), "ask the forge's administrator why")
}

// ensureAsset sees that a release has one file of the pack's name. It returns that file if it has just sent it.
func (r *run) ensureAsset(ctx context.Context, tag string, p index.Pack) (release forgejo.Release, sent *forgejo.Asset, err error) {
	text := fmt.Sprintf("A city map for LifePlay. %s: %s\n\nSHA-256: %s", odbl.Attribution, odbl.LicenceURI, p.SHA256)
	if release, err = r.repo.EnsureRelease(ctx, tag, p.City+" "+p.Version, text); err != nil {
		return release, nil, err
	}
	if len(release.Named(p.Zip)) == 0 {
		asset, err := r.send(ctx, release, p)
		if err != nil {
			return release, nil, err
		}
		sent = &asset
		if release, err = r.repo.Release(ctx, tag); err != nil {
			return release, nil, err
		}
	}
	// Two runs may each have sent it. Only the first is served, so no index has named the others.
	for i, asset := range release.Named(p.Zip) {
		if i == 0 {
			continue
		}
		if err := r.repo.DeleteAsset(ctx, release, asset); err != nil {
			return release, nil, err
		}
		if sent != nil && sent.ID == asset.ID {
			sent = nil
		}
	}
	return release, sent, nil
}

func (r *run) send(ctx context.Context, release forgejo.Release, p index.Pack) (forgejo.Asset, error) {
	f, err := os.Open(p.Path)
	if err != nil {
		return forgejo.Asset{}, err
	}
	defer f.Close()
	asset, err := r.repo.Upload(ctx, release, p.Zip, io.TeeReader(f, r.transfer.counter()), p.Size)
	if _, refused := errors.AsType[*forgejo.StatusError](err); refused && !hint.Has(err) {
		err = hint.Wrap(err, "ask the forge's administrator to allow a .zip of this size in a release")
	}
	return asset, err
}
