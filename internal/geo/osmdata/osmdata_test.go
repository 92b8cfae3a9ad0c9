package osmdata

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/lifeplay-revival/reprise/internal/geo/grid"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func number(id protowire.Number, v uint64) string {
	return string(protowire.AppendVarint(protowire.AppendTag(nil, id, protowire.VarintType), v))
}

func nested(id protowire.Number, content string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, id, protowire.BytesType), content))
}

func deltas(values ...int64) (packed string) {
	for _, v := range values {
		packed += string(protowire.AppendVarint(nil, protowire.EncodeZigZag(v)))
	}
	return packed
}

func block(kind, blob string) string {
	header := nested(1, kind) + number(3, uint64(len(blob)))
	return string(binary.BigEndian.AppendUint32(nil, uint32(len(header)))) + header + blob
}

func zipped(message string) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write([]byte(message))
	_ = w.Close()
	return number(2, uint64(len(message))) + nested(3, packed.String())
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

var (
	pbfHeader = block("OSMHeader", nested(1, nested(4, "DenseNodes")))
	dense     = nested(2, nested(2, nested(8, deltas(481452196, -814452196))+nested(9, deltas(115414971, -1910414971))))
	plainNode = func(lat, lon int64) string {
		return nested(1, number(8, protowire.EncodeZigZag(lat))+number(9, protowire.EncodeZigZag(lon)))
	}
	answer = `<?xml version="1.0" encoding="UTF-8"?><osm><note>x</note><way id="1"><bounds minlat="1" minlon="1"/>` +
		`<nd ref="1" lat="48.1452196" lon="11.5414971"/><nd ref="3"/><nd ref="2" lat="-33.3" lon="-179.5"/></way></osm>`

	// Each holds the same two points.
	samples = map[string]string{
		"dense PBF": pbfHeader + block("Other", "x") + block("OSMData", zipped(dense)),
		"plain PBF with its own granularity": pbfHeader + block("OSMData", nested(1,
			nested(2, plainNode(4814521860, 1154149710)+plainNode(-3330000100, -17950000000))+number(17, 10)+number(19, 1000))),
		"PBF with locations on ways": pbfHeader + block("OSMData", zipped(nested(2, nested(3,
			nested(8, deltas(7, 1))+nested(9, deltas(481452196, -814452196))+nested(10, deltas(115414971, -1910414971)))))),
		"a relation in JSON": `{"elements":[{"center":{"lat":1,"lon":2},"tags":{"a":"lat","remark":"error"},` +
			`"members":[{"lon":11.5414971,"lat":48.1452196},{"geometry":[{"lat":-33.3,"lon":-179.5}]}]}]}`,
		"gzip":            gzipped(answer),
		"XML":             `<osm><node lat='48.1452196' lon='11.5414971'/><node id="2" visible="false"/><node lat="-33.3" lon="-179.5"></node></osm>`,
		"Overpass":        answer,
		"with a BOM":      "\ufeff" + answer,
		"with a remark":   strings.Replace(answer, "</osm>", "<remark> runtime remark: Timeout is 600 </remark></osm>", 1),
		"Overpass's JSON": `{"version":0.6,"osm3s":{},"elements":[{"lat":48.1452196,"lon":11.5414971},{"geometry":[null,{"lat":-33.3,"lon":-179.5}]}]}`,
	}
)

func read(t testing.TB, data string) (all []grid.Cell, err error) {
	var mu sync.Mutex
	err = Read(t.Context(), strings.NewReader(data), func(cells []grid.Cell) {
		mu.Lock()
		defer mu.Unlock()
		all = append(all, cells...)
	})
	return all, err
}

func TestEveryFormatGivesItsPointsAndSaysWhenItIsCut(t *testing.T) {
	want := []grid.Cell{{Row: 481452196, Column: 115414971}, {Row: -333000000, Column: -1795000000}}
	for name, data := range samples {
		if got, err := read(t, data); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
		for cut := 1; cut < 45; cut++ {
			if _, err := read(t, data[:len(data)-cut]); !errors.Is(err, errCut) {
				t.Errorf("%s, less %d bytes: got %v", name, cut, err)
			}
		}
	}
}

func TestBadDataNamesItsCause(t *testing.T) {
	flipped := []byte(samples["dense PBF"])
	flipped[len(flipped)-1] ^= 1
	for _, c := range [][2]string{
		{"", "empty"},
		{"PK\x03\x04", "not OpenStreetMap data"},
		{"BZh9", "cut short"},
		{`<osm><way id="1"><center lat="1" lon="2"/><nd ref="1"/></way></osm>`, "no coordinates"},
		{`{"elements":[{"center":{"lat":1,"lon":2},"nodes":[1,2]}]}`, "no coordinates"},
		{pbfHeader, "no coordinates"},
		{`<?xml version="1.0" encoding="ISO-8859-1"?><osm/>`, `it declares the encoding "ISO-8859-1"`},
		{"<!DOCTYPE HTML><html><head><title>406 Not Acceptable</title></head></html>", "give curl -A"},
		{"<html><title>429 Too Many Requests</title></html>", "30 seconds"},
		{`<html><strong>Error</strong>: runtime error: Dispatcher_Client::request_read_and_idx::rate_limited.</html>`, "30 seconds"},
		{"<osm><node" + strings.Repeat(` a=""`, maxTokenBytes/4), "1 MiB"},
		{`{"elements":` + strings.Repeat("[", 100), "16 deep"},
		{"<gpx/>", "<gpx>"},
		{`{"type":"FeatureCollection"}`, "elements"},
		{`<osm generator="reprise"/>`, "an export of reprise"},
		{`<osm><node lat="48,1" lon="11,5"/></osm>`, `lat="48,1"`},
		{`<osm><remark> runtime error: Query timed out in "query" at line 2 </remark></osm>`, "Query timed out"},
		{`{"elements":[],"remark":"runtime error: Query run out of memory"}`, "out of memory"},
		{`<?xml version="1.0"?><html><p>ODbL</p><p><strong style="x">Error</strong>: line 3: parse error</p></html>`, `"line 3: parse error"`},
		{"<html><title>504 Gateway Time-out</title><hr>", "504 Gateway"},
		{"<osm>" + strings.Repeat("<a>", 100), "16 deep"},
		{"<osm><note>" + strings.Repeat("x", 2*maxTokenBytes), "1 MiB"},
		{string(flipped), "block 3"},
		{pbfHeader + "\x7f\xff\xff\xff", "limit"},
		{pbfHeader + block("OSMData", number(2, 1<<40)+zipped("")[2:]), "limit"},
		{pbfHeader + block("OSMData", nested(6, "lz4")), "osmium cat"},
		{pbfHeader + block("OSMData", nested(1, nested(2, nested(2, nested(8, deltas(1)))))), "malformed"},
		{block("OSMHeader", nested(1, nested(4, "Quads"))), "Quads"},
	} {
		_, err := read(t, c[0])
		testkit.Says(t, err, c[1])
	}
}

func TestAFolderGivesItsPackedFilesAndNamesTheRest(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.osm.bz2", "b/c.OSM.GZ", "d.o5m", "e.tar.gz", "Thumbs.db", "._a.osm"} {
		testkit.Write(t, filepath.Join(dir, name), "x")
	}
	files, notes, err := Files([]string{dir})
	if err != nil || len(files) != 2 || len(notes) != 1 || !strings.HasSuffix(notes[0], "and not d.o5m, e.tar.gz") {
		t.Errorf("got %q, %q, %v", files, notes, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range samples {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		cells, _ := read(t, data)
		for _, c := range cells {
			if max(c.Row, -c.Row) > 90e7 || max(c.Column, -c.Column) > 180e7 {
				t.Fatalf("%v is not on Earth", c)
			}
		}
	})
}
