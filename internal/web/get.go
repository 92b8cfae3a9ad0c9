package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// GetFresh returns a document that changes, of at most limit bytes. It makes a single try, since a
// player is waiting. A web page or an LFS pointer is an error.
//
// Forgejo lets a cache serve a file six hours late, and such caches often ignore Cache-Control,
// so the address that is requested also changes each minute.
func (c *Client) GetFresh(ctx context.Context, link string, limit int64) ([]byte, error) {
	if u, err := url.Parse(link); err == nil {
		query := u.Query()
		query.Set("minute", c.options.Clock.Now().UTC().Format("200601021504"))
		u.RawQuery = query.Encode()
		link = u.String()
	}
	return c.read(ctx, Request{URL: link, Header: http.Header{"Cache-Control": {"no-cache"}}}, limit, nil)
}

// GetMatching returns a document of at most limit bytes, whose hash isRight checks. Other content is ErrWrongFile.
func (c *Client) GetMatching(ctx context.Context, link string, limit int64, isRight func([]byte) bool) (data []byte, err error) {
	err = c.Retry(ctx, link, func() error {
		data, err = c.read(ctx, Request{URL: link}, limit, isRight)
		return err
	})
	return data, err
}

// read makes one try. isRight may be nil. Content that it accepts is returned even if it looks like a page.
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
