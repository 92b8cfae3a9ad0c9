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

// CheckLink tries a link of an entry. It returns the link with what is now known, and the method that it used. The error
// says what is wrong with the link, or why the check learnt nothing.
//
// Path is the pack on this disk, or "". With it, only the two ends of a download are compared, unless full is set or the link was dead.
func CheckLink(ctx context.Context, client *web.Client, e catalog.Entry, link catalog.Link, path string, full bool) (catalog.Link, catalog.Proof, error) {
	proof := catalog.ProofEnds
	switch {
	case web.IsMega(link.URL):
		proof = catalog.ProofKey
	case path == "" || full || link.Dead != "":
		proof, path = catalog.ProofHash, ""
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
	return link, proof, err
}
