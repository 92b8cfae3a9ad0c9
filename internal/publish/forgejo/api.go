// Package forgejo is the part of Forgejo's API that publishing needs: one repository's files and
// releases. What it writes is read back without the token, and what it reads is held to its hash.
// It doesn't use an SDK, because those hold a whole upload in memory.
package forgejo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// TokenVariable is the environment variable that holds the access token.
const TokenVariable = "REPRISE_TOKEN"

const (
	// maxReplyBytes is this large because the answer to a commit repeats every file.
	maxReplyBytes = 512 << 20
	// writeStallLimit is long because a forge is silent while it commits or stores a file.
	writeStallLimit = 5 * time.Minute
)

// A body is what a request sends.
type body struct {
	reader      io.Reader
	size        int64
	contentType string
}

func jsonBody[T any](value T) body {
	data, _ := json.Marshal(value) // This can't fail for a struct of strings and bytes.
	return body{bytes.NewReader(data), int64(len(data)), "application/json"}
}

// send makes one request to a path below the repository's API, and returns the JSON that answers it.
func (r *Repository) send(ctx context.Context, method, path string, content body) ([]byte, error) {
	request := web.Request{
		Method: method, URL: r.Site + "/api/v1/repos/" + r.Name + path, Body: content.reader, Size: content.size,
		Header: http.Header{"Accept": {"application/json"}, "Cache-Control": {"no-cache"}},
	}
	if r.token != "" {
		request.Header.Set("Authorization", "token "+r.token)
	}
	if content.reader != nil {
		request.StallLimit = writeStallLimit
		request.Header.Set("Content-Type", content.contentType)
		request.Header.Set("Expect", "100-continue") // A refusal then comes before the upload.
	}
	resp, err := r.client.Send(ctx, request)
	if errors.Is(err, web.ErrAddress) {
		return nil, hint.Wrap(err, "give the repository's present address")
	} else if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	isPage := len(data) > 0 && web.IsPage(resp.Header, data)
	switch {
	case resp.StatusCode >= http.StatusMultipleChoices:
		status := r.client.StatusError(resp)
		status.Message = r.messageIn(data)
		return nil, refusal(status, isPage)
	case err != nil:
		return nil, err
	case isPage:
		return nil, errPage
	}
	return data, nil
}

// messageIn returns the forge's explanation of an error, or "". Some versions quote a token that they refuse.
func (r *Repository) messageIn(data []byte) string {
	var reply struct{ Message string }
	_ = json.Unmarshal(data, &reply) // A proxy's answer is not JSON, and has no message.
	if r.token != "" {
		reply.Message = strings.ReplaceAll(reply.Message, r.token, "the token")
	}
	return strings.Join(strings.Fields(reply.Message), " ")
}

// A reply is an answer of the API. isComplete tells it from other JSON, such as a gateway's.
type reply interface{ isComplete() bool }

// call is send for a request whose answer is needed. It makes one try.
func call[T reply](ctx context.Context, r *Repository, method, path string, content body) (T, error) {
	var answer T
	data, err := r.send(ctx, method, path, content)
	if err != nil {
		return answer, err
	}
	if json.Unmarshal(data, &answer) != nil || !answer.isComplete() {
		return answer, failure(ErrNotForgejo, nil)
	}
	return answer, nil
}

func get[T reply](ctx context.Context, r *Repository, format string, args ...any) (T, error) {
	return call[T](ctx, r, http.MethodGet, fmt.Sprintf(format, args...), body{})
}

// retry repeats try while it fails for a temporary reason.
func (r *Repository) retry(ctx context.Context, try func() error) error {
	return r.client.Retry(ctx, r.Site, try)
}
