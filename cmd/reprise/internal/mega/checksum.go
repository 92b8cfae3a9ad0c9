package mega

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"io"
	"os"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Mega cuts a file into pieces that grow by pieceStep up to maxPiece, and takes the CBC-MAC of each.
const (
	pieceStep = 128 << 10
	maxPiece  = 1 << 20

	// Each block of a piece waits for the one before, so a worker takes several pieces in turn to keep the processor busy.
	piecesAtOnce = 4
	readSize     = 32 << 10
	maxWorkers   = 4
)

type block = [aes.BlockSize]byte

type piece struct {
	offset, size int64
	mac          block
}

// Fits reports whether the key's checksum is that of the file at path.
func (k Key) Fits(ctx context.Context, path string) (bool, error) {
	f, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return false, err
	}
	sum, err := k.checksum(ctx, f, info.Size())
	return err == nil && sum == [8]byte(k[24:]), err
}

func (k Key) checksum(ctx context.Context, file io.ReaderAt, size int64) (sum [8]byte, err error) {
	var secret block
	subtle.XORBytes(secret[:], k[:16], k[16:])
	aesCipher, err := aes.NewCipher(secret[:])
	if err != nil {
		return sum, err
	}
	var pieces []piece
	for offset, length := int64(0), int64(pieceStep); offset < size; offset, length = offset+length, min(length+pieceStep, maxPiece) {
		p := piece{offset: offset, size: min(length, size-offset)}
		copy(p.mac[:8], k[16:24])
		copy(p.mac[8:], k[16:24])
		pieces = append(pieces, p)
	}
	if err := macAll(ctx, aesCipher, file, pieces); err != nil {
		return sum, err
	}
	var total block
	for _, p := range pieces {
		chain(aesCipher, &total, p.mac[:])
	}
	subtle.XORBytes(sum[:4], total[:4], total[4:8])
	subtle.XORBytes(sum[4:], total[8:12], total[12:])
	return sum, nil
}

func macAll(ctx context.Context, c cipher.Block, file io.ReaderAt, pieces []piece) error {
	workers, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() error {
			w := &worker{cipher: c, file: file}
			for ctx.Err() == nil {
				end := int(taken.Add(piecesAtOnce))
				if end-piecesAtOnce >= len(pieces) {
					return nil
				}
				if err := w.mac(pieces[end-piecesAtOnce : min(end, len(pieces))]); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return workers.Wait()
}

type worker struct {
	cipher  cipher.Block
	file    io.ReaderAt
	macs    [piecesAtOnce]block // not in the pieces, whose cache lines other workers write to
	buffers [piecesAtOnce][readSize]byte
}

// mac sets the MAC of each of pieces.
func (w *worker) mac(pieces []piece) error {
	var longest int64
	for i, p := range pieces {
		w.macs[i] = p.mac
		longest = max(longest, p.size)
	}
	for done := int64(0); done < longest; done += readSize {
		var lengths [piecesAtOnce]int
		for i, p := range pieces {
			lengths[i] = int(max(0, min(readSize, p.size-done)))
			if n, err := w.file.ReadAt(w.buffers[i][:lengths[i]], p.offset+done); n < lengths[i] {
				return err
			}
			clear(w.buffers[i][lengths[i]:]) // the last block is padded with zeros
		}
		for at := 0; at < readSize; at += aes.BlockSize {
			for i := range lengths {
				if at < lengths[i] {
					xor(&w.macs[i], w.buffers[i][at:])
				}
			}
			for i := range lengths {
				if at < lengths[i] {
					w.cipher.Encrypt(w.macs[i][:], w.macs[i][:])
				}
			}
		}
	}
	for i := range pieces {
		pieces[i].mac = w.macs[i]
	}
	return nil
}

// chain is one step of CBC.
func chain(c cipher.Block, mac *block, data []byte) {
	xor(mac, data)
	c.Encrypt(mac[:], mac[:])
}

// xor is inlined, unlike subtle.XORBytes.
func xor(mac *block, data []byte) {
	binary.NativeEndian.PutUint64(mac[:8], binary.NativeEndian.Uint64(mac[:8])^binary.NativeEndian.Uint64(data[:8]))
	binary.NativeEndian.PutUint64(mac[8:], binary.NativeEndian.Uint64(mac[8:])^binary.NativeEndian.Uint64(data[8:16]))
}
