package geodata

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/uasset"
)

// randomRing returns a star with a corner or two moved, on a grid so coarse that much of it lines up.
func randomRing(random *rand.Rand) []position {
	ring := make([]position, 3+random.IntN(1<<random.IntN(8)))
	side := int64(2 + len(ring)*random.IntN(3))
	anywhere := func() position {
		return position{X: 100 * (random.Int64N(2*side) - side), Y: 100 * (random.Int64N(2*side) - side)}
	}
	for i := range ring {
		ring[i] = anywhere()
	}
	angle := func(p position) float64 { return math.Atan2(float64(p.Y)+31, float64(p.X)+47) }
	slices.SortFunc(ring, func(a, b position) int { return cmp.Compare(angle(a), angle(b)) })
	for range random.IntN(3) {
		p := &ring[random.IntN(len(ring))]
		reach := 2 + random.Int64N(side)
		p.X, p.Y = p.X+100*(random.Int64N(2*reach)-reach), p.Y+100*(random.Int64N(2*reach)-reach)
	}
	return append(ring, ring[0])
}

func TestTheSweepAgreesWithTryingEveryPair(t *testing.T) {
	random, found := rand.New(rand.NewPCG(1, 2)), map[bool]int{}
	var o outline
	for range 6000 {
		ring := randomRing(random)
		want := o.meetsItself(ring)
		if len(o.corners) < 3 || o.doublesBack() {
			continue
		}
		found[want]++
		if o.sweep() != want || o.anyPairMeets() != want {
			t.Fatalf("sweep %v, pairs %v for %v", o.sweep(), o.anyPairMeets(), ring)
		}
	}
	if min(found[true], found[false]) < 500 {
		t.Errorf("the rings are too much alike: %v", found)
	}
}

func TestTurnIsExactAtTheLimits(t *testing.T) {
	const far = 2e9
	a, b := position{X: -far, Y: -far}, position{X: far, Y: far}
	for c, want := range map[position]int{{X: -far, Y: far}: 1, {X: far, Y: -far}: -1, {X: far - 1, Y: far - 1}: 0, {X: far - 1, Y: far}: 1} {
		if got := turn(a, b, c); got != want {
			t.Errorf("%v: got %d, want %d", c, got, want)
		}
	}
}

func TestOutlinesAreJudgedAsGEOSJudgesThem(t *testing.T) {
	ogrinfo := testenv.Program(t, "ogrinfo")
	random, text := rand.New(rand.NewPCG(3, 4)), Start("rings", odbl.Source{})
	var e Encoder
	var o outline
	var want strings.Builder
	for range 1500 {
		ring := randomRing(random)
		fmt.Fprint(&want, map[bool]int{false: 1}[o.meetsItself(ring)])
		text, _ = e.AppendAt(text, &uasset.Feature{Kind: uasset.Park}, ring, appendPositions)
	}
	path := testkit.Write(t, filepath.Join(t.TempDir(), "rings.geojson"), append(text, End...))
	out, err := exec.Command(ogrinfo, "-q", "-dialect", "sqlite", "-sql", "SELECT group_concat(ST_IsValid(geometry), '') FROM rings", path).Output()
	if err != nil || !bytes.Contains(out, []byte("= "+want.String())) {
		t.Errorf("GEOS: %s, %v\nours: %s", out, err, &want)
	}
}

// BenchmarkComb has every edge beside every other. Ten times the teeth should take about twelve times as long.
func BenchmarkComb(b *testing.B) {
	for _, corners := range []int64{100_000, 1_000_000} {
		ring := []position{{X: -1, Y: corners}, {X: -1}}
		for y := range corners {
			ring = append(ring, position{X: y % 2 * 1e7, Y: y + y%2*1e7})
		}
		ring = append(ring, ring[0])
		b.Run(fmt.Sprint(corners), func(b *testing.B) {
			for b.Loop() {
				if new(outline).meetsItself(ring) {
					b.Fatal("a comb is a sound outline")
				}
			}
		})
	}
}
