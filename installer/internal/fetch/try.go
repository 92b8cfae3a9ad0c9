package fetch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// A failedTry is the server's or the network's fault. Any other error is the disk's, which no retry would fix.
type failedTry struct {
	error
	retryAfter   time.Duration
	rangeRefused bool // ask for the whole file next
}

func (f *failedTry) Unwrap() error { return f.error }

// try makes one request, for the bytes from offset on, and succeeds if the .part then has
// its full size. It returns the offset that the reply really started at.
func (t transfer) try(ctx context.Context, link string, offset int64) (start int64, err error) {
	status := 0
	start = offset
	defer func() { t.log.Download(t.City, link, status, t.partSize(), t.Size, start) }()
	t.Progress(stageDownloading, t.partSize())
	resp, err := t.requestFrom(ctx, link, offset)
	if err != nil {
		return start, &failedTry{error: err}
	}
	defer resp.Body.Close()
	body := bufio.NewReader(resp.Body)
	status = resp.StatusCode
	start, err = t.checkReply(resp, offset)
	if status == http.StatusOK || err == nil {
		// If the reply is a web page, saying so helps the player more than saying that its length is wrong.
		if notPack := checkContent(resp, body, start); notPack != nil {
			err = notPack
		}
	}
	// If the server starts again from the first byte, the bytes from before are set aside.
	if err == nil && start == 0 && t.partSize() > 0 {
		_, err = t.reject(t.part())
	}
	if err != nil {
		return start, err
	}
	return start, t.receive(ctx, body, start)
}

// requestFrom asks for the file as it is stored, from that byte on.
func (t transfer) requestFrom(ctx context.Context, link string, offset int64) (*http.Response, error) {
	if err := checkURL(link); err != nil {
		return nil, err
	}
	header := http.Header{"Accept-Encoding": {"identity"}}
	if offset > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	return t.client.Send(ctx, web.Request{URL: link, Header: header})
}

var (
	contentRange  = regexp.MustCompile(`^bytes[ =](\d+)-\d+/(\d+|\*)$`)
	refusedLength = regexp.MustCompile(`^bytes[ =]\*/(\d+)$`)
)

// checkReply returns the byte of the pack that the reply starts at, going by its headers.
func (t transfer) checkReply(resp *http.Response, offset int64) (start int64, err error) {
	header, is200 := resp.Header.Get("Content-Range"), resp.StatusCode == http.StatusOK
	span := contentRange.FindStringSubmatch(header) // the first byte, and the file's length
	// Some servers resume with a 200 instead of a 206. Some of those send no Content-Range, so only the length shows it.
	saysPartial := span != nil && span[1] != "0"
	hasLengthOfRest := offset > 0 && resp.ContentLength == t.Size-offset
	switch {
	case is200 && (resp.ContentLength == t.Size || !saysPartial && !hasLengthOfRest):
		return 0, t.checkLength(resp.ContentLength)
	case !is200 && resp.StatusCode != http.StatusPartialContent:
		status := t.client.StatusError(resp)
		failed := &failedTry{tagCause(status), status.RetryAfter, resp.StatusCode == http.StatusRequestedRangeNotSatisfiable}
		if m := refusedLength.FindStringSubmatch(header); m != nil && failed.rangeRefused {
			failed.error = cmp.Or(t.checkLength(number(m[1])), failed.error)
		}
		return offset, failed
	case span == nil || number(span[1]) != offset:
		return offset, &failedTry{error: fmt.Errorf("the server did not resume at byte %d", offset), rangeRefused: true}
	case span[2] == "*":
		return offset, nil
	}
	return offset, t.checkLength(number(span[2]))
}

// number reads digits. One that overflows gives the largest int64, which matches no pack's size.
func number(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

// A lengthError means that a server's file has another length than the pack.
type lengthError struct{ error }

func (t transfer) checkLength(length int64) error {
	if length >= 0 && length != t.Size {
		return &failedTry{error: lengthError{fmt.Errorf("the server's file has %d bytes, and the pack has %d", length, t.Size)}}
	}
	return nil
}

// checkContent spots a reply that is plainly not the pack, such as a proxy's login page.
func checkContent(resp *http.Response, body *bufio.Reader, start int64) error {
	if encoding := resp.Header.Get("Content-Encoding"); encoding != "" && !strings.EqualFold(encoding, "identity") {
		return &failedTry{error: fmt.Errorf("the server sent the file encoded as %q", encoding)}
	}
	if start > 0 {
		return nil
	}
	head, err := body.Peek(64)
	if len(head) == 0 {
		return &failedTry{error: fmt.Errorf("the server sent nothing: %w", err)}
	}
	// A text that states no length would otherwise replace the bytes that the .part has.
	isText := resp.ContentLength < 0 && strings.HasPrefix(http.DetectContentType(head), "text/")
	if isText || web.IsPage(resp.Header, head) {
		return &failedTry{error: tagCause(web.Mark(web.ErrPage, errors.New("the server sent a web page instead of the pack")))}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return &failedTry{error: err}
	}
	return nil
}

// receive appends body to the .part, which has start bytes.
func (t transfer) receive(ctx context.Context, body *bufio.Reader, start int64) error {
	f, err := safefile.Open(t.part(), os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	rest := web.CountReads(io.LimitReader(body, t.Size-start), func(done int64) { t.Progress(stageDownloading, start+done) })
	received, err := safefile.Copy(ctx, f, rest)
	size := start + received
	if closing := errors.Join(f.Sync(), f.Close()); closing != nil {
		return closing
	}
	switch {
	case errors.As(err, new(*fs.PathError)):
		return err
	case size < t.Size && (err == nil || errors.Is(err, io.ErrUnexpectedEOF)):
		return &failedTry{error: fmt.Errorf("the connection ended after %d of %d bytes", size, t.Size)}
	case size < t.Size:
		return &failedTry{error: err}
	}
	if more, _ := body.Peek(1); len(more) > 0 {
		if _, err := t.reject(t.part()); err != nil {
			return err
		}
		return &failedTry{error: lengthError{fmt.Errorf("the server's file is longer than the pack's %d bytes", t.Size)}}
	}
	return nil
}
