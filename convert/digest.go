package convert

import (
	"context"
	"fmt"
	"io"

	"github.com/cespare/xxhash/v2"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// digest sets the size and the hashes of f from the file at path.
func (f *File) digest(ctx context.Context, path string) error {
	sha, quick := safefile.NewDigest(), xxhash.New()
	if err := safefile.CopyFile(ctx, io.MultiWriter(sha, quick), path); err != nil {
		return err
	}
	f.Bytes, f.SHA256 = sha.Size, sha.Sum()
	f.seal = seal(quick, f.SHA256)
	return nil
}

// A seal is the XXH64 of a file followed by its SHA-256. While it holds, the two still belong
// together, which it shows many times faster than a processor without SHA instructions could.
func seal(content *xxhash.Digest, sha256Hex string) string {
	_, _ = content.WriteString(sha256Hex)
	return fmt.Sprintf("%016x", content.Sum64())
}

func (f File) sealHolds(ctx context.Context) bool {
	content := xxhash.New()
	return f.seal != "" && safefile.CopyFile(ctx, content, f.Path) == nil && seal(content, f.SHA256) == f.seal
}
