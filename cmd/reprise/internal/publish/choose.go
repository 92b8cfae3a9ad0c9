package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// packsToUpload returns the packs that lack a link or have a dead one. It fails those that can't be uploaded.
func (r *run) packsToUpload(ctx context.Context) ([]index.Pack, error) {
	withDeadLink, err := r.findDead(ctx)
	if err != nil {
		return nil, err
	}
	packs := slices.DeleteFunc(slices.Concat(r.local.Unlinked, withDeadLink), func(p index.Pack) bool {
		tooLarge := r.repo.MaxAssetSize > 0 && p.Size > r.repo.MaxAssetSize
		if tooLarge {
			err := fmt.Errorf("%s has %s, and the forge takes at most %s", p.Zip, humanize.IBytes(uint64(p.Size)), humanize.IBytes(uint64(r.repo.MaxAssetSize)))
			r.end(Outcome{City: p.City, Zip: p.Zip, State: Failed, Err: hint.Wrap(err, "ask its administrator to raise MAX_SIZE under [attachment], or put this pack on Mega")})
		}
		return tooLarge
	})
	return packs, nil
}

// findDead checks the links that nothing vouches for, and returns the packs of those that are dead.
func (r *run) findDead(ctx context.Context) (packs []index.Pack, err error) {
	assets, err := r.listAssets(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.repo, err)
	}
	isHosted := map[string]bool{}
	for _, e := range r.record.Hosted.Index.All() {
		for _, link := range e.URLs {
			isHosted[link] = true
		}
	}
	x := r.local.Index
	for i, e := range x.Entries {
		replaced := slices.ContainsFunc(r.local.Unlinked, func(p index.Pack) bool { return p.Pack == e.Pack })
		if replaced || e.Check() != nil {
			continue
		}
		var dead index.Link
		for _, link := range index.Links(e) {
			check := r.record.Of(link, e.SHA256)
			isGone := strings.HasPrefix(link, r.repo.String()+"/releases/download/") && assets[link] != e.Size
			isUnsure := link != e.Page && (check.Verdict == linkrecord.Unconfirmed || !isHosted[link])
			if isGone || isUnsure || check.Verdict == linkrecord.Dead {
				r.opts.Steps("checking links", i, len(x.Entries))
				if check, err = r.checkLink(ctx, x, e, link, false); err != nil {
					return nil, err
				}
			}
			if check.Verdict == linkrecord.Dead {
				dead = index.Link{Address: link, Check: check}
			}
		}
		if dead.Address == "" {
			continue
		}
		if path := r.packOf(ctx, e); path != "" {
			packs = append(packs, index.Pack{Entry: e, Path: path})
		} else {
			r.end(Outcome{City: e.City, Zip: e.Zip, State: Failed, Link: dead.Address, Err: dead.Fault(options.PublishCommand(r.dir), false)})
		}
	}
	return packs, nil
}

// listAssets returns the size of each file of the repository's releases, by its address.
func (r *run) listAssets(ctx context.Context) (map[string]int64, error) {
	sizes := map[string]int64{}
	if r.tree.Commit == "" {
		return sizes, nil
	}
	releases, err := r.repo.Releases(ctx)
	for _, release := range releases {
		for _, asset := range release.Assets {
			if !release.Draft {
				sizes[r.repo.AssetURL(release.Tag, asset.Name)] = release.Named(asset.Name)[0].Size
			}
		}
	}
	return sizes, err
}
