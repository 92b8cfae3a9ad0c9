package records

import (
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// The sample is never regenerated: later versions must go on reading it.
func TestFormat1OfNightOpensWhole(t *testing.T) {
	dir := filepath.Join("testdata", "format1")
	night, err := readNight(dir)
	testkit.OK(t, err)
	if data, _ := jsonfile.Encode(night); string(data) != testkit.Read(t, dir, NightName) {
		t.Errorf("got %s", data)
	}
}
