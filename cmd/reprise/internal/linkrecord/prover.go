package linkrecord

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/mega"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// A Key is what is known of a Mega link's key.
type Key struct {
	Fits string    `json:"fits,omitempty"` // the hash of its file
	Zip  string    `json:"zip,omitempty"`
	Time time.Time `json:"time,omitzero"`
	// Tried holds, until it fits one, the start of the hash of each pack that it doesn't fit.
	Tried []string `json:"tried,omitempty"`
}

func short(sha256 string) string { return sha256[:min(len(sha256), 16)] }

// WasTriedOn reports whether a key that fits no pack yet was held against this one.
func (k Key) WasTriedOn(sha256 string) bool { return slices.Contains(k.Tried, short(sha256)) }

// A Pack is a file that a link may be for.
type Pack struct {
	Path, SHA256 string
	Info         os.FileInfo // as it was when it was hashed
}

// A Prover finds the packs of Mega links. Each try is a pass over a pack, so it takes the likely ones first.
type Prover struct {
	// Trying, if set, hears of each pass as it starts.
	Trying func(zip string)

	record *Record
	packs  []Pack          // in name order, as Mega lists them
	proved map[string]bool // by hash
	last   int             // the place of the last link's pack
}

// NewProver returns a prover that keeps its findings in the record.
func (r *Record) NewProver(packs []Pack) *Prover {
	p := &Prover{record: r, packs: slices.Clone(packs), proved: map[string]bool{}, last: -1}
	slices.SortFunc(p.packs, func(a, b Pack) int { return names.Compare(filepath.Base(a.Path), filepath.Base(b.Path)) })
	for _, key := range r.Keys {
		p.proved[key.Fits] = true
	}
	return p
}

// A Guess is where to look for a link's pack.
type Guess struct {
	Likely string // the hash of the pack to try first, or ""
	Only   bool   // and no other
	// Linked are the hashes of the packs that have a link already, and are tried last.
	Linked map[string]bool
}

// Prove returns the hash of the file that a link is for, be it gone, or "" if it fits none or has no whole key.
func (p *Prover) Prove(ctx context.Context, link string, guess Guess) (string, error) {
	key, err := mega.ParseLink(link)
	known := p.record.Keys[link]
	if err != nil || known.Fits != "" {
		return known.Fits, nil //nolint:nilerr // Content.Of tells of a damaged key
	}
	known.Tried = slices.Clone(known.Tried)
	for _, place := range p.order(guess) {
		pack := p.packs[place]
		if known.WasTriedOn(pack.SHA256) {
			continue
		}
		fits, err := p.try(ctx, key, pack)
		if err != nil {
			return "", err
		}
		known.Tried = append(known.Tried, short(pack.SHA256))
		if fits {
			known = Key{Fits: pack.SHA256, Zip: filepath.Base(pack.Path), Time: now()}
			p.proved[pack.SHA256], p.last = true, place
		}
		p.record.putKey(link, known)
		if err := p.record.SaveSoon(ctx); fits || err != nil {
			return known.Fits, err
		}
	}
	return "", nil
}

// order puts the likely pack first, then those that lack a link, each by its distance from the last one proved.
func (p *Prover) order(guess Guess) (places []int) {
	for place, pack := range p.packs {
		if !guess.Only || pack.SHA256 == guess.Likely {
			places = append(places, place)
		}
	}
	rank := func(place int) int {
		switch sum := p.packs[place].SHA256; {
		case sum == guess.Likely:
			return 0
		case p.proved[sum] || guess.Linked[sum]:
			return 2
		}
		return 1
	}
	distance := func(place int) int { return max(place-p.last, p.last-place) }
	slices.SortFunc(places, func(a, b int) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(distance(a), distance(b)), cmp.Compare(b, a))
	})
	return places
}

func (p *Prover) try(ctx context.Context, key mega.Key, pack Pack) (bool, error) {
	if p.Trying != nil {
		p.Trying(filepath.Base(pack.Path))
	}
	fits, err := key.Fits(ctx, pack.Path)
	if err != nil {
		return false, err
	}
	if after, err := os.Stat(pack.Path); err != nil || after.Size() != pack.Info.Size() || !after.ModTime().Equal(pack.Info.ModTime()) {
		return false, hint.Wrap(fmt.Errorf("%s changed while it was read", pack.Path), "run again once it is complete")
	}
	return fits, nil
}

func (r *Record) putKey(link string, key Key) {
	r.Change(func(c *Content) {
		if c.Keys == nil {
			c.Keys = map[string]Key{}
		}
		c.Keys[link] = key
	})
}
