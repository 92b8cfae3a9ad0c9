package publish

import (
	"context"
	"net"
	"net/http"
	"time"
)

// A transfer may take any time, but not be silent for longer than these. A forge is silent while it commits or stores a file.
const (
	hostSilence  = 30 * time.Second
	forgeSilence = 5 * time.Minute
)

const userAgent = "LifePlay-Reprise/1.0"

type transport struct{ http.RoundTripper }

func newTransport(silence time.Duration) http.RoundTripper {
	dialer := net.Dialer{Timeout: hostSilence}
	return transport{&http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSHandshakeTimeout: hostSilence, ExpectContinueTimeout: time.Second, IdleConnTimeout: silence / 2,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return watchedConn{conn, silence}, nil
		},
	}}
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", userAgent)
	return t.RoundTripper.RoundTrip(req)
}

// A watchedConn fails once nothing has gone either way for a time.
type watchedConn struct {
	net.Conn
	silence time.Duration
}

func (c watchedConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.silence)) // if this fails, so does the read
	return c.Conn.Read(p)
}

func (c watchedConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.silence))
	return c.Conn.Write(p)
}
