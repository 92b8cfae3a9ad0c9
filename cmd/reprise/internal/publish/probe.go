package publish

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// endBytes is how much of each end of a pack a quick check reads.
const endBytes = 64 << 10

// errWrongFile marks a link that answers, but not with its pack.
var errWrongFile = errors.New("it serves another file")

// A player reads addresses as citymaps does: over https, with no token, and never from Mega.
type player struct{ client *http.Client }

func newPlayer(transport http.RoundTripper) player {
	const maxRedirects = 10
	return player{&http.Client{Transport: transport, CheckRedirect: func(req *http.Request, via []*http.Request) error {
		if len(via) >= maxRedirects {
			return errors.New("it redirects too many times")
		}
		return mayRequest(req.URL)
	}}}
}

var errNotForPrograms = errors.New("it leads to Mega or to an address that is not https, which citymaps doesn't download from")

func mayRequest(u *url.URL) error {
	if u.Scheme != "https" || installer.IsPageOnly(u.String()) {
		return errNotForPrograms
	}
	return nil
}

type statusError int

func (code statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(code), http.StatusText(int(code)))
}

// get returns an answer of 200, or of 206 to a range of bytes such as "0-99". Close its body.
func (p player) get(ctx context.Context, link, byteRange string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return nil, err
	}
	if err := mayRequest(req.URL); err != nil {
		return nil, err
	}
	req.Header.Set("Accept-Encoding", "identity")
	if byteRange != "" {
		req.Header.Set("Range", "bytes="+byteRange)
	}
	resp, err := p.client.Do(req)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return nil, wrapped.Err // callers name the link
	} else if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK || resp.StatusCode == http.StatusPartialContent && byteRange != "" {
		return resp, nil
	}
	resp.Body.Close()
	return nil, statusError(resp.StatusCode)
}

func (p player) readSmall(ctx context.Context, link string, limit int64) ([]byte, error) {
	resp, err := p.get(ctx, link, "")
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return safefile.ReadAtMost(resp.Body, "the answer", limit)
}

// A target is the pack that a link must serve.
type target struct {
	installer.Entry
	ends     string    // the hash of its two ends, or "" if they are not known
	progress io.Writer // gets the bytes of a whole read
}

// checkWhole reads all of a link, and compares its hash.
func (p player) checkWhole(ctx context.Context, link string, want target) (linkrecord.Check, error) {
	resp, err := p.get(ctx, link, "")
	if err != nil {
		return linkrecord.Check{}, err
	}
	defer resp.Body.Close()
	return readWhole(resp, want)
}

func readWhole(resp *http.Response, want target) (linkrecord.Check, error) {
	if resp.ContentLength >= 0 && resp.ContentLength != want.Size {
		return linkrecord.Check{}, wrongSize(resp.ContentLength, want)
	}
	digest := safefile.NewDigest()
	if _, err := io.Copy(digest, io.TeeReader(io.LimitReader(resp.Body, want.Size+1), want.progress)); err != nil {
		return linkrecord.Check{}, err
	}
	if digest.Sum() != want.SHA256 {
		return linkrecord.Check{}, fmt.Errorf("%w: its SHA-256 is not the pack's", errWrongFile)
	}
	return linkrecord.Check{Verdict: linkrecord.Confirmed, By: linkrecord.ByHash, Ends: want.ends}, nil
}

func wrongSize(size int64, want target) error {
	return fmt.Errorf("%w, of %d bytes where the pack has %d", errWrongFile, size, want.Size)
}

// checkEnds compares the size and the two ends of a link. Where the host can't send a part, it reads it whole.
func (p player) checkEnds(ctx context.Context, link string, want target) (linkrecord.Check, error) {
	length := min(endBytes, want.Size)
	var ends []byte
	for _, from := range []int64{0, want.Size - length} {
		resp, err := p.get(ctx, link, fmt.Sprintf("%d-%d", from, from+length-1))
		if err != nil {
			return linkrecord.Check{}, err
		}
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return readWhole(resp, want)
		}
		span, total, _ := strings.Cut(resp.Header.Get("Content-Range"), "/")
		size, err := strconv.ParseInt(total, 10, 64)
		if err == nil && size != want.Size {
			return linkrecord.Check{}, wrongSize(size, want)
		}
		if err != nil || span != fmt.Sprintf("bytes %d-%d", from, from+length-1) {
			return p.checkWhole(ctx, link, want)
		}
		part := make([]byte, length)
		if _, err := io.ReadFull(resp.Body, part); err != nil {
			return linkrecord.Check{}, err
		}
		ends = append(ends, part...)
	}
	return judgeEnds(ends, want)
}

func judgeEnds(ends []byte, want target) (linkrecord.Check, error) {
	check := linkrecord.Check{Verdict: linkrecord.Confirmed, By: linkrecord.ByEnds, Ends: want.ends}
	fits := safefile.HashBytes(ends) == want.ends
	if want.ends == "" {
		// A zip ends with the names of its members, which hold the pack's id.
		tail := ends[len(ends)/2:]
		check.By = linkrecord.BySize
		fits = bytes.Contains(tail, []byte("PK\x05\x06")) && bytes.Contains(bytes.ToLower(tail), []byte(strings.ToLower(want.Pack)))
	}
	if !fits {
		return linkrecord.Check{}, fmt.Errorf("%w: it starts or ends unlike the pack", errWrongFile)
	}
	return check, nil
}

// hashEnds returns the hash of the two ends of a pack's file, or "" if it can't be read.
func hashEnds(path string, size int64) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	length := min(endBytes, size)
	ends := make([]byte, 2*length)
	_, headErr := f.ReadAt(ends[:length], 0)
	_, tailErr := f.ReadAt(ends[length:], size-length)
	if cmp.Or(headErr, tailErr) != nil {
		return ""
	}
	return safefile.HashBytes(ends)
}

// checkPage can only tell that a page is gone. Hosts refuse programs a page that a browser gets.
func (p player) checkPage(ctx context.Context, link string) (linkrecord.Check, error) {
	resp, err := p.get(ctx, link, "")
	if err == nil {
		resp.Body.Close()
	}
	status, answered := errors.AsType[statusError](err)
	if err == nil || errors.Is(err, errNotForPrograms) || answered && status != http.StatusNotFound && status != http.StatusGone {
		return linkrecord.Check{Verdict: linkrecord.Unconfirmed}, nil //nolint:nilerr // a browser may still get it
	}
	return linkrecord.Check{}, err
}

// checkPublic sees that a forge serves a file, and not its page for signing in.
func (p player) checkPublic(ctx context.Context, link string) error {
	resp, err := p.get(ctx, link, "")
	if err != nil {
		return err
	}
	if strings.HasSuffix(resp.Request.URL.Path, "/user/login") {
		err = errors.New("it asks them to sign in")
	}
	return cmp.Or(err, resp.Body.Close())
}
