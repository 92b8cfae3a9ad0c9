package publish

import (
	"context"
	"errors"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/publish/linkcheck"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// A Verdict is what a check found of a link.
type Verdict string

// The verdicts of CheckLink.
const (
	Confirmed   Verdict = "confirmed"
	Unconfirmed Verdict = "unconfirmed"
	Dead        Verdict = "dead"
)

// VerdictOf says what is known of a link.
func VerdictOf(link catalog.Link) Verdict {
	switch {
	case link.Dead != "":
		return Dead
	case link.Proof != "":
		return Confirmed
	}
	return Unconfirmed
}

// MethodOf says how CheckLink tries a link. Path is the pack on this disk, or "" to download the whole file.
// With a path, only the two ends of the download are compared, unless the link was dead.
func MethodOf(link catalog.Link, path string) catalog.Proof {
	switch {
	case web.IsMega(link.URL):
		return catalog.ProofKey
	case path == "" || link.Dead != "":
		return catalog.ProofHash
	}
	return catalog.ProofEnds
}

// CheckLink tries a link of an entry, and returns it with what is now known.
// The error says what is wrong with it, or why the check learnt nothing.
func CheckLink(ctx context.Context, client *web.Client, e catalog.Entry, link catalog.Link, path string) (catalog.Link, error) {
	proof := MethodOf(link, path)
	if proof == catalog.ProofHash {
		path = ""
	}
	verdict, err := linkcheck.Check(ctx, client, link.URL, linkcheck.Pack{File: web.File{Size: e.Size, SHA256: e.SHA256}, Path: path})
	switch {
	case verdict == linkcheck.Dead:
		link.Dead, _ = hint.Split(err)
		link.Proof = ""
	case verdict == linkcheck.Confirmed && link.Proof != catalog.ProofHash:
		link.Dead, link.Proof = "", proof
	case verdict == linkcheck.Unconfirmed && !web.IsMega(link.URL):
		// A share page that answers again is no longer dead, though nothing shows which file it has.
		link.Dead = ""
	case errors.Is(err, web.ErrPage) && link.Proof == "":
		// A link that was never seen to give the file may be a share page of a host that reprise doesn't know.
		err = hint.Wrap(web.ErrPage, "open it in a browser to see whether players can get the pack there")
	}
	return link, err
}
