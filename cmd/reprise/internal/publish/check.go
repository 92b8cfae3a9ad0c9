package publish

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hosted"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/mega"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// Check tries every link of the folder's index as a player would, and records what it finds.
// It changes nothing on any host, and needs no token. With full, it reads each pack whole.
func Check(ctx context.Context, opts Options, full bool) (Result, error) {
	r, err := start(ctx, opts)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	x, err := index.Read(r.indexPath())
	if err != nil {
		return Result{}, err
	}
	if len(x.Entries) == 0 {
		return Result{}, hint.Wrap(fmt.Errorf("%s has no link to check", r.indexPath()), "run publish, or produce with --links, first")
	}
	for _, e := range x.Entries {
		if full {
			r.transfer.total += e.Size * int64(len(e.URLs))
		}
	}
	for i, e := range x.Entries {
		r.transfer.label = fmt.Sprintf("%d/%d %s", i+1, len(x.Entries), e.City)
		if !full {
			r.opts.Steps("checking links", i, len(x.Entries))
		}
		if err := r.checkEntry(ctx, x, e, full); err != nil {
			return r.finish(ctx, err)
		}
	}
	return r.finish(ctx, r.checkHostedIndex(ctx))
}

func (r *run) checkEntry(ctx context.Context, x *installer.Index, e installer.Entry, full bool) error {
	if err := e.Check(); err != nil {
		r.end(Outcome{City: e.City, Zip: e.Zip, State: Failed, Err: hint.Wrap(fmt.Errorf("its entry is faulty: %w", err), "run produce on it")})
		return nil
	}
	links := index.Links(e)
	// A dead link that has left the index is tried too, so that it can come back.
	for _, link := range slices.Concat(links, slices.DeleteFunc(r.record.Links(e.SHA256, linkrecord.Dead), func(dead string) bool { return slices.Contains(links, dead) })) {
		check, err := r.checkLink(ctx, x, e, link, full)
		if err != nil {
			return err
		}
		outcome := Outcome{City: e.City, Zip: e.Zip, State: State(check.Verdict), By: check.By, Link: link}
		if check.Verdict == linkrecord.Dead {
			outcome.Err = index.Link{Address: link, Check: check}.Fault(options.PublishCommand(r.dir), r.packOf(ctx, e) != "")
		}
		if slices.Contains(links, link) {
			r.end(outcome)
		}
	}
	return nil
}

// checkLink tries a link of an entry of x, and records what it finds. Its error is no fault of the link.
func (r *run) checkLink(ctx context.Context, x *installer.Index, e installer.Entry, link string, full bool) (linkrecord.Check, error) {
	var check linkrecord.Check
	var fault error
	if installer.IsPageOnly(link) {
		if err := r.prove(ctx, x, e, link); err != nil {
			return check, err
		}
		if r.record.Keys[link].Fits != "" {
			return r.record.Of(link, e.SHA256), nil
		}
		check.Verdict, fault = linkrecord.Unconfirmed, r.faultOfKey(e, link)
	} else {
		check, fault = r.request(ctx, e, link, full)
	}
	if ctx.Err() != nil {
		return check, ctx.Err()
	}
	if fault != nil {
		cause, _ := hint.Split(fault)
		was := r.record.Of(link, e.SHA256)
		check = linkrecord.Check{Verdict: linkrecord.Dead, Cause: cause, Wrong: was.Wrong || errors.Is(fault, errWrongFile), Ends: was.Ends}
	}
	r.record.Put(link, e.SHA256, check)
	return r.record.Of(link, e.SHA256), r.record.SaveSoon(ctx)
}

func (r *run) prove(ctx context.Context, x *installer.Index, e installer.Entry, link string) error {
	if r.record.Keys[link].Fits != "" || r.packOf(ctx, e) == "" {
		return nil
	}
	if r.prover == nil {
		var packs []linkrecord.Pack
		for _, other := range x.Entries {
			path := r.packOf(ctx, other)
			if info, err := os.Stat(path); err == nil {
				packs = append(packs, linkrecord.Pack{Path: path, SHA256: other.SHA256, Info: info})
			}
		}
		r.prover = r.record.NewProver(packs)
	}
	_, err := r.prover.Prove(ctx, link, linkrecord.Guess{Likely: e.SHA256})
	return err
}

// faultOfKey says what is wrong with a Mega link that proves no pack. Nothing is, if its pack was never here to try.
func (r *run) faultOfKey(e installer.Entry, link string) error {
	if _, err := mega.ParseLink(link); errors.Is(err, mega.ErrNoFileLink) {
		return index.CheckLink(link)
	} else if err != nil {
		return err
	}
	if r.record.Keys[link].WasTriedOn(e.SHA256) {
		return errors.New("its key doesn't fit the pack")
	}
	return nil
}

// request returns what a host answers for a link, or why that is not its pack.
func (r *run) request(ctx context.Context, e installer.Entry, link string, full bool) (check linkrecord.Check, err error) {
	u, err := url.Parse(link)
	if err != nil {
		return check, errors.New("it is no web address")
	}
	const maxTimeouts = 3
	if r.timeouts[u.Host] >= maxTimeouts {
		return check, errors.New(u.Host + " doesn't answer")
	}
	was := r.record.Of(link, e.SHA256)
	want := r.target(e, r.packOf(ctx, e))
	if want.ends == "" {
		want.ends = was.Ends
	}
	switch {
	case link == e.Page:
		check, err = r.player.checkPage(ctx, link)
	case full || was.Wrong: // its fault may lie between its ends
		check, err = r.player.checkWhole(ctx, link, want)
	default:
		check, err = r.player.checkEnds(ctx, link, want)
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		r.timeouts[u.Host]++
	} else {
		r.timeouts[u.Host] = 0
	}
	return check, err
}

func (r *run) target(e installer.Entry, path string) target {
	return target{e, hashEnds(path, e.Size), r.transfer.counter()}
}

// checkHostedIndex reads the index that the folder's bundles name, if any.
func (r *run) checkHostedIndex(ctx context.Context) error {
	address, err := hosted.Read(r.dir)
	if address == "" {
		return err
	}
	data, err := r.player.readSmall(ctx, address, maxFileBytes)
	if err == nil {
		_, err = installer.ParseIndex(data)
	}
	if err != nil && ctx.Err() == nil {
		return hint.Wrap(fmt.Errorf("players can't read %s: %w", address, err), "run publish, which finds the cause")
	}
	r.result.Index = address
	return err
}
