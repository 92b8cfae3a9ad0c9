package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	userAgent    = "LifePlay-CityMaps/1.0"
	maxRedirects = 10
	stallLimit   = 30 * time.Second
)

var errStalled = fmt.Errorf("nothing came for %.0f s", stallLimit.Seconds())

func newClient(transport http.RoundTripper) *http.Client {
	if transport == nil {
		// No timeouts here: the one limit is on silence. Each try gets a connection
		// of its own, or HTTP/2 would send the next one down the same dead line.
		transport = &http.Transport{Proxy: proxy, DisableKeepAlives: true}
	}
	return &http.Client{Transport: transport, CheckRedirect: func(req *http.Request, via []*http.Request) error {
		if len(via) >= maxRedirects {
			return errors.New("too many redirects")
		}
		if err := CheckURL(req.URL.String()); err != nil {
			return fmt.Errorf("redirect refused: %w", err)
		}
		return nil
	}}
}

// get requests link. The request fails after a silence of stallLimit, at any point.
func (s *Store) get(ctx context.Context, link string, header http.Header) (*http.Response, error) {
	if err := CheckURL(link); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	body := &watchedBody{ctx: ctx, cancel: cancel, timer: s.clock.afterFunc(stallLimit, func() { cancel(errStalled) })}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return nil, body.fail(err)
	}
	req.Header = header
	req.Header.Set("User-Agent", userAgent)
	resp, err := s.client.Do(req)
	if err != nil {
		return nil, body.fail(err)
	}
	body.body, resp.Body = resp.Body, body
	return resp, nil
}

// fromByte returns the header that asks for a file as it is, from that byte on.
func fromByte(offset int64) http.Header {
	header := http.Header{"Accept-Encoding": {"identity"}}
	if offset > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	return header
}

type watchedBody struct {
	body   io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  timer
}

// Read times only the wait for the server, so that a slow disk is not taken for its silence.
func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(stallLimit)
	n, err := b.body.Read(p)
	b.timer.Stop()
	if err != nil && b.ctx.Err() != nil {
		err = context.Cause(b.ctx)
	}
	return n, err
}

func (b *watchedBody) Close() error { return b.fail(b.body.Close()) }

// fail ends the request, and returns err without the URL that callers name anyway.
func (b *watchedBody) fail(err error) error {
	b.timer.Stop()
	defer b.cancel(nil)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		if b.ctx.Err() != nil {
			return context.Cause(b.ctx)
		}
		return wrapped.Err
	}
	return err
}

// ReadSmall returns a small document, such as the index, in one try.
func (s *Store) ReadSmall(ctx context.Context, link string, limit int64) ([]byte, error) {
	return s.readSmall(ctx, link, fromByte(0), limit)
}

// ReadFresh is ReadSmall for a document that changes. Forgejo lets a cache on the way serve one six
// hours late, and such caches often ignore Cache-Control, so the address also changes each minute.
func (s *Store) ReadFresh(ctx context.Context, link string, limit int64) ([]byte, error) {
	u, err := url.Parse(link)
	if err != nil {
		return nil, err
	}
	query := u.Query()
	query.Set("minute", s.clock.now().UTC().Format("200601021504"))
	u.RawQuery = query.Encode()
	return s.readSmall(ctx, u.String(), http.Header{"Cache-Control": {"no-cache"}}, limit)
}

func (s *Store) readSmall(ctx context.Context, link string, header http.Header, limit int64) ([]byte, error) {
	resp, err := s.get(ctx, link, header)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, statusError(resp.StatusCode)
	}
	return safefile.ReadAtMost(resp.Body, "the reply", limit)
}

func statusError(code int) error {
	kind := cause.HostBusy
	if slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusGone}, code) {
		kind = cause.NotOnHost
	}
	return cause.Tag(kind, fmt.Errorf("the server answered %d %s", code, http.StatusText(code)))
}
