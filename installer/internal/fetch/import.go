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
	return t.run(func() error { return t.copyIn(ctx, file) })
}

// checkSize refuses a file that can't be the zip, going by its size.
func (r Request) checkSize(size int64) error {
	if size == r.Size {
		return nil
	}
	than := "shorter"
	if size > r.Size {
		than = "longer"
	}
	return wrongFile(fmt.Sprintf("the file is not %s, which has %d bytes: it is %s", r.Zip, r.Size, than), "choose that one, completely downloaded")
}

func wrongFile(how, next string) error {
	return cause.Tag(cause.WrongFile, hint.Wrap(fmt.Errorf("%w: %s", ErrMismatch, how), next))
}

// copyIn hashes the very bytes that it copies, so that the file can't change between the two.
func (t transfer) copyIn(ctx context.Context, file io.Reader) error {
	if err := safefile.NeedSpace(t.dir, t.Size); err != nil {
		return cause.Tag(cause.DiskFull, err)
	}
	draft, err := safefile.Open(safefile.DraftName(t.packDir()), os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	sum, size, err := t.copyAndHash(ctx, draft, io.LimitReader(file, t.Size+1), Copying)
	switch {
	case err != nil:
		return err
	case !t.matches(sum) && size == t.Size:
		return wrongFile("the file has the size of "+t.Zip+" but other content", "download it again")
	case size != t.Size:
		return t.checkSize(size)
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if has, err := t.hasFinal(ctx); has || err != nil {
		return err
	}
	return t.commit(draft.Name())
}

func (t transfer) copyAndHash(ctx context.Context, w io.Writer, r io.Reader, stage string) (sum string, size int64, err error) {
	hash := safefile.NewDigest()
	size, err = safefile.Copy(ctx, io.MultiWriter(w, hash, &progressWriter{Request: t.Request, stage: stage}), r)
	return hash.Sum(), size, err
}

type progressWriter struct {
	Request
	stage string
	done  int64
}

func (w *progressWriter) Write(p []byte) (int, error) {
	w.done += int64(len(p))
	w.Progress(w.stage, w.done)
	return len(p), nil
}
