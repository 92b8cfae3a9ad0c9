package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Get returns a document of at most limit bytes. A web page or an LFS pointer is an error.
func (c *Client) Get(ctx context.Context, link string, limit int64) (data []byte, err error) {
	err = c.Retry(ctx, link, func() error {
		data, err = c.GetOnce(ctx, Request{URL: link}, limit)
		return err
	})
	return data, err
}

// GetFresh is Get for a document that changes. See Fresh.
func (c *Client) GetFresh(ctx context.Context, link string, limit int64) (data []byte, err error) {
	err = c.Retry(ctx, link, func() error {
		data, err = c.GetOnce(ctx, c.Fresh(link), limit)
		return err
	})
	return data, err
}

// Fresh returns a request for link that gets past caches. Forgejo lets a cache serve a file six
// hours late, and such caches often ignore Cache-Control, so the address also changes each minute.
func (c *Client) Fresh(link string) Request {
	if u, err := url.Parse(link); err == nil {
		query := u.Query()
		query.Set("minute", c.options.Clock.Now().UTC().Format("200601021504"))
		u.RawQuery = query.Encode()
		link = u.String()
	}
	return Request{URL: link, Header: http.Header{"Cache-Control": {"no-cache"}}}
}

// GetOnce is Get with a single try, for a caller that can't wait.
func (c *Client) GetOnce(ctx context.Context, r Request, limit int64) ([]byte, error) {
	return c.read(ctx, r, limit, nil)
}

// GetHashed is Get for a document whose SHA-256 is known. Other content is ErrWrongFile.
func (c *Client) GetHashed(ctx context.Context, link, sha256 string, limit int64) ([]byte, error) {
	return c.GetMatching(ctx, link, limit, func(data []byte) bool { return strings.EqualFold(safefile.HashBytes(data), sha256) })
}

// GetMatching is GetHashed for another kind of hash, which isRight checks.
func (c *Client) GetMatching(ctx context.Context, link string, limit int64, isRight func([]byte) bool) (data []byte, err error) {
	err = c.Retry(ctx, link, func() error {
		data, err = c.read(ctx, Request{URL: link}, limit, isRight)
		return err
	})
	return data, err
}

// read makes one try. Content that isRight accepts is returned even if it looks like a page.
func (c *Client) read(ctx context.Context, r Request, limit int64, isRight func([]byte) bool) ([]byte, error) {
	resp, err := c.Send(ctx, r)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, c.StatusError(resp)
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, max(limit, headSize)+1))
	if err != nil {
		return nil, err
	}
	fits := int64(len(data)) <= limit
	if fits && isRight != nil && isRight(data) {
		return data, nil
	}
	switch err := checkNotSubstitute(resp.Header, data); {
	case err != nil:
		return nil, err
	case !fits:
		return nil, fmt.Errorf("%w: it has more than %d bytes", ErrTooLarge, limit)
	case isRight != nil:
		return nil, errWrongHash
	}
	return data, nil
}
