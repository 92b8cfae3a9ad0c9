// Package forgejo is the part of Forgejo's API that publish needs: one repository's releases and files.
// The SDKs hold a whole upload in memory, which is why it is written here.
package forgejo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// TokenVariable is the environment variable that holds the access token.
const TokenVariable = "REPRISE_TOKEN"

const (
	maxReplyBytes = 16 << 20
	maxRedirects  = 5
	tokenAdvice   = "make one with the permission to write to repositories, under Settings > Applications, and put it in " + TokenVariable
)

// An Address is that of a repository.
type Address struct {
	Site string // https://HOST, with the path below which the forge is served, if any
	Name string // OWNER/REPO
}

func (a Address) String() string { return a.Site + "/" + a.Name }

var repositoryPath = regexp.MustCompile(`^((?:/[\w.~-]+)*)/([\w.-]+/[\w.-]+?)(?:\.git)?/*$`)

// ParseAddress reads the address of a repository's front page, or of its clone.
func ParseAddress(text string) (Address, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != "https" || u.Hostname() == "" || !repositoryPath.MatchString(u.Path) {
		return Address{}, errors.New("give the repository as https://HOST/OWNER/REPO")
	}
	if u.User != nil {
		return Address{}, hint.New("the address has a user name or a password", "leave it out, and put the token in "+TokenVariable)
	}
	parts := repositoryPath.FindStringSubmatch(u.Path)
	return Address{"https://" + strings.ToLower(u.Host) + parts[1], parts[2]}, nil
}

// CheckAddress says why text is not the address of a repository, or returns nil.
func CheckAddress(text string) error {
	_, err := ParseAddress(text)
	return err
}

// A StatusError is the forge's refusal of a request.
type StatusError struct {
	Code    int
	Message string // the forge's own, or ""
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code))
	if e.Message != "" {
		text += fmt.Sprintf(" (%.300s)", e.Message)
	}
	return text
}

func hasStatus(err error, code int) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && status.Code == code
}

// A client sends the token to the forge, and to no other host.
type client struct {
	api   string
	token string
	http  *http.Client
}

func newClient(site, token string, transport http.RoundTripper) client {
	return client{site + "/api/v1", token, &http.Client{Transport: transport, CheckRedirect: func(req *http.Request, via []*http.Request) error {
		// A POST that is redirected comes back as a GET, and would seem to have worked.
		if first := via[0]; req.URL.Scheme != "https" || req.URL.Host != first.URL.Host || req.Method != first.Method || len(via) > maxRedirects {
			return hint.Wrap(fmt.Errorf("the server redirects to %s://%s, where the token is not sent", req.URL.Scheme, req.URL.Host), "give --to the repository's present address")
		}
		return nil
	}}}
}

// A body is what a request sends.
type body struct {
	io.Reader
	contentType string
	size        int64 // 0 if unknown
}

func jsonBody[T any](v T) body {
	data, _ := json.Marshal(v) // ours are plain structs
	return body{bytes.NewReader(data), "application/json", int64(len(data))}
}

// send returns the answer to a request that worked. Close it.
func (c client) send(ctx context.Context, method, path string, content body) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, method, c.api+path, content.Reader)
	if err != nil {
		return nil, err
	}
	req.ContentLength = content.size
	req.Header.Set("Authorization", "token "+c.token)
	if content.Reader != nil {
		req.Header.Set("Content-Type", content.contentType)
		req.Header.Set("Expect", "100-continue") // so that a refusal comes before the upload
	}
	resp, err := c.http.Do(req)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return nil, connectionError(ctx, wrapped.Err)
	} else if err != nil {
		return nil, err
	}
	if resp.StatusCode < http.StatusMultipleChoices {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	return nil, c.refusal(resp)
}

func connectionError(ctx context.Context, err error) error {
	if ctx.Err() != nil || hint.Has(err) {
		return err
	}
	return hint.Wrap(err, "check the address and the connection, and run the same command again")
}

func (c client) refusal(resp *http.Response) error {
	var reply struct{ Message string }
	_ = json.NewDecoder(io.LimitReader(resp.Body, 64<<10)).Decode(&reply) // a proxy answers in HTML
	// Some versions quote a token that they refuse.
	err := &StatusError{resp.StatusCode, strings.TrimSpace(strings.ReplaceAll(reply.Message, c.token, "the token"))}
	switch {
	case err.Code == http.StatusUnauthorized:
		return hint.Wrap(fmt.Errorf("the token is refused: %w", err), tokenAdvice)
	case err.Code == http.StatusForbidden:
		return hint.Wrap(err, "check the token: "+tokenAdvice)
	case err.Code == http.StatusRequestEntityTooLarge:
		return hint.Wrap(err, "ask the forge's administrator to raise its limit or quota, or that of the proxy before it")
	case err.Code == http.StatusTooManyRequests || err.Code >= http.StatusInternalServerError:
		return hint.Wrap(err, "run the same command again later")
	}
	return err
}

// call is send for a request that is answered in JSON.
func call[T any](ctx context.Context, c client, method, path string, content body) (reply T, err error) {
	answer, err := c.send(ctx, method, path, content)
	if err != nil {
		return reply, err
	}
	defer answer.Close()
	data, err := safefile.ReadAtMost(answer, "the server's answer", maxReplyBytes)
	if err != nil {
		return reply, connectionError(ctx, err)
	}
	if json.Unmarshal(data, &reply) != nil {
		return reply, hint.New("the server doesn't answer as Forgejo does", "give --to the address of the repository's front page")
	}
	return reply, nil
}

func get[T any](ctx context.Context, c client, path string) (T, error) {
	return call[T](ctx, c, http.MethodGet, path, body{})
}

// escapePath escapes each element of a slashed path.
func escapePath(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// IsDenied reports whether err refuses the token, and so would refuse any other change.
func IsDenied(err error) bool {
	return hasStatus(err, http.StatusUnauthorized) || hasStatus(err, http.StatusForbidden)
}
