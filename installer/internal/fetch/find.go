package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// FindByHash returns the path of the zip that has r's SHA-256; r needs no name or size. It looks in the store,
// in browserDir, and in _rejet, where a zip goes when another build takes its name. It moves nothing.
func (s *Store) FindByHash(ctx context.Context, r Request, browserDir string) (string, error) {
	var named, others []string
	for _, dir := range []string{s.dir, s.RejectDir(), browserDir} {
		for _, f := range List(dir).files {
			_, notAPackName := pack.ParseName(f.Name())
			switch path := filepath.Join(dir, f.Name()); {
			case !f.Mode().IsRegular():
			case strings.Contains(f.lowerName, strings.ToLower(r.ID)):
				named = append(named, path)
			case dir == s.dir && notAPackName != nil:
				others = append(others, path) // a list of cities may give a zip any name
			}
		}
	}
	for _, path := range slices.Concat(named, others) {
		if err := s.CheckHash(ctx, r, path); err == nil || ctx.Err() != nil {
			return path, ctx.Err()
		}
	}
	return "", cause.Tag(cause.ZipGone, fmt.Errorf("the zip that %s was installed from is no longer in %s", r.City, s.dir))
}

// CheckHash refuses a file whose SHA-256 is not r's.
func (s *Store) CheckHash(ctx context.Context, r Request, path string) error {
	if !safefile.IsFile(path) {
		return fmt.Errorf("%s is not a file", path)
	}
	f, err := safefile.Open(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	t := transfer{s, r}
	sum, _, err := t.copyAndHash(ctx, io.Discard, f, Checking)
	if err = errors.Join(err, f.Close()); err == nil && !t.matches(sum) {
		return cause.Tag(cause.WrongFile, fmt.Errorf("%w: %s is not the zip that %s was installed from", ErrMismatch, path, r.City))
	}
	return err
}
