package fetch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// waits holds the wait after each try that brought no new byte. After that many such tries in a row, an address is given up.
var waits = []time.Duration{2 * time.Second, 4 * time.Second, 8 * time.Second}

// An ExhaustedError means that no address gave the zip. It holds the last failure of each
// address, and is empty if there was no address.
type ExhaustedError []error

func (e ExhaustedError) Unwrap() []error { return e }

func (e ExhaustedError) Error() string {
	return strings.ReplaceAll(fmt.Sprint(errors.Join(e...)), "\n", "; ")
}

// Download returns the path of the checked zip, which it fetches unless it is there already.
func (s *Store) Download(ctx context.Context, r Request) (string, error) {
	t := transfer{s, r}
	return t.withLock(func() error { return t.download(ctx) })
}

func (t transfer) download(ctx context.Context) error {
	if has, err := t.hasZip(ctx); has || err != nil {
		return err
	}
	if t.partSize() >= t.Size {
		if err := t.finishPart(ctx); !errors.Is(err, errMismatch) {
			return err
		}
	}
	var failures ExhaustedError
	for i, link := range t.URLs {
		if err := safefile.NeedSpace(t.Dir, t.Size-t.partSize()); err != nil {
			return cause.Tag(cause.DiskFull, err)
		}
		isLastAddress := i == len(t.URLs)-1
		resumed, err := t.fromAddress(ctx, link, isLastAddress)
		if resumed && errors.Is(err, errMismatch) {
			// The fault may lie in the bytes from before, rather than with this server.
			_, err = t.fromAddress(ctx, link, isLastAddress)
		}
		if !errors.Is(err, errMismatch) && !errors.As(err, new(*failedTry)) {
			return err
		}
		kind := cause.NoConnection // Tag keeps a kind that err has already.
		if errors.Is(err, errMismatch) || errors.As(err, new(lengthError)) {
			kind = cause.OtherFileOnHost
		}
		failures = append(failures, cause.Tag(kind, fmt.Errorf("%s: %w", web.Host(link), err)))
	}
	return failures
}

// fromAddress tries link until the .part is whole, and then checks its hash.
// It reports whether the .part's bytes came from more than one reply.
func (t transfer) fromAddress(ctx context.Context, link string, isLastAddress bool) (resumed bool, err error) {
	var failed *failedTry
	// A server that can't resume brings the same bytes again, so only those past the furthest count as new.
	furthest := t.partSize()
	for failures := 0; failures < len(waits); {
		from := t.partSize()
		if failed != nil && failed.rangeRefused {
			from = 0
		}
		from, err = t.try(ctx, link, from)
		if ctx.Err() != nil {
			return false, ctx.Err()
		}
		if err == nil {
			err = t.finishPart(ctx)
			if errors.Is(err, errMismatch) {
				t.log.DownloadFailed(t.City, errMismatch)
				t.Note(fmt.Sprintf("%s: %v", web.Host(link), errMismatch))
			}
			return from > 0, err
		}
		if !errors.As(err, &failed) {
			return false, err
		}
		t.log.DownloadFailed(t.City, err)
		wait := waits[failures]
		failures++
		if t.partSize() > furthest {
			furthest = t.partSize()
			failures, wait = 0, waits[0]
		}
		next := "trying again"
		switch {
		case failures < len(waits):
			wait = max(wait, failed.retryAfter)
		case isLastAddress:
			return false, err // Nothing follows, so there is no reason to wait.
		default:
			next = "trying the next address"
		}
		t.Note(fmt.Sprintf("%s: %v; %s in %.0f s", web.Host(link), err, next, wait.Seconds()))
		if err := t.clock.Sleep(ctx, wait); err != nil {
			return false, err
		}
	}
	return false, err
}

func (t transfer) partSize() int64 {
	info, err := os.Stat(t.part())
	if err != nil {
		return 0
	}
	return info.Size()
}

func (t transfer) finishPart(ctx context.Context) error {
	if err := t.checkOrReject(ctx, t.part()); err != nil {
		return err
	}
	return t.commit(t.part())
}
