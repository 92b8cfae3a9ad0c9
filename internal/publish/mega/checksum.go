package mega

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Mega cuts a file into pieces that grow by pieceStep up to maxPiece. The checksum comes from
// the CBC-MAC of the pieces' own CBC-MACs, as in generateMetaMac of Mega's SDK.
const (
	pieceStep = 128 << 10
	maxPiece  = 1 << 20
)

// Fits reports whether the key's checksum is that of the file at path. Some of Mega's clients have
// written wrong checksums, so a key that fits no file is a doubt and not a proof.
func Fits(ctx context.Context, key Key, path string) (bool, error) {
	fitting, err := Fitting(ctx, []Key{key}, path)
	return len(fitting) > 0, err
}

// Fitting returns those of keys that fit the file at path. It reads the file once, but each
// key costs a pass of AES over it, so try the likely key alone first.
func Fitting(ctx context.Context, keys []Key, path string) (fitting []Key, err error) {
	f, err := safefile.Open(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	sums := make([]*checksum, len(keys))
	for i, key := range keys {
		sums[i] = newChecksum(key)
	}
	file, buffer := safefile.Reader(ctx, f), make([]byte, maxPiece)
	for size := pieceStep; len(keys) > 0; size = min(size+pieceStep, maxPiece) {
		n, err := io.ReadFull(file, buffer[:size])
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, err
		}
		padded := (n + aes.BlockSize - 1) / aes.BlockSize * aes.BlockSize
		clear(buffer[n:padded])
		addToAll(sums, buffer[:padded])
	}
	for i, key := range keys {
		if sums[i].sum() == [8]byte(key[24:]) {
			fitting = append(fitting, key)
		}
	}
	return fitting, nil
}

// addToAll shares the checksums among the processors.
func addToAll(sums []*checksum, piece []byte) {
	var workers sync.WaitGroup
	processors := runtime.GOMAXPROCS(0)
	for share := range slices.Chunk(sums, (len(sums)+processors-1)/processors) {
		workers.Go(func() {
			for _, sum := range share {
				sum.add(piece)
			}
		})
	}
	workers.Wait()
}

type checksum struct {
	cipher cipher.Block
	iv     []byte
	total  [aes.BlockSize]byte
}

func newChecksum(key Key) *checksum {
	var secret [16]byte
	subtle.XORBytes(secret[:], key[:16], key[16:])
	block, _ := aes.NewCipher(secret[:]) // It fails only for a key of another size.
	return &checksum{cipher: block, iv: slices.Concat(key[16:24], key[16:24])}
}

// add takes the next piece, which is padded to whole blocks and not empty.
func (c *checksum) add(piece []byte) {
	var encrypted [4096]byte
	var last []byte
	cbc := cipher.NewCBCEncrypter(c.cipher, c.iv)
	for part := range slices.Chunk(piece, len(encrypted)) {
		cbc.CryptBlocks(encrypted[:], part)
		last = encrypted[len(part)-aes.BlockSize : len(part)]
	}
	subtle.XORBytes(c.total[:], c.total[:], last)
	c.cipher.Encrypt(c.total[:], c.total[:])
}

func (c *checksum) sum() (sum [8]byte) {
	subtle.XORBytes(sum[:4], c.total[:4], c.total[4:8])
	subtle.XORBytes(sum[4:], c.total[8:12], c.total[12:])
	return sum
}
