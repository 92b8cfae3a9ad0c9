package pack

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const zipBlockSize = 256 << 10

// A zipSource is the file below an Archive. While it is hashing, it reads the file forward in
// blocks, and each block serves both the hash and the zip's members. At other times it only
// passes reads on, and is safe for concurrent use.
type zipSource struct {
	file io.ReaderAt
	size int64

	ctx          context.Context
	digest       *safefile.Digest // nil unless it is hashing
	hasher       sync.WaitGroup   // waits for the goroutine that hashes block while members are inflated from it
	block, spare []byte
	end          int64 // the offset that follows block
}

func (s *zipSource) startHashing(ctx context.Context) {
	size := min(s.size, zipBlockSize)
	s.ctx, s.digest, s.end = ctx, safefile.NewDigest(), 0
	s.block, s.spare = make([]byte, 0, size), make([]byte, 0, size)
}

func (s *zipSource) stopHashing() {
	s.hasher.Wait()
	s.digest, s.block, s.spare = nil, nil, nil
}

// sum reads the rest of the file, and returns its SHA-256.
func (s *zipSource) sum() (string, error) {
	for s.end < s.size {
		if err := s.nextBlock(); err != nil {
			return "", err
		}
	}
	s.hasher.Wait()
	return s.digest.Sum(), nil
}

func (s *zipSource) ReadAt(p []byte, offset int64) (int, error) {
	if s.digest == nil || offset < s.end-int64(len(s.block)) {
		return s.file.ReadAt(p, offset)
	}
	done := 0
	for done < len(p) {
		position := offset + int64(done)
		switch {
		case position >= s.size:
			return done, io.EOF
		case position < s.end:
			done += copy(p[done:], s.block[len(s.block)-int(s.end-position):])
		default:
			if err := s.nextBlock(); err != nil {
				return done, err
			}
		}
	}
	return done, nil
}

func (s *zipSource) nextBlock() error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	next := s.spare[:min(s.size-s.end, zipBlockSize)]
	if n, err := s.file.ReadAt(next, s.end); n < len(next) {
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		}
		return err
	}
	s.hasher.Wait()
	s.block, s.spare = next, s.block
	s.end += int64(len(next))
	s.hasher.Go(func() { _, _ = s.digest.Write(next) }) // A hash never fails.
	return nil
}
