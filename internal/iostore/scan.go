package iostore

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha1"
	"errors"
	"hash"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/zeebo/blake3"
)

const (
	headerMagic = "nCoI"
	bufferSize  = 2 * maxBlockSize // holds any stored block that is read
)

// A Scan checks a container's data against the hashes of its TOC, which cover plain bytes. So it
// passes over a chunk that is encrypted or has an Oodle block. Its fields tell what it has found so far.
type Scan struct {
	// HeaderVersion is that of the container header, or 0 if no intact one that states a version was read.
	HeaderVersion int
	// Checked of the Total bytes in blocks were compared with a hash.
	Checked, Total int64
	// WrongChunks counts the chunks that differ from their hash.
	WrongChunks int
	// UnreadableChunks counts those that are passed over for another reason than encryption or Oodle.
	UnreadableChunks int
	// HeaderUsesOodle is true if Oodle hides the version of the container header.
	HeaderUsesOodle bool

	toc    *TOC
	steps  []step // in the order of the .ucas
	hashes []hash.Hash
	zlib   io.ReadCloser
	plain  []byte

	// These describe the chunk being read.
	nextBlock int    // -1 between chunks
	left      int64  // the plain bytes still to come
	stored    int64  // the room that its blocks so far take in the .ucas
	head      []byte // its first bytes, where a container header has its version
}

// A step is a block to read, with the chunk that it belongs to.
type step struct {
	chunk *chunk
	block int
}

// NewScan returns a Scan of every chunk that can be checked.
func (t *TOC) NewScan() *Scan {
	s := &Scan{toc: t, nextBlock: -1}
	// Unreal went from SHA-1 to BLAKE3 within version 5.
	if t.Version <= 5 {
		s.hashes = append(s.hashes, sha1.New())
	}
	if t.Version >= 5 {
		s.hashes = append(s.hashes, blake3.New())
	}
	for _, b := range t.blocks {
		s.Total += b.padded()
	}
	if !t.Encrypted {
		s.plan()
	}
	return s
}

// plan lists the blocks to read in the order of the .ucas, and counts the chunks that can't be read.
func (s *Scan) plan() {
	t := s.toc
	var chunks []*chunk
	for i := range t.chunks {
		switch c := &t.chunks[i]; {
		case c.first < c.end:
			chunks = append(chunks, c)
		case c.size > 0:
			s.UnreadableChunks++
		}
	}
	slices.SortStableFunc(chunks, func(a, b *chunk) int { return cmp.Compare(t.blocks[a.first].offset, t.blocks[b.first].offset) })
	var position int64
	visited := make([]bool, len(t.blocks))
	for _, c := range chunks {
		switch t.accessTo(c, position, visited) {
		case unreadable:
			s.UnreadableChunks++
		case needsOodle:
			s.HeaderUsesOodle = s.HeaderUsesOodle || c.isHeader
		case readable:
			for i := c.first; i < c.end; i++ {
				s.steps = append(s.steps, step{c, i})
				position = t.blocks[i].offset + int64(t.blocks[i].stored)
			}
		case sharedData:
			// A writer may store equal blocks once. They are checked with the first chunk that has them.
		}
	}
}

// An access says whether a Scan can read a chunk.
type access int

const (
	readable access = iota
	needsOodle
	sharedData // its blocks point at bytes that lie before the scan's position
	unreadable
)

// accessTo says whether the chunk can be decoded by reading forward from position.
// It looks at no block twice, however the chunks overlap.
func (t *TOC) accessTo(c *chunk, position int64, visited []bool) access {
	result := readable
	for i := c.first; i < c.end; i++ {
		b := t.blocks[i]
		method := t.methods[b.method]
		switch {
		case visited[i], b.stored > bufferSize, method != "none" && method != "zlib" && method != "oodle":
			return unreadable
		case method == "oodle":
			result = needsOodle
		case b.offset < position && result == readable:
			result = sharedData
		}
		visited[i] = true
		position = b.offset + int64(b.stored)
	}
	return result
}

// ReadPart reads a part of the .ucas as far as it needs to. Give the parts in order.
// A part that is left out or ends early is no error: its chunks stay unchecked.
func (s *Scan) ReadPart(part int, r io.Reader) error {
	in := bufio.NewReaderSize(r, int(min(s.toc.PartSizes[part], bufferSize)))
	var position int64
	for _, step := range s.steps {
		b := s.toc.blocks[step.block]
		if b.offset/s.toc.partSize != int64(part) {
			continue
		}
		start := b.offset % s.toc.partSize
		_, err := in.Discard(int(start - position))
		var stored []byte
		if err == nil {
			stored, err = in.Peek(int(b.stored))
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		position = start
		s.addBlock(step, stored)
	}
	return nil
}

func (s *Scan) addBlock(step step, stored []byte) {
	c, b := step.chunk, s.toc.blocks[step.block]
	if step.block == c.first {
		s.left, s.stored, s.head = c.size, 0, s.head[:0]
		for _, h := range s.hashes {
			h.Reset()
		}
	} else if step.block != s.nextBlock {
		return // the chunk began in a part that is missing or short
	}
	plain := stored
	if s.toc.methods[b.method] == "zlib" {
		plain = s.inflate(stored, b.plain)
	}
	plain = plain[:min(int64(len(plain)), int64(b.plain), s.left)]
	for _, h := range s.hashes {
		h.Write(plain)
	}
	s.head = append(s.head, plain[:min(len(plain), 8-len(s.head))]...)
	s.left -= int64(len(plain))
	s.stored += b.padded()
	s.nextBlock = step.block + 1
	if s.nextBlock == c.end {
		s.endChunk(c)
	}
}

func (s *Scan) endChunk(c *chunk) {
	s.nextBlock = -1
	if !isBlank(c.hash) {
		s.Checked += s.stored
		if !slices.ContainsFunc(s.hashes, func(h hash.Hash) bool { return bytes.HasPrefix(h.Sum(nil), c.hash) }) {
			s.WrongChunks++
			return
		}
	}
	if version, ok := bytes.CutPrefix(s.head, []byte(headerMagic)); ok && c.isHeader {
		s.HeaderVersion = int(littleEndian(version))
	}
}

// isBlank reports whether a writer left a hash out.
func isBlank(hash []byte) bool { return bytes.Count(hash, []byte{0}) == len(hash) }

// inflate returns nil for a damaged block, whose chunk then differs from its hash.
func (s *Scan) inflate(stored []byte, size int32) []byte {
	var err error
	if resetter, ok := s.zlib.(zlib.Resetter); ok {
		err = resetter.Reset(bytes.NewReader(stored), nil)
	} else {
		s.zlib, err = zlib.NewReader(bytes.NewReader(stored))
	}
	if err != nil {
		s.zlib = nil
		return nil
	}
	plain := bytes.NewBuffer(s.plain[:0])
	// One byte more than the block holds, so that the stream's own checksum is reached.
	if _, err := plain.ReadFrom(io.LimitReader(s.zlib, int64(size)+1)); err != nil {
		return nil
	}
	s.plain = plain.Bytes()
	return s.plain
}
