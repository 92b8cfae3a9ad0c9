// Package web is the one HTTP client of reprise and citymaps. It follows the system's proxy,
// gives up on a silent server, retries what is temporary, and trusts bytes rather than status
// codes: a page is never taken for a file, and a file is held to its hash.
//
// Errors have a cause for [errors.Is] and a next step. They don't repeat the address, which callers name.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// stallLimit is how long a server may stay silent. A transfer that moves may take any time.
const stallLimit = 30 * time.Second

const maxRedirects = 10

// Options configure a client. The zero value is right for reprise.
type Options struct {
	UserAgent string
	Transport http.RoundTripper // nil uses the system's proxy and certificates
	Clock     Clock
	// OnRetry, if set, is called after each temporary failure, before the wait that follows it.
	OnRetry func(host string, err error, wait time.Duration)
}

// A Client remembers which hosts are down, so make one for each run. Goroutines may share it.
type Client struct {
	options Options

	mu      sync.Mutex
	outages map[string]outage // by host and port
}

// New returns a client.
func New(options Options) *Client {
	options.UserAgent = cmp.Or(options.UserAgent, "LifePlay-Reprise/1.0")
	if options.Clock == nil {
		options.Clock = SystemClock{}
	}
	if options.Transport == nil {
		// HTTP/2 would send the next try down the connection that has just stalled.
		var protocols http.Protocols
		protocols.SetHTTP1(true)
		options.Transport = &http.Transport{Proxy: proxy, Protocols: &protocols, IdleConnTimeout: stallLimit, ExpectContinueTimeout: time.Second}
	}
	return &Client{options: options, outages: map[string]outage{}}
}

// A Request is what Send sends.
type Request struct {
	Method string // GET if empty
	URL    string
	// Header may hold an Authorization, which is never sent to another host.
	Header http.Header
	Body   io.Reader
	Size   int64 // of Body
	// StallLimit replaces the usual 30 s, for a request that the server works on in silence.
	StallLimit time.Duration
}

// Send makes one try, and returns the answer whatever its status. Close its body.
// It is for callers with a protocol of their own: others use GetMatching, Download or Prove.
func (c *Client) Send(ctx context.Context, r Request) (*http.Response, error) {
	if err := CheckURL(r.URL); err != nil {
		return nil, err
	}
	watch := newStallWatch(ctx, c.options.Clock, cmp.Or(r.StallLimit, stallLimit))
	req, err := http.NewRequestWithContext(watch.ctx, r.Method, r.URL, nil)
	if err != nil {
		watch.stop()
		return nil, err
	}
	maps.Copy(req.Header, r.Header)
	req.Header.Set("User-Agent", c.options.UserAgent)
	if r.Body != nil {
		req.Body, req.ContentLength = io.NopCloser(watchedUpload{r.Body, watch}), r.Size
	}
	client := http.Client{Transport: c.options.Transport, CheckRedirect: checkRedirect}
	resp, err := client.Do(req)
	if err != nil {
		defer watch.stop()
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		return nil, watch.explain(err)
	}
	resp.Body = watchedBody{resp.Body, watch}
	return resp, nil
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	if err := whyNotFollow(req, via); err != nil {
		return Mark(ErrAddress, fmt.Errorf("redirect refused: %w", err))
	}
	return nil
}

func whyNotFollow(req *http.Request, via []*http.Request) error {
	if err := CheckURL(req.URL.String()); err != nil {
		return err
	}
	first, target := via[0], req.URL.Scheme+"://"+req.URL.Host
	otherHost := req.URL.Host != first.URL.Host
	switch {
	case len(via) >= maxRedirects:
		return errors.New("there are too many")
	case req.URL.Scheme != "https" && (otherHost || first.URL.Scheme == "https"):
		return fmt.Errorf("%s is not an https address", target)
	case otherHost && first.Header.Get("Authorization") != "":
		return fmt.Errorf("the token may not be sent to %s", target)
	case req.Method != first.Method:
		// A redirected POST is sent again as a GET, and would seem to have worked.
		return fmt.Errorf("the server has moved to %s", req.URL.Redacted())
	}
	return nil
}
