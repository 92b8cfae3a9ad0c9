package iostore

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	pakMagic         = 0x5A6F12E1
	pakFooterSize    = 205 // without the key's GUID that precedes it
	oldestPakVersion = 10
	newestPakVersion = 12
)

// A Pak is what a .pak says of itself.
type Pak struct {
	Version int
	// FilesLeft is true if the .pak was too large for ReadPak to check its files. CheckFiles does it.
	FilesLeft bool

	records []int64 // the offsets of its files, in ascending order
}

// ReadPak reads a .pak to its end, where its index lies, and checks the hashes of that index.
// It also checks the files of a small one. It returns the version even with a DamageError.
func ReadPak(r io.Reader) (Pak, error) {
	var end tail
	if _, err := io.Copy(&end, r); err != nil {
		return Pak{}, err
	}
	footer := cursor{rest: end.data[max(len(end.data)-pakFooterSize, 0):]}
	encrypted := littleEndian(footer.take(1)) != 0
	if len(end.data) < pakFooterSize || footer.u32() != pakMagic {
		if err := refuseLFSPointer(end.data); err != nil {
			return Pak{}, err
		}
		return Pak{}, DamageError("it doesn't end as a .pak of a known version does")
	}
	version := int(footer.u32())
	if version == 0 || version > newestPakVersion {
		return Pak{}, UnsupportedError(fmt.Sprintf("unknown version %d", version))
	}
	p := Pak{Version: version}
	if encrypted || version < oldestPakVersion {
		return p, nil
	}
	if err := p.readIndex(&end, &footer); err != nil {
		return p, err
	}
	if end.start > 0 {
		p.FilesLeft = len(p.records) > 0
		return p, nil
	}
	return p, p.CheckFiles(bytes.NewReader(end.data))
}

func (p *Pak) readIndex(end *tail, footer *cursor) error {
	index, err := end.section(footer)
	if err != nil {
		return err
	}
	index.text()      // the mount point
	index.take(4 + 8) // the number of files, and a seed
	// Two sections may follow, each after a flag: the hashes of the paths, and then their names.
	var directory cursor
	for _, holdsNames := range []bool{false, true} {
		if index.u32() == 0 {
			continue
		}
		section, err := end.section(&index)
		if err != nil {
			return err
		}
		if holdsNames {
			directory = section
		}
	}
	entries := index.take(index.u32())
	for folders := directory.u32(); folders > 0 && !directory.short; folders-- {
		directory.text()
		for files := directory.u32(); files > 0 && !directory.short; files-- {
			directory.text()
			if offset, ok := recordOffset(entries, directory.u32()); ok && !directory.short {
				p.records = append(p.records, offset)
			}
		}
	}
	slices.Sort(p.records)
	return nil
}

// recordOffset decodes the packed entry at position. A deleted or unpacked file has none.
func recordOffset(entries []byte, position int64) (offset int64, ok bool) {
	const ownBlockSize, shortOffset = 63, 1 << 31
	c := cursor{rest: entries}
	c.take(position)
	bits := c.u32()
	if bits&ownBlockSize == ownBlockSize {
		c.u32()
	}
	if bits&shortOffset != 0 {
		offset = c.u32()
	} else {
		offset = c.i64()
	}
	return offset, !c.short
}

// CheckFiles reads the .pak from its start, and checks the hash of each file that is not encrypted.
func (p Pak) CheckFiles(r io.Reader) error {
	in := &countingReader{r: bufio.NewReader(r)}
	for _, offset := range p.records {
		if offset < in.count {
			continue // two names for one file
		}
		intact, err := checkRecord(in, offset)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		if !intact {
			return DamageError(fmt.Sprintf("the file at byte %d differs from its hash", offset))
		}
	}
	return nil
}

// A recordHeader precedes each file of a .pak.
type recordHeader struct {
	_      int64 // the offset
	Stored int64
	_      int64 // the plain size
	Method uint32
	Hash   [hashSize]byte
}

// checkRecord reports whether the file at offset has its hash. A .pak that ends too soon gives an EOF.
func checkRecord(in *countingReader, offset int64) (intact bool, err error) {
	const compressedBlockSize = 16
	if _, err := io.CopyN(io.Discard, in, offset-in.count); err != nil {
		return false, err
	}
	var header recordHeader
	if err := binary.Read(in, le, &header); err != nil {
		return false, err
	}
	if header.Method != 0 {
		var blocks uint32
		if err := binary.Read(in, le, &blocks); err != nil {
			return false, err
		}
		if _, err := io.CopyN(io.Discard, in, int64(blocks)*compressedBlockSize); err != nil {
			return false, err
		}
	}
	var flagsAndBlockSize [5]byte
	if _, err := io.ReadFull(in, flagsAndBlockSize[:]); err != nil {
		return false, err
	}
	isEncryptedOrDeleted := flagsAndBlockSize[0] != 0
	if isEncryptedOrDeleted || isBlank(header.Hash[:]) {
		return true, nil
	}
	sum := sha1.New()
	if _, err := io.CopyN(sum, in, header.Stored); err != nil {
		return false, err
	}
	return bytes.Equal(sum.Sum(nil), header.Hash[:]), nil
}

type countingReader struct {
	r     io.Reader
	count int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.r.Read(p)
	r.count += int64(n)
	return n, err
}

// A tail keeps at least the last maxPakIndexSize bytes that are written to it.
type tail struct {
	data  []byte
	start int64 // the offset of data in the file
}

func (t *tail) Write(p []byte) (int, error) {
	if spare := len(t.data) - maxPakIndexSize; spare >= maxPakIndexSize/2 {
		t.data = slices.Delete(t.data, 0, spare)
		t.start += int64(spare)
	}
	t.data = append(t.data, p...)
	return len(p), nil
}

// section reads an offset, a size and a SHA-1 from c, and returns the bytes that they stand for.
func (t *tail) section(c *cursor) (cursor, error) {
	offset, size, want := c.i64(), c.i64(), c.take(hashSize)
	if 0 <= offset && offset < t.start {
		return cursor{}, overLimit("the size of its index", maxPakIndexSize)
	}
	file := cursor{rest: t.data}
	file.take(offset - t.start)
	data := file.take(size)
	sum := sha1.Sum(data)
	if file.short || !bytes.Equal(sum[:], want) {
		return cursor{}, DamageError("its index differs from its hash")
	}
	return cursor{rest: data}, nil
}
