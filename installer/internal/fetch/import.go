package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const watchEvery = 2 * time.Second

// Import copies a file of the player's into the store, if it is the zip, and returns the copy's path.
func (s *Store) Import(ctx context.Context, r Request, file io.Reader) (string, error) {
	t := transfer{s, r}
	return t.run(func() error { return t.copyIn(ctx, file) })
}

// copyIn hashes the very bytes that it copies, so that the file can't change between the two.
func (t transfer) copyIn(ctx context.Context, file io.Reader) error {
	if err := safefile.NeedSpace(t.dir, t.Size); err != nil {
		return err
	}
	draft, err := open(safefile.DraftName(t.packDir()), os.O_WRONLY|os.O_CREATE|os.O_EXCL)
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
		return hint.Wrap(fmt.Errorf("%w: the file has the size of %s but other content", ErrMismatch, t.Zip), "download it again")
	case size != t.Size:
		return hint.Wrap(fmt.Errorf("%w: the file is not %s, which has %d bytes", ErrMismatch, t.Zip, t.Size),
			"choose that one, completely downloaded")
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

// A candidate is a file of the player's that has the zip's size.
type candidate struct {
	name     string
	modified int64 // a browser may give a file its full size before its content
}

// Watch waits for the zip to appear in dir under any name, and imports it.
func (s *Store) Watch(ctx context.Context, r Request, dir string) (string, error) {
	refused := map[candidate]bool{}
	for {
		if path, err := s.look(ctx, r, dir, refused); !errors.As(err, new(ExhaustedError)) {
			return path, err
		}
		if err := s.clock.sleep(ctx, watchEvery); err != nil {
			return "", err
		}
	}
}

// Look is Watch without the waiting. If the zip isn't in dir, the error is an empty ExhaustedError.
func (s *Store) Look(ctx context.Context, r Request, dir string) (string, error) {
	return s.look(ctx, r, dir, map[candidate]bool{})
}

func (s *Store) look(ctx context.Context, r Request, dir string, refused map[candidate]bool) (string, error) {
	entries, _ := os.ReadDir(dir) // the browser may yet create it
	for _, e := range entries {
		if !strings.EqualFold(filepath.Ext(e.Name()), ".zip") {
			continue
		}
		// Windows' listing can lag behind a file's real size.
		info, err := os.Stat(filepath.Join(dir, e.Name()))
		if err != nil || info.Size() != r.Size || !info.Mode().IsRegular() {
			continue
		}
		c := candidate{e.Name(), info.ModTime().UnixNano()}
		if refused[c] {
			continue
		}
		f, err := os.Open(filepath.Join(dir, c.name))
		if err != nil {
			continue // the browser or an antivirus still holds it
		}
		path, err := s.Import(ctx, r, f)
		_ = f.Close()
		if !errors.Is(err, ErrMismatch) {
			return path, err
		}
		refused[c] = true
		r.Note(fmt.Sprintf("%s: %v", c.name, err))
	}
	return "", ExhaustedError{}
}
