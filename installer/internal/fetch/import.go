package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Import copies a file of the player's into the store, if it is the zip, and returns the copy's path.
func (s *Store) Import(ctx context.Context, r Request, file io.Reader) (string, error) {
	t := transfer{s, r}
	return t.withLock(func() error { return t.copyIn(ctx, file) })
}

// copyIn hashes the very bytes that it copies, so that the file can't change between the two.
func (t transfer) copyIn(ctx context.Context, file io.Reader) error {
	if err := safefile.NeedSpace(t.Dir, t.Size); err != nil {
		return cause.Tag(cause.DiskFull, err)
	}
	draft, err := safefile.Open(safefile.DraftName(t.packDir()), os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	size, matches, err := t.copyAndCompare(ctx, draft, io.LimitReader(file, t.Size+1), stageCopying)
	if err != nil {
		return err
	}
	if !matches || size != t.Size {
		return t.wrongFile(size)
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if has, err := t.hasZip(ctx); has || err != nil {
		return err
	}
	return t.commit(draft.Name())
}

// wrongFile says how a file of that size differs from the zip.
func (t transfer) wrongFile(size int64) error {
	how, next := fmt.Sprintf("the file is not %s, which has %d bytes: it is ", t.Zip, t.Size), "choose that one, completely downloaded"
	switch {
	case size < t.Size:
		how += "shorter"
	case size > t.Size:
		how += "longer"
	default:
		how, next = "the file has the size of "+t.Zip+" but other content", "download it again"
	}
	return cause.Tag(cause.WrongFile, hint.Wrap(fmt.Errorf("%w: %s", errMismatch, how), next))
}
