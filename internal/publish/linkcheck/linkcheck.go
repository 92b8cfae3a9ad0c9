// Package linkcheck tells whether players can get a pack from a link that a maintainer gave.
package linkcheck

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/publish/mega"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// A Verdict is what a check has learnt of a link.
type Verdict int

const (
	// Unknown means that the check has learnt nothing: the host is busy or down, or a page or a
	// refusal came in place of the file, as from a bot wall. Keep what was known before.
	Unknown Verdict = iota
	// Confirmed means that the link serves the pack, or that its Mega key fits the pack.
	Confirmed
	// Unconfirmed means that the link is for a browser, and that nothing shows which file it has.
	Unconfirmed
	// Dead means that the link is malformed, is gone, or serves another file.
	Dead
)

func (v Verdict) String() string {
	return [...]string{"unknown", "confirmed", "unconfirmed", "dead"}[v]
}

// A Pack is what a link must serve.
type Pack struct {
	web.File
	// Path is a file that is known to have that hash, or "". With it, a download is compared by its size and ends.
	// Without it, a download is read whole, and a Mega key can't be checked.
	Path string
}

// Check judges a link. The error says why the verdict is not Confirmed. It is nil for a page or
// a Mega link that has nothing against it.
func Check(ctx context.Context, client *web.Client, link string, pack Pack) (Verdict, error) {
	var err error
	switch {
	case web.IsMega(link):
		return checkMega(ctx, link, pack)
	case web.CheckURL(link) != nil:
		return Dead, web.CheckURL(link)
	case web.IsSharePage(link, pack.Size):
		return checkPage(ctx, client, link)
	case pack.Path != "":
		err = client.ProveByEnds(ctx, link, pack.File, pack.Path)
	default:
		err = client.Prove(ctx, link, pack.File)
	}
	switch {
	case err == nil:
		return Confirmed, nil
	case errors.Is(err, web.ErrNotFound), errors.Is(err, web.ErrWrongFile), errors.Is(err, web.ErrLFSPointer):
		return Dead, err
	}
	return Unknown, err
}

func checkMega(ctx context.Context, text string, pack Pack) (Verdict, error) {
	link, err := mega.Parse(text)
	if err != nil {
		return Dead, err
	}
	if pack.Path == "" {
		return Unconfirmed, nil
	}
	fits, err := mega.Fits(ctx, link.Key, pack.Path)
	switch {
	case err != nil:
		return Unknown, safefile.ExplainRead(err)
	case !fits:
		return Unconfirmed, hint.New("the key of this Mega link doesn't fit the pack", "check that it is the link of this version of the pack")
	}
	return Confirmed, nil
}

// checkPage can tell only that a page is gone, since hosts refuse a program what they give a browser.
func checkPage(ctx context.Context, client *web.Client, link string) (Verdict, error) {
	err := client.Retry(ctx, link, func() error {
		resp, err := client.Send(ctx, web.Request{URL: link})
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		return client.StatusError(resp)
	})
	switch {
	case errors.Is(err, web.ErrNotFound):
		return Dead, err
	case err == nil, errors.Is(err, web.ErrRefused), errors.Is(err, web.ErrAddress):
		return Unconfirmed, nil
	}
	return Unknown, err
}

// CheckBaseURL says why packs can't be served from below address, or returns nil.
func CheckBaseURL(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "https" || u.Hostname() == "" || strings.ContainsAny(address, "?# "):
		return errors.New("give an https:// address, without a space, ? or #")
	case web.IsMega(address):
		return hint.New("a Mega link doesn't keep file names", "put it in the list of links")
	case web.IsSharePage(Below(address, "pack.zip"), 0):
		return hint.New("it is a share page, which serves no file below it", "put it in the list of links")
	}
	return nil
}

// Below returns the address of the file of that name below a base address.
func Below(address, name string) string {
	return strings.TrimRight(address, "/") + "/" + url.PathEscape(name)
}
