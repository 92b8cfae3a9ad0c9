package iostore

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

const (
	tocMagic      = "-==--==--==--==-"
	tocHeaderSize = 144
	hashSize      = 20
	idRowSize     = 12
	spanRowSize   = 10
	blockRowSize  = 12

	encryptedFlag = 2
	signedFlag    = 4
	onDemandFlag  = 16

	unreal4 = 3 // the .utoc version of 4.27, which has other chunk types and no header version
)

// knownVersions are those of a released Unreal that have been seen in real files.
var knownVersions = []int{unreal4, 5, 6, 8}

// A TOC is a container's table of contents.
type TOC struct {
	Version   int
	Encrypted bool
	// PartSizes has the exact size of each part of the .ucas.
	PartSizes []int64
	// PlainSize is the size of all the blocks once they are inflated. A Scan inflates no more than that.
	PlainSize int64

	blockSize, partSize int64
	chunks              []chunk
	blocks              []block
	methods             []string // in lower case
	directory           []byte
}

// A chunk is a package or other item, stored in consecutive blocks.
type chunk struct {
	id                  uint64
	isPackage, isHeader bool
	size                int64 // plain
	first, end          int   // of its blocks
	hash                []byte
}

type block struct {
	offset        int64 // part × partSize + the offset in that part
	stored, plain int32
	method        uint8
}

// padded returns the room that the block takes in the .ucas.
func (b block) padded() int64 { return (int64(b.stored) + 15) &^ 15 }

// PartName returns the file name of a part of the .ucas, from the .utoc's without its extension.
func PartName(stem string, part int) string {
	if part == 0 {
		return stem + ".ucas"
	}
	return fmt.Sprintf("%s_s%d.ucas", stem, part)
}

// ReadTOCVersion reads the first bytes of a .utoc, which are the same in every version.
func ReadTOCVersion(r io.Reader) (int, error) {
	start, err := io.ReadAll(io.LimitReader(r, int64(len(tocMagic))+1))
	if err != nil {
		return 0, err
	}
	version, ok := bytes.CutPrefix(start, []byte(tocMagic))
	if !ok || len(version) == 0 || version[0] == 0 {
		return 0, DamageError("it doesn't start as a .utoc does")
	}
	return int(version[0]), nil
}

// HasHeaderVersion reports whether a container of this version states the version of its header.
func (t *TOC) HasHeaderVersion() bool { return t.Version != unreal4 }

// ReadTOC reads a .utoc.
func ReadTOC(r io.Reader) (*TOC, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxTOCSize+1))
	if err != nil {
		return nil, err
	}
	if err := refuseLFSPointer(data); err != nil {
		return nil, err
	}
	version, err := ReadTOCVersion(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	t := &TOC{Version: version}
	switch {
	case !slices.Contains(knownVersions, t.Version):
		return nil, VersionError(t.Version)
	case len(data) > maxTOCSize:
		return nil, overLimit("its size", maxTOCSize)
	}
	if err := t.readTables(data); err != nil {
		return nil, err
	}
	return t, nil
}

// A tocHeader is the start of a .utoc, as it is stored.
type tocHeader struct {
	_                       [20]byte // the magic and the version
	HeaderSize              uint32
	Chunks                  uint32
	Blocks, BlockRowSize    uint32
	Methods, MethodNameSize uint32
	BlockSize               uint32
	DirectorySize           uint32
	Parts                   uint32
	_                       [24]byte // the container's id, and its key's
	Flags                   uint8
	_                       [3]byte
	HashSeeds               uint32
	PartSize                int64
	UnhashedChunks          uint32
}

func (h tocHeader) check() error {
	switch {
	case h.HeaderSize != tocHeaderSize || h.BlockRowSize != blockRowSize || h.BlockSize == 0:
		return DamageError("its header has impossible sizes")
	case h.Flags&onDemandFlag != 0:
		return UnsupportedError("its data is downloaded on demand")
	case h.BlockSize > maxBlockSize:
		return overLimit("its block size", maxBlockSize)
	case h.Parts > maxParts:
		return overLimit("its number of parts", maxParts)
	case h.Methods > math.MaxUint8:
		return overLimit("its number of compression methods", math.MaxUint8)
	}
	return nil
}

func (t *TOC) readTables(data []byte) error {
	var h tocHeader
	if _, err := binary.Decode(data, le, &h); err != nil || len(data) < tocHeaderSize {
		return DamageError("it ends inside its header")
	}
	if err := h.check(); err != nil {
		return err
	}
	t.Encrypted = h.Flags&encryptedFlag != 0
	t.blockSize, t.partSize = int64(h.BlockSize), h.PartSize
	if t.partSize <= 0 {
		t.partSize = math.MaxInt64
	}

	chunks, blocks := int64(h.Chunks), int64(h.Blocks)
	c := cursor{rest: data[tocHeaderSize:]}
	ids := c.take(chunks * idRowSize)
	spans := c.take(chunks * spanRowSize)
	if t.Version > unreal4 {
		c.take(4 * (int64(h.HashSeeds) + int64(h.UnhashedChunks))) // the engine's lookup tables
	}
	blockRows := c.take(blocks * blockRowSize)
	t.methods = []string{"none"}
	for range h.Methods {
		name, _, _ := bytes.Cut(c.take(int64(h.MethodNameSize)), []byte{0})
		t.methods = append(t.methods, strings.ToLower(string(name)))
	}
	if h.Flags&signedFlag != 0 {
		c.take(2*c.u32() + blocks*hashSize) // two signatures, and a hash for each block
	}
	t.directory = c.take(int64(h.DirectorySize))
	hashRowSize := 24
	if t.Version < 8 {
		hashRowSize = 33
	}
	hashes := c.take(chunks * int64(hashRowSize))
	if c.short {
		return DamageError(fmt.Sprintf("it is cut short: its tables need more than its %d bytes", len(data)))
	}

	t.PartSizes = make([]int64, max(h.Parts, 1))
	if err := t.addBlocks(blockRows); err != nil {
		return err
	}
	t.chunks = make([]chunk, 0, chunks)
	for i := range int(chunks) {
		if err := t.addChunk(ids[i*idRowSize:], spans[i*spanRowSize:], hashes[i*hashRowSize:]); err != nil {
			return err
		}
	}
	return nil
}

func (t *TOC) addBlocks(rows []byte) error {
	t.blocks = make([]block, 0, len(rows)/blockRowSize)
	for row := range slices.Chunk(rows, blockRowSize) {
		b := block{offset: littleEndian(row[:5]), stored: int32(littleEndian(row[5:8])), plain: int32(littleEndian(row[8:11])), method: row[11]}
		part := b.offset / t.partSize
		if part >= int64(len(t.PartSizes)) || int(b.method) >= len(t.methods) {
			return DamageError(fmt.Sprintf("block %d has a part or a compression method that the container lacks", len(t.blocks)))
		}
		t.PartSizes[part] = max(t.PartSizes[part], b.offset%t.partSize+b.padded())
		t.PlainSize += int64(b.plain)
		t.blocks = append(t.blocks, b)
	}
	return nil
}

func (t *TOC) addChunk(id, span, hash []byte) error {
	packageType, headerType := byte(1), byte(6)
	if t.Version == unreal4 {
		packageType, headerType = 2, 10
	}
	c := chunk{id: le.Uint64(id), isPackage: id[11] == packageType, isHeader: id[11] == headerType, hash: hash[:hashSize]}
	offset := bigEndian(span[:5])
	c.size = bigEndian(span[5:10])
	end := (offset + c.size + t.blockSize - 1) / t.blockSize
	if c.size > 0 && end > int64(len(t.blocks)) {
		return DamageError(fmt.Sprintf("chunk %d lies past the last block", len(t.chunks)))
	}
	// No writer is known to start a chunk inside a block. Such a chunk gets no blocks, and a Scan counts it as unreadable.
	if c.size > 0 && offset%t.blockSize == 0 {
		c.first, c.end = int(offset/t.blockSize), int(end)
	}
	t.chunks = append(t.chunks, c)
	return nil
}
