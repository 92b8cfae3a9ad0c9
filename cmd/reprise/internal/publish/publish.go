// Package publish puts a folder's packs and index on a Forgejo repository, and checks the links of an index on any host.
//
// A pack is uploaded and read back before any index names it, at an address that holds its hash.
// The index is committed last, on top of the hosted one. So a run may stop anywhere, and the next does the rest.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/forgejo"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hosted"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// Options configure Publish and Check. Every function must be set.
type Options struct {
	options.Call
	Dir      string
	Token    string
	Progress func(label string, done, total int64)
	Steps    func(label string, done, total int)
	Ended    func(Outcome)
	// Report writes the report of a folder of produce, while other runs are still kept out of it.
	Report func(*state.View) error
}

// A State is what became of a pack, or the linkrecord.Verdict of a link.
type State string

// The states of a pack.
const (
	Uploaded State = "uploaded"
	Found    State = "already uploaded" // by a run that didn't finish, or by a colleague
	ToUpload State = "to upload"        // in a dry run
	Failed   State = "failed"
)

// An Outcome is that of a pack, or of one of its links.
type Outcome struct {
	City  string `json:"city"`
	Zip   string `json:"zip"`
	State State  `json:"state"`
	By    string `json:"by,omitempty"` // what a link is confirmed by
	Link  string `json:"link,omitempty"`
	Err   error  `json:"-"`
}

// A Result is what a run did.
type Result struct {
	Outcomes  []Outcome
	Index     string // the address of the hosted index, once it is up to date
	Cities    int    // in that index
	Committed bool   // it has changed, or in a dry run it would
	Notes     []string
}

const runAgain = "run the same command again"

var errNothing = hint.New("there is no pack to publish", "run produce first, or fix what has failed")

type run struct {
	*folder
	opts     Options
	result   Result
	transfer transfer
	player   player
	prover   *linkrecord.Prover
	timeouts map[string]int // in a row, by host

	repo         *forgejo.Repository
	tree         forgejo.Tree // the last commit seen
	local        index.Result // the folder's index, with that commit's
	galleryNotes []string
}

func start(ctx context.Context, opts Options) (*run, error) {
	// A run mostly waits for the network, so it can afford to collect garbage often.
	debug.SetGCPercent(25)
	f, err := openFolder(ctx, opts)
	return &run{folder: f, opts: opts, transfer: transfer{show: opts.Progress}, player: newPlayer(newTransport(hostSilence)), timeouts: map[string]int{}}, err
}

func (r *run) end(outcome Outcome) {
	r.result.Outcomes = append(r.result.Outcomes, outcome)
	r.opts.Ended(outcome)
}

func (r *run) finish(ctx context.Context, runErr error) (Result, error) {
	view, err := r.folder.finish(ctx)
	if view != nil {
		err = errors.Join(err, r.opts.Report(view))
	}
	r.result.Notes = slices.Concat(r.local.Notes, r.local.Doubts, r.galleryNotes, r.result.Notes)
	return r.result, errors.Join(runErr, err)
}

// Publish uploads the sound packs that the index lacks or has a dead link for, and commits the index.
// A pack's failure is in its Outcome, and stops no other.
func Publish(ctx context.Context, opts Options) (Result, error) {
	r, err := start(ctx, opts)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	if r.store == nil {
		return Result{}, hint.Wrap(fmt.Errorf("%s was not written by produce", r.dir), "give the folder that produce wrote to")
	}
	if err := r.connect(ctx); err != nil {
		return Result{}, err
	}
	return r.finish(ctx, r.publish(ctx))
}

// connect opens the repository that is given, else the one that the folder was last published to.
func (r *run) connect(ctx context.Context) error {
	last, _ := hosted.Read(r.dir) // a damaged one is written again
	last, _, _ = strings.Cut(last, "/raw/branch/")
	to := cmp.Or(r.opts.Given().Text(options.To), last)
	if to == "" {
		return hint.New("no repository is given", "add --to https://HOST/OWNER/REPO, or set to in the settings")
	}
	address, err := forgejo.ParseAddress(to)
	if err != nil {
		return err
	}
	r.repo, err = forgejo.Open(ctx, address, r.opts.Token, newTransport(forgeSilence))
	if err != nil {
		return fmt.Errorf("%s: %w", address, err)
	}
	return nil
}

func (r *run) publish(ctx context.Context) error {
	if err := r.pull(ctx); err != nil {
		return err
	}
	if len(r.local.Index.Entries)+len(r.local.Unlinked) == 0 && r.tree.Blobs[installer.IndexName] == "" {
		r.reportLeftOut()
		return errNothing
	}
	if err := r.checkRepository(ctx); err != nil {
		return fmt.Errorf("%s: %w", r.repo, err)
	}
	packs, err := r.packsToUpload(ctx)
	if err != nil {
		return err
	}
	if r.dryRun {
		return r.reportDryRun(packs)
	}
	// Each pack is sent, and then read back.
	for _, p := range packs {
		r.transfer.total += 2 * p.Size
	}
	var done int64
	for i, p := range packs {
		r.transfer.label = fmt.Sprintf("%d/%d %s", i+1, len(packs), p.City)
		r.transfer.done.Store(done)
		done += 2 * p.Size
		link, state, err := r.upload(ctx, p)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if forgejo.IsDenied(err) {
			return fmt.Errorf("%s: %w", r.repo, err)
		}
		r.end(Outcome{City: p.City, Zip: p.Zip, State: state, Link: link, Err: err})
	}
	err = r.commit(ctx)
	r.reportLeftOut()
	return err
}

// checkRepository sees that the repository has a commit, and that a player can read it.
func (r *run) checkRepository(ctx context.Context) error {
	if r.tree.Commit == "" && !r.dryRun {
		if err := r.firstCommit(ctx); err != nil {
			return err
		}
	}
	if len(r.tree.Blobs) == 0 {
		return nil
	}
	name := slices.Min(slices.Collect(maps.Keys(r.tree.Blobs)))
	if err := r.player.checkPublic(ctx, r.repo.FileURL(name)); err != nil && ctx.Err() == nil {
		return hint.Wrap(fmt.Errorf("players can't read its files: %w", err), "ask the forge's administrator to serve them to those who are not signed in")
	}
	return ctx.Err()
}

// reportLeftOut tells of the packs that the index refuses.
func (r *run) reportLeftOut() {
	for _, p := range r.local.Packs {
		switch p.State {
		case index.Failed:
			r.end(Outcome{City: p.City, Zip: p.Zip, State: Failed, Err: p.Err})
		case index.Withheld:
			r.result.Notes = append(r.result.Notes, fmt.Sprintf("%s: %s is not published: %v", p.City, p.Zip, p.Err))
		}
	}
}

func (r *run) reportDryRun(packs []index.Pack) error {
	for _, p := range packs {
		r.end(Outcome{City: p.City, Zip: p.Zip, State: ToUpload, Link: r.repo.AssetURL(index.ReleaseTag(p.Entry), p.Zip)})
	}
	r.reportLeftOut()
	next := index.ToHost(r.local.Index, r.record)
	cities := map[string]bool{}
	for _, e := range next.Entries {
		cities[e.Pack] = true
	}
	for _, p := range packs {
		cities[p.Pack] = true
	}
	data, err := next.Encode()
	r.result.Index, r.result.Cities = r.record.Hosted.Address, len(cities)
	r.result.Committed = len(packs) > 0 || r.tree.BlobOf(data) != r.tree.Blobs[installer.IndexName]
	return err
}
