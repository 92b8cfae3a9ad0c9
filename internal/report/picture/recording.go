package picture

import (
	"encoding/binary"
	"math"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/uasset"
)

// maxRecordingBytes is about four times what Tokyo takes.
const maxRecordingBytes = 16 << 20

// A recording keeps a map's shapes between framing and drawing, so that its file is read once.
// Points are whole centimetres, and each is kept as its difference from the one before.
type recording struct {
	chunks   [][]byte // each of whole shapes; one slice would be copied as it grew
	bytes    int
	x, y     int64
	tooLarge bool // so it holds nothing
}

func (r *recording) add(s convert.Shape) {
	const chunkBytes, spareBytes = 256 << 10, 16 << 10
	if r.tooLarge {
		return
	}
	if len(r.chunks) == 0 || len(r.chunks[len(r.chunks)-1]) >= chunkBytes {
		r.chunks = append(r.chunks, make([]byte, 0, chunkBytes+spareBytes))
	}
	last := &r.chunks[len(r.chunks)-1]
	chunk := append(*last, byte(s.Kind), byte(s.RoadType))
	chunk = binary.AppendUvarint(chunk, uint64(len(s.Points)))
	for _, p := range s.Points {
		x, y := int64(math.RoundToEven(100*p[0])), int64(math.RoundToEven(100*p[1]))
		chunk = binary.AppendVarint(binary.AppendVarint(chunk, x-r.x), y-r.y)
		r.x, r.y = x, y
	}
	r.bytes += len(chunk) - len(*last)
	*last = chunk
	if r.bytes > maxRecordingBytes {
		r.chunks, r.tooLarge = nil, true
	}
}

// replay can be called once: it frees the shapes as it goes, while the canvases grow.
func (r *recording) replay(visit func(convert.Shape)) {
	var s convert.Shape
	var x, y int64
	for i, chunk := range r.chunks {
		r.chunks[i] = nil
		for len(chunk) > 0 {
			s.Kind, s.RoadType, s.Points = uasset.Kind(chunk[0]), uasset.RoadType(chunk[1]), s.Points[:0]
			count, n := binary.Uvarint(chunk[2:])
			chunk = chunk[2+n:]
			for range count {
				dx, n := binary.Varint(chunk)
				dy, m := binary.Varint(chunk[n:])
				x, y, chunk = x+dx, y+dy, chunk[n+m:]
				s.Points = append(s.Points, orb.Point{float64(x) / 100, float64(y) / 100})
			}
			visit(s)
		}
	}
}
