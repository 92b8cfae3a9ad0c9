package export

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/geo/osmdata"
	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/uasset"
)

// An osmWriter numbers the nodes in the same way in both of its passes, so that it need
// remember only the junctions.
type osmWriter struct {
	*Map
	warnings Warnings

	lastNode, lastWay int64
	junctions         map[int]junction // by the map's index
	balance           balance
}

type junction struct {
	node int64
	at   orb.Point
}

// OSM writes m in two passes, since the importer needs every node before the ways.
func OSM(ctx context.Context, w io.Writer, m *Map) (Warnings, error) {
	o := &osmWriter{Map: m, junctions: map[int]junction{}, balance: balance{origin: nanodegrees(m.Origin)}}
	err := pipe(ctx, w, o.write)
	return o.warnings, err
}

func (o *osmWriter) write(ctx context.Context, out *stream.Queue) error {
	note := fmt.Sprintf("%s, from %s. %s. The map is %s. Its ids are made up: never upload it to OpenStreetMap.", o.City, o.Source, odbl.Attribution, o.Note)
	out.Text = fmt.Appendf(out.Text, `<?xml version="1.0" encoding="UTF-8"?>
<osm version="0.6" generator="%s" upload="never" attribution="%s" license="%s">
<note>%s</note>
`, osmdata.Generator, odbl.Attribution, odbl.LicenceURI, appendEscaped(nil, note))
	err := o.Read(func(f *uasset.Feature) error {
		out.Text = o.appendNodes(out.Text, f)
		return out.Pass(ctx)
	})
	if err != nil {
		return err
	}
	for p := range o.balance.nodes() {
		o.lastNode++
		out.Text = appendNode(out.Text, o.lastNode, p)
		if err := out.Pass(ctx); err != nil {
			return err
		}
	}
	o.lastNode = 0
	clear(o.junctions)
	err = o.Read(func(f *uasset.Feature) error {
		if _, err := normalize.Height(f); err != nil {
			return err
		}
		out.Text = o.appendWay(out.Text, f)
		return out.Pass(ctx)
	})
	out.Text = append(out.Text, "</osm>\n"...)
	return err
}

// node returns the id of a feature's point, and whether this is its first use.
func (o *osmWriter) node(f *uasset.Feature, i int) (id int64, isNew bool) {
	if i < len(f.NodeIndices) && f.NodeIndices[i] >= 0 {
		j, known := o.junctions[f.NodeIndices[i]]
		if !known {
			o.junctions[f.NodeIndices[i]] = junction{o.lastNode + 1, f.Points[i]}
		} else if j.at == f.Points[i] {
			return j.node, false
		}
	}
	o.lastNode++
	return o.lastNode, true
}

func (o *osmWriter) appendNodes(dst []byte, f *uasset.Feature) []byte {
	for i, point := range f.Points {
		if id, isNew := o.node(f, i); isNew {
			p := o.position(point)
			o.balance.add(p)
			dst = appendNode(dst, id, p)
		}
	}
	return dst
}

// JOSM refuses a positive id without a version, and GDAL refuses negative ids.
func appendNode(dst []byte, id int64, p normalize.Position) []byte {
	dst = strconv.AppendInt(append(dst, `<node id="`...), id, 10)
	dst = appendDegrees(append(dst, `" version="1" lat="`...), p.Y)
	return append(appendDegrees(append(dst, `" lon="`...), p.X), "\"/>\n"...)
}

func (o *osmWriter) appendWay(dst []byte, f *uasset.Feature) []byte {
	if len(f.Points) == 0 {
		o.warn(f, "has no points: it is left out")
		return dst
	}
	o.lastWay++
	dst = append(strconv.AppendInt(append(dst, `<way id="`...), o.lastWay, 10), `" version="1">`...)
	ref := func(id int64) {
		dst = append(strconv.AppendInt(append(dst, `<nd ref="`...), id, 10), `"/>`...)
	}
	var first int64
	for i := range f.Points {
		id, _ := o.node(f, i)
		ref(id)
		if i == 0 {
			first = id
		}
		if i < len(f.NodeIndices) && f.NodeIndices[i] >= 0 && o.junctions[f.NodeIndices[i]].node != id {
			o.warn(f, "has a junction with a road that is elsewhere: they are not joined")
		}
	}
	if len(f.Points) == 1 {
		o.warn(f, "has one point: it is repeated, or the importer would drop it")
		ref(first)
	}
	if f.Kind != uasset.Road {
		ref(first)
	}
	if f.Kind == uasset.Building && f.Levels == 0 {
		o.warnings.WithoutLevels++
	}
	if f.RoadType == uasset.OtherRoad {
		o.warn(f, "is of a class that the importer doesn't make: it will come back as a street")
	}
	return append(appendTags(dst, f), "</way>\n"...)
}

func (o *osmWriter) warn(f *uasset.Feature, problem string) {
	const shown = 5
	o.warnings.Count++
	if o.warnings.Count <= shown {
		o.warnings.First = append(o.warnings.First, normalize.Describe(f)+" "+problem)
	}
}
