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

// StallLimit is how long a server may stay silent. A transfer that moves may take any time.
const StallLimit = 30 * time.Second

const maxRedirects = 10

// Options configure a client. The zero value is right for reprise.
type Options struct {
	UserAgent string
	Transport http.RoundTripper // nil uses the system's proxy and certificates
	Clock     Clock
	// OnRetry hears of each temporary failure, before the wait that follows it.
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
		options.Transport = &http.Transport{Proxy: proxy, Protocols: &protocols, IdleConnTimeout: StallLimit, ExpectContinueTimeout: time.Second}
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
	// StallLimit replaces the usual limit, for a request that the server works on in silence.
	StallLimit time.Duration
}

// Send makes one try, and returns the answer whatever its status. Close its body.
// It is for callers with a protocol of their own: others use Get, Download or Prove.
func (c *Client) Send(ctx context.Context, r Request) (*http.Response, error) {
	if err := CheckURL(r.URL); err != nil {
		return nil, err
	}
	watch := newStallWatch(ctx, c.options.Clock, cmp.Or(r.StallLimit, StallLimit))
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
	first, target := via[0], req.URL.Scheme+"://"+req.URL.Host
	err := CheckURL(req.URL.String())
	switch {
	case err != nil:
	case len(via) >= maxRedirects:
		err = errors.New("there are too many")
	case req.URL.Scheme != "https" && req.URL.Host != first.URL.Host, req.URL.Scheme == "http" && first.URL.Scheme == "https":
		err = fmt.Errorf("%s is not an https address", target)
	case first.Header.Get("Authorization") != "" && req.URL.Host != first.URL.Host:
		err = fmt.Errorf("the token may not be sent to %s", target)
	case req.Method != first.Method:
		// A redirected POST is sent again as a GET, and would seem to have worked.
		err = fmt.Errorf("the server has moved to %s", req.URL.Redacted())
	default:
		return nil
	}
	return Mark(ErrAddress, fmt.Errorf("redirect refused: %w", err))
}
