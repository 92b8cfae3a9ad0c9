package fetch

import (
	"bufio"
	"bytes"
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

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const maxRetryAfter = time.Minute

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
	t.Progress(Downloading, t.partSize())
	resp, err := t.get(ctx, link, fromByte(offset))
	if err != nil {
		return start, &failedTry{error: err}
	}
	defer resp.Body.Close()
	body := bufio.NewReader(resp.Body)
	status = resp.StatusCode
	start, err = t.checkReply(resp, offset)
	if status == http.StatusOK || err == nil {
		// A page explains a wrong length better than the length does.
		if notPack := checkContent(resp, body, start); notPack != nil {
			err = notPack
		}
	}
	if err == nil && start == 0 && t.partSize() > 0 {
		_, err = t.reject(t.part())
	}
	if err != nil {
		return start, err
	}
	return start, t.receive(ctx, body, start)
}

var (
	contentRange  = regexp.MustCompile(`^bytes[ =](\d+)-\d+/(\d+|\*)$`)
	refusedLength = regexp.MustCompile(`^bytes[ =]\*/(\d+)$`)
)

// checkReply returns the byte of the pack that the reply starts at, going by its headers.
func (t transfer) checkReply(resp *http.Response, offset int64) (start int64, err error) {
	header, ok := resp.Header.Get("Content-Range"), resp.StatusCode == http.StatusOK
	span := contentRange.FindStringSubmatch(header)
	// Some servers resume with a 200, and some of those without saying so.
	partial := ok && resp.ContentLength != t.Size && (span != nil && span[1] != "0" || offset > 0 && resp.ContentLength == t.Size-offset)
	switch {
	case ok && !partial:
		return 0, t.checkLength(resp.ContentLength)
	case !ok && resp.StatusCode != http.StatusPartialContent:
		failed := &failedTry{statusError(resp.StatusCode), t.retryAfter(resp), resp.StatusCode == http.StatusRequestedRangeNotSatisfiable}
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

// number reads digits. Too large a number gives the largest, which is wrong too.
func number(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

// A LengthError tells that a server's file has another length than the pack.
type LengthError struct{ error }

func (t transfer) checkLength(length int64) error {
	if length >= 0 && length != t.Size {
		return &failedTry{error: LengthError{fmt.Errorf("the server's file has %d bytes, and the pack has %d", length, t.Size)}}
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
	// Some download scripts call a zip HTML, so the bytes have the last word.
	sniffed := http.DetectContentType(head)
	isPage := strings.Contains(strings.ToLower(resp.Header.Get("Content-Type")+sniffed), "html") ||
		resp.ContentLength < 0 && strings.HasPrefix(sniffed, "text/")
	if isPage && !bytes.HasPrefix(head, []byte("PK")) {
		return &failedTry{error: cause.Tag(cause.PageOnHost, errors.New("the server sent a web page instead of the pack"))}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return &failedTry{error: err}
	}
	return nil
}

func (t transfer) retryAfter(resp *http.Response) time.Duration {
	header := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil {
		return time.Duration(min(seconds, uint64(maxRetryAfter.Seconds()))) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return min(at.Sub(t.clock.now()), maxRetryAfter)
	}
	return 0
}

// receive appends body to the .part, which has start bytes.
func (t transfer) receive(ctx context.Context, body *bufio.Reader, start int64) error {
	f, err := safefile.Open(t.part(), os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	counter := &progressWriter{Request: t.Request, stage: Downloading, done: start}
	_, err = safefile.Copy(ctx, io.MultiWriter(f, counter), io.LimitReader(body, t.Size-start))
	if closing := errors.Join(f.Sync(), f.Close()); closing != nil {
		return closing
	}
	switch {
	case errors.As(err, new(*fs.PathError)):
		return err
	case counter.done < t.Size && (err == nil || errors.Is(err, io.ErrUnexpectedEOF)):
		return &failedTry{error: fmt.Errorf("the connection ended after %d of %d bytes", counter.done, t.Size)}
	case counter.done < t.Size:
		return &failedTry{error: err}
	}
	if more, _ := body.Peek(1); len(more) > 0 {
		if _, err := t.reject(t.part()); err != nil {
			return err
		}
		return &failedTry{error: LengthError{fmt.Errorf("the server's file is longer than the pack's %d bytes", t.Size)}}
	}
	return nil
}
