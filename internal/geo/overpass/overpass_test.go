package overpass

import (
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/uasset"
)

func TestRoadNumbersAreNotAskedForAsNames(t *testing.T) {
	for name, want := range map[string]bool{
		"M7": false, "US 101;CA 1": false, "St 2345": false, "А-108": false, "66": false,
		"West 42nd Street": true, "Zeil": true, "中央通": true, "테헤란로7길": true,
	} {
		var s Streets
		s.Add(&uasset.Feature{Kind: uasset.Road, Name: name, Points: []orb.Point{{0, 0}, {900, 700}}})
		if got := strings.Contains(string(Query([]City{{Streets: &s}})), name); got != want {
			t.Errorf("%s is asked for: %v", name, got)
		}
	}
}
