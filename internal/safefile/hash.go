package safefile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
)

// A Digest is a writer that keeps the SHA-256 and the size of what it is given.
type Digest struct {
	Size int64
	hash hash.Hash
}

// NewDigest returns the digest of no bytes.
func NewDigest() *Digest { return &Digest{hash: sha256.New()} }

func (d *Digest) Write(p []byte) (int, error) {
	d.Size += int64(len(p))
	return d.hash.Write(p)
}

// Sum returns the SHA-256 in lower-case hex.
func (d *Digest) Sum() string { return hex.EncodeToString(d.hash.Sum(nil)) }

// Hash returns the SHA-256, in lower-case hex, and the size of the files, read one after the other.
func Hash(ctx context.Context, paths ...string) (sum string, size int64, err error) {
	d := NewDigest()
	for _, path := range paths {
		if err := CopyFile(ctx, d, path); err != nil {
			return "", 0, err
		}
	}
	return d.Sum(), d.Size, nil
}

// HashBytes returns the SHA-256 of data in lower-case hex.
func HashBytes(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
