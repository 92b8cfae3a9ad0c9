package uasset_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/uasset"
)

func put(data []byte, offset int, value int32) []byte {
	data = slices.Clone(data)
	binary.LittleEndian.PutUint32(data[offset:], uint32(value))
	return data
}

func twoRoads() fixtures.Map {
	line := []orb.Point{{1, 2}, {3, 4}}
	return fixtures.Map{Roads: []fixtures.Road{{Name: "first", Points: line}, {Name: "second", Points: line}}}
}

func TestErrorsLocateTheDamage(t *testing.T) {
	head, body := fixtures.Asset(twoRoads(), fixtures.AssetOptions{})
	text := bytes.Index(body, []byte("second"))
	for _, length := range []int32{1000, -1000, math.MaxInt32, math.MinInt32} {
		_, _, err := decode(head, put(body, text-4, length), whole)
		var damage *uasset.Error
		if !errors.As(err, &damage) || !damage.InUexp || damage.Offset != int64(text) || damage.Field != "Roads[1].RoadName" {
			t.Errorf("a length of %d at offset %d gave %v", length, text-4, err)
		}
	}
}

func TestAWrongCountIsNeverBelieved(t *testing.T) {
	head, body := fixtures.Asset(twoRoads(), fixtures.AssetOptions{})
	const afterArrayTag = 33
	for _, count := range []int32{-1, 0, 1, 3, math.MaxInt32} {
		_, _, err := decode(head, put(body, afterArrayTag, count), whole)
		testkit.Says(t, err, "Roads")
	}
}

func TestNodeIndicesMatchThePoints(t *testing.T) {
	m := twoRoads()
	m.Roads[1].NodeIndices = []int{0}
	head, body := fixtures.Asset(m, fixtures.AssetOptions{})
	_, _, err := decode(head, body, whole)
	testkit.Says(t, err, "Roads[1].NodeIndices", "1 for 2 points")
}

func TestLimits(t *testing.T) {
	long := fixtures.Map{Parks: []fixtures.Area{{Name: strings.Repeat("a", 1<<20)}}}
	dense := fixtures.Map{Waters: []fixtures.Area{{Points: make([]orb.Point, 1_000_001)}}}
	for says, m := range map[string]fixtures.Map{"over the limit of 1 MiB": long, "over the limit of 1000000": dense} {
		head, body := fixtures.Asset(m, fixtures.AssetOptions{})
		_, _, err := decode(head, body, whole)
		testkit.Says(t, err, says)
	}

	head, _ := fixtures.Asset(twoRoads(), fixtures.AssetOptions{})
	p, err := uasset.ReadHeader(bytes.NewReader(head), int64(len(head)))
	testkit.OK(t, err)
	testkit.Says(t, p.CheckMap(3<<30), "over the limit of 2 GiB")

	const headerSize, nameCount = 24, 41
	_, err = uasset.ReadHeader(bytes.NewReader(put(put(head, headerSize, 1<<30), nameCount, 10<<20)), 1<<30)
	testkit.Says(t, err, "over the limit of 16 MiB")

	// Each node of this type has one child: itself.
	head, body := fixtures.Asset(fixtures.Town(fixtures.TownOptions{Roads: 5}), fixtures.AssetOptions{Engine: "5.5"})
	const firstType = 1 + 8
	copy(body[firstType:], bytes.Repeat(body[firstType:firstType+12], 40))
	_, _, err = decode(head, body, whole)
	testkit.Says(t, err, "nested past the limit of 32")
}

func TestNoDeclaredSizeIsAllocated(t *testing.T) {
	head, body := fixtures.Asset(twoRoads(), fixtures.AssetOptions{})
	both := slices.Concat(head, body)
	var before, after runtime.MemStats
	for offset := range len(both) - 4 {
		damaged := put(both, offset, 900_000)
		runtime.ReadMemStats(&before)
		_, _, _ = decode(damaged[:len(head)], damaged[len(head):], whole)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 512<<10 {
			t.Fatalf("a number at offset %d of %d bytes cost %d bytes", offset, len(both), allocated)
		}
	}
}

func TestTextEncodings(t *testing.T) {
	m := fixtures.Map{Parks: []fixtures.Area{{Name: "a\xed\xa0\x80b"}, {Name: "cafX"}}}
	head, body := fixtures.Asset(m, fixtures.AssetOptions{})
	features, _, err := decode(head, bytes.Replace(body, []byte("cafX"), []byte("caf\xe9"), 1), whole)
	testkit.OK(t, err)
	if features[0].Name != "a\ufffdb" || features[1].Name != "café" {
		t.Errorf("a lone surrogate gave %q, and Latin-1 %q", features[0].Name, features[1].Name)
	}
}

func TestHeadersOfRealPackages(t *testing.T) {
	for file, want := range map[string]struct {
		engine, class string
		cooked        bool
	}{
		"editor/SiamSquare":                 {"4.16 or 4.17", "StreetMap", false},
		"editor/Munich":                     {"4.18", "StreetMap", false},
		"editor/RocAR":                      {"4.26 or 4.27", "StreetMap", false},
		"editor/Ue5Town":                    {"5.2 or 5.3", "StreetMap", false},
		"not-maps/Basic_Floor_Tile_1":       {"4.16 to 4.27", "StaticMesh", true},
		"not-maps/SM_Large_Gate_Forcefield": {"4.16 to 4.27", "StaticMesh", true},
	} {
		data := testkit.Read(t, testenv.Shared(t, "maps", filepath.FromSlash(file)+".uasset"))
		p, err := uasset.ReadHeader(strings.NewReader(data), int64(len(data)))
		testkit.OK(t, err)
		if _, ok := p.Export(want.class); !ok || p.Engine != want.engine || p.Cooked != want.cooked || p.Split != want.cooked {
			t.Errorf("%s: %s, cooked %v, split %v, exports %v", file, p.Engine, p.Cooked, p.Split, p.Exports)
		}
	}
}
