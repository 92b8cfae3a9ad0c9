package osmdata

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/klauspost/compress/zlib"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/geo/grid"
)

// paulmach/osm's reader needs zlib's C headers whenever cgo is on, and builds every node with
// its tags. Only coordinates are wanted here, so the few fields that hold them are read directly.

const (
	headerBlock, dataBlock = "OSMHeader", "OSMData"
	// The format's own limits.
	maxBlobHeaderBytes, maxBlobBytes = 64 << 10, 32 << 20
	maxWorkers                       = 8

	rewriteHint = "rewrite it with osmium cat"
)

// Field numbers of fileformat.proto and osmformat.proto.
const (
	blobHeaderType, blobHeaderSize                   = 1, 3
	blobRaw, blobRawSize, blobZlib                   = 1, 2, 3
	headerRequiredFeature                            = 4
	blockGroup                                       = 2
	blockGranularity, blockLatOffset, blockLonOffset = 17, 19, 20
	groupNode, groupDenseNodes, groupWay             = 1, 2, 3
	nodeLat, nodeLon                                 = 8, 9  // of both kinds of node
	wayLat, wayLon                                   = 9, 10 // in a file with LocationsOnWays
)

// A field is a member of a protobuf message. It has a number or bytes, as its type says.
type field struct {
	id     protowire.Number
	number uint64
	bytes  []byte
}

var errProtobuf = errors.New("a message is malformed")

func eachField(message []byte, visit func(field) error) error {
	for len(message) > 0 {
		id, kind, n := protowire.ConsumeTag(message)
		if n < 0 {
			return errProtobuf
		}
		f := field{id: id}
		switch message = message[n:]; kind {
		case protowire.VarintType:
			f.number, n = protowire.ConsumeVarint(message)
		case protowire.BytesType:
			f.bytes, n = protowire.ConsumeBytes(message)
		default:
			n = protowire.ConsumeFieldValue(id, kind, message)
		}
		if n < 0 {
			return errProtobuf
		}
		if err := visit(f); err != nil {
			return err
		}
		message = message[n:]
	}
	return nil
}

// fields holds the last field of each low number in a message. A missing one has the id 0.
type fields [blockLonOffset + 1]field

func (all *fields) read(message []byte) error {
	return eachField(message, func(f field) error {
		if int(f.id) < len(all) {
			all[f.id] = f
		}
		return nil
	})
}

// A blockReader holds the buffers that one block needs, for reuse.
type blockReader struct {
	kind           string
	blob, inflated []byte
	zlib           io.ReadCloser
	points         run
}

func readPBF(ctx context.Context, in io.Reader, visit func([]grid.Cell)) error {
	idle := make(chan *blockReader, min(runtime.GOMAXPROCS(0), maxWorkers)+1)
	for range cap(idle) {
		idle <- &blockReader{points: run{visit: visit}}
	}
	workers, ctx := errgroup.WithContext(ctx)
	for count := 1; ctx.Err() == nil; count++ {
		block := <-idle
		inBlock := func(err error) error {
			if err != nil {
				return explain(fmt.Errorf("block %d: %w", count, err))
			}
			return nil
		}
		if more, err := block.fill(in); !more {
			return cmp.Or(workers.Wait(), inBlock(err))
		}
		workers.Go(func() error {
			defer func() { idle <- block }()
			return inBlock(block.decode())
		})
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}

// fill reads the next block, still compressed, and reports whether there was one.
func (b *blockReader) fill(in io.Reader) (bool, error) {
	var length uint32
	if err := binary.Read(in, binary.BigEndian, &length); errors.Is(err, io.EOF) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var header fields
	var err error
	b.blob, err = readSized(in, b.blob, uint64(length), maxBlobHeaderBytes)
	if err != nil {
		return false, err
	}
	if header.read(b.blob) != nil || header[blobHeaderType].id == 0 {
		return false, errProtobuf
	}
	b.kind = string(header[blobHeaderType].bytes)
	b.blob, err = readSized(in, b.blob, header[blobHeaderSize].number, maxBlobBytes)
	return err == nil, err
}

func readSized(in io.Reader, buffer []byte, size, limit uint64) ([]byte, error) {
	if size > limit {
		return buffer, fmt.Errorf("%d bytes are over the format's limit of %d", size, limit)
	}
	buffer = slices.Grow(buffer[:0], int(size))[:size]
	_, err := io.ReadFull(in, buffer)
	return buffer, err
}

func (b *blockReader) decode() error {
	if b.kind != headerBlock && b.kind != dataBlock {
		return nil // the format says to pass over other kinds
	}
	message, err := b.inflate()
	if err != nil {
		return err
	}
	if b.kind == headerBlock {
		return eachField(message, checkFeature)
	}
	var block fields
	if err := block.read(message); err != nil {
		return err
	}
	granularity := int64(cmp.Or(block[blockGranularity].number, 100))
	latOffset, lonOffset := int64(block[blockLatOffset].number), int64(block[blockLonOffset].number)
	add := func(lat, lon int64) {
		b.points.add(1e-9*float64(latOffset+granularity*lat), 1e-9*float64(lonOffset+granularity*lon))
	}
	defer b.points.flush()
	return eachField(message, func(f field) error {
		if f.id != blockGroup {
			return nil
		}
		return eachField(f.bytes, func(member field) error { return readPoints(member, add) })
	})
}

func checkFeature(f field) error {
	known := []string{"OsmSchema-V0.6", "DenseNodes", "HistoricalInformation", "LocationsOnWays"}
	if f.id == headerRequiredFeature && !slices.Contains(known, string(f.bytes)) {
		return hint.Wrap(fmt.Errorf("it needs the unknown feature %.40q", f.bytes), rewriteHint)
	}
	return nil
}

func (b *blockReader) inflate() (_ []byte, err error) {
	var blob fields
	switch {
	case blob.read(b.blob) != nil:
		return nil, errProtobuf
	case blob[blobRaw].id != 0:
		return blob[blobRaw].bytes, nil
	case blob[blobZlib].id == 0:
		return nil, hint.New("it is not compressed with zlib", rewriteHint)
	}
	packed := bytes.NewReader(blob[blobZlib].bytes)
	if resetter, ok := b.zlib.(zlib.Resetter); ok {
		err = resetter.Reset(packed, nil)
	} else {
		b.zlib, err = zlib.NewReader(packed)
	}
	if err == nil {
		b.inflated, err = readSized(b.zlib, b.inflated, blob[blobRawSize].number, maxBlobBytes)
	}
	if err != nil {
		return nil, errors.New("it doesn't inflate: " + err.Error()) // It isn't wrapped, since an early end here doesn't mean that the file is cut.
	}
	// Only the read that meets the end compares the checksum.
	if n, err := b.zlib.Read(make([]byte, 1)); n > 0 || !errors.Is(err, io.EOF) {
		return nil, errors.New("its size or its checksum is wrong")
	}
	return b.inflated, nil
}

// readPoints gives add the coordinates in a member of a group.
func readPoints(member field, add func(lat, lon int64)) error {
	if member.id != groupNode && member.id != groupDenseNodes && member.id != groupWay {
		return nil
	}
	var f fields
	if err := f.read(member.bytes); err != nil {
		return err
	}
	switch member.id {
	case groupDenseNodes:
		return readDeltas(f[nodeLat].bytes, f[nodeLon].bytes, add)
	case groupWay:
		return readDeltas(f[wayLat].bytes, f[wayLon].bytes, add)
	}
	add(protowire.DecodeZigZag(f[nodeLat].number), protowire.DecodeZigZag(f[nodeLon].number))
	return nil
}

func readDeltas(lats, lons []byte, add func(lat, lon int64)) error {
	var lat, lon int64
	for len(lats)+len(lons) > 0 {
		north, n := protowire.ConsumeVarint(lats)
		east, m := protowire.ConsumeVarint(lons)
		if n < 0 || m < 0 {
			return errProtobuf
		}
		lats, lons = lats[n:], lons[m:]
		lat, lon = lat+protowire.DecodeZigZag(north), lon+protowire.DecodeZigZag(east)
		add(lat, lon)
	}
	return nil
}
