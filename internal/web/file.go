package web

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// endSize is how much of each end of a file ProveByEnds compares.
const endSize = 64 << 10

var errWrongHash = fmt.Errorf("%w: its hash is not the expected one", ErrWrongFile)

// A File is what a link must serve.
type File struct {
	Size   int64
	SHA256 string
	// Progress, if set, is told how many bytes have come. The count starts again at each try.
	Progress func(done int64)
}

// Download writes the file at link to path, replacing what is there. Nothing is written unless
// the size and the hash are right. The folder of path must exist.
func (c *Client) Download(ctx context.Context, link string, want File, path string) error {
	return c.Retry(ctx, link, func() error {
		draft, err := safefile.NewDraft(path)
		if err != nil {
			return err
		}
		defer draft.Discard()
		if err := c.copyFile(ctx, draft, link, want); err != nil {
			return err
		}
		return draft.Replace()
	})
}

// Prove reads all of link, and returns nil if it serves the file.
func (c *Client) Prove(ctx context.Context, link string, want File) error {
	return c.Retry(ctx, link, func() error { return c.copyFile(ctx, io.Discard, link, want) })
}

// ProveByEnds is a quick Prove for a file that has a copy at path, whose hash the caller has
// checked. It compares the size and 64 KiB at each end. If the copy can't be read, the server can't
// send a part, or the parts differ, it reads the whole file and lets the hash decide.
func (c *Client) ProveByEnds(ctx context.Context, link string, want File, path string) error {
	local, err := os.Open(path)
	if err != nil {
		return c.Prove(ctx, link, want)
	}
	defer local.Close()
	length := min(endSize, want.Size)
	return c.Retry(ctx, link, func() error {
		for _, offset := range []int64{0, want.Size - length} {
			same, err := c.hasPart(ctx, link, want.Size, io.NewSectionReader(local, offset, length))
			if err != nil {
				return err
			}
			if !same {
				return c.copyFile(ctx, io.Discard, link, want)
			}
		}
		return nil
	})
}

// hasPart reports whether link serves a file of that size with the same bytes in the part's place.
func (c *Client) hasPart(ctx context.Context, link string, size int64, part *io.SectionReader) (bool, error) {
	_, offset, length := part.Outer()
	span := fmt.Sprintf("%d-%d", offset, offset+length-1)
	resp, err := c.Send(ctx, Request{URL: link, Header: http.Header{"Accept-Encoding": {"identity"}, "Range": {"bytes=" + span}}})
	if err != nil {
		return false, err
	}
	defer resp.Body.Close()
	if status := c.StatusError(resp); IsTemporary(status) {
		return false, status
	}
	if resp.StatusCode != http.StatusPartialContent || resp.Header.Get("Content-Range") != fmt.Sprintf("bytes %s/%d", span, size) {
		return false, nil
	}
	theirs, err := io.ReadAll(io.LimitReader(resp.Body, length+1))
	if err != nil {
		return false, err
	}
	ours, err := io.ReadAll(part)
	return err == nil && int64(len(ours)) == length && bytes.Equal(ours, theirs), nil
}

// copyFile makes one try, and succeeds if it has written the wanted file to w.
func (c *Client) copyFile(ctx context.Context, w io.Writer, link string, want File) error {
	resp, err := c.Send(ctx, Request{URL: link, Header: http.Header{"Accept-Encoding": {"identity"}}})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return c.StatusError(resp)
	}
	body := bufio.NewReader(resp.Body)
	head, err := body.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	substitute := checkNotSubstitute(resp.Header, head)
	digest := safefile.NewDigest()
	size := resp.ContentLength
	// An answer that states another size is wrong already, so its body is not read.
	if size < 0 || size == want.Size {
		size, err = io.Copy(io.MultiWriter(w, digest), CountReads(io.LimitReader(body, want.Size+1), want.Progress))
		if err != nil {
			return err
		}
	}
	endsAtClose := resp.ContentLength < 0 && len(resp.TransferEncoding) == 0
	switch {
	case size == want.Size && strings.EqualFold(digest.Sum(), want.SHA256):
		return nil
	case substitute != nil:
		return substitute
	case size < want.Size && endsAtClose:
		// An answer that states no length looks complete when its connection is cut.
		return Temporary(fmt.Errorf("the connection ended after %d of %d bytes", size, want.Size))
	case size > want.Size && resp.ContentLength < 0:
		return fmt.Errorf("%w: it has more than %d bytes", ErrWrongFile, want.Size)
	case size != want.Size:
		return fmt.Errorf("%w: it has %d bytes instead of %d", ErrWrongFile, size, want.Size)
	}
	return errWrongHash
}

// CountReads returns a reader of r that tells progress, unless it is nil, how many bytes were read so far.
func CountReads(r io.Reader, progress func(done int64)) io.Reader {
	if progress == nil {
		return r
	}
	return &countingReader{reader: r, progress: progress}
}

type countingReader struct {
	reader   io.Reader
	progress func(done int64)
	done     int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	c.done += int64(n)
	c.progress(c.done)
	return n, err
}
