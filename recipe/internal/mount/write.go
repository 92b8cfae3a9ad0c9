package mount

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/flate"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Another level would change the bytes of every pack.
const compressionLevel = 6

// Changed members all bear this date, so that the same inputs give the same zip. It is a month
// after the earliest date that a zip can hold, so that it is valid in every time zone.
var fixedDate = time.Date(1980, time.February, 1, 0, 0, 0, 0, time.UTC)

// WasWrittenByReprise reports whether a member of an opened zip was compressed by Write, and not copied from another zip.
func (f *Member) WasWrittenByReprise() bool {
	return f.stored != nil && f.stored.Modified.Equal(fixedDate)
}

// Write writes the pack as a zip. Unchanged members are copied without recompressing.
// It writes no entry for a folder, because the game's own installer refuses those of LifePlay/ and LifePlay/Mods/.
func (m *Mount) Write(ctx context.Context, w io.Writer) error {
	buffered := bufio.NewWriterSize(w, 256<<10)
	err := m.write(ctx, buffered, func(w io.Writer, f *zip.File) error {
		raw, err := f.OpenRaw()
		if err == nil {
			_, err = safefile.Copy(ctx, w, raw)
		}
		return err
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// Measure returns the size of the zip that Write would give. To know it, it compresses the new members.
func (m *Mount) Measure(ctx context.Context) (int64, error) {
	var size safefile.Counter
	err := m.write(ctx, &size, func(_ io.Writer, f *zip.File) error {
		size += safefile.Counter(f.CompressedSize64)
		return nil
	})
	return int64(size), err
}

// write leaves the bytes of each unchanged member to copyRaw, so that Measure needn't read them.
func (m *Mount) write(ctx context.Context, w io.Writer, copyRaw func(io.Writer, *zip.File) error) error {
	z := zip.NewWriter(w)
	headers := make([]*zip.FileHeader, len(m.Members))
	compressed := make([]chunkList, len(m.Members))
	for i, f := range m.Members {
		var err error
		switch {
		case f.stored != nil:
			headers[i], err = f.copyTo(z, copyRaw)
		case f.Cache.holds(f.Name):
			headers[i], err = f.Cache.copyTo(z)
		case f.Cache != nil:
			headers[i], err = f.compressTo(ctx, z, &compressed[i])
		default:
			headers[i], err = f.compressTo(ctx, z, io.Discard)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	// The last header gets its sizes and its CRC only here.
	if err := z.Close(); err != nil {
		return err
	}
	for i, f := range m.Members {
		f.Size, f.Packed = int64(headers[i].UncompressedSize64), int64(headers[i].CompressedSize64)
		if compressed[i].chunks != nil {
			*f.Cache = Cache{*headers[i], compressed[i].chunks}
		}
	}
	return nil
}

// copyTo adds an unchanged member to a zip, and returns its header.
func (f *Member) copyTo(z *zip.Writer, copyRaw func(io.Writer, *zip.File) error) (*zip.FileHeader, error) {
	header := withoutZip64(f.stored.FileHeader)
	body, err := z.CreateRaw(&header)
	if err != nil {
		return nil, err
	}
	return &header, copyRaw(body, f.stored)
}

// compressTo adds a new member to a zip, and returns its header. The compressed bytes also go to keep.
func (f *Member) compressTo(ctx context.Context, z *zip.Writer, keep io.Writer) (*zip.FileHeader, error) {
	z.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(io.MultiWriter(w, keep), compressionLevel)
	})
	header := &zip.FileHeader{Name: f.Name, Method: zip.Deflate, Modified: fixedDate}
	body, err := z.CreateHeader(header)
	if err != nil {
		return nil, err
	}
	return header, f.Content(ctx, body)
}

// withoutZip64 drops the extra field that held a member's sizes and offset in its old zip.
// archive/zip would copy it as it is, and writes its own where one is needed.
func withoutZip64(h zip.FileHeader) zip.FileHeader {
	const zip64ID, fieldHead = 0x0001, 4
	var kept []byte
	rest := h.Extra
	for len(rest) >= fieldHead {
		size := min(fieldHead+int(binary.LittleEndian.Uint16(rest[2:])), len(rest))
		if binary.LittleEndian.Uint16(rest) != zip64ID {
			kept = append(kept, rest[:size]...)
		}
		rest = rest[size:]
	}
	h.Extra = slices.Concat(kept, rest)
	return h
}
