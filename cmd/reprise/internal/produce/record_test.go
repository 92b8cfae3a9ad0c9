package produce

import (
	"encoding/csv"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// The sample is never regenerated: later versions must go on reading it.
func TestFormat1OpensWhole(t *testing.T) {
	dir := filepath.Join("testdata", "format1")
	r, err := readRecord(dir)
	testkit.OK(t, err)
	if data, _ := jsonfile.Encode(r); string(data) != testkit.Read(t, dir, recordName) {
		t.Errorf("got %s", data)
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	data, err := table([]row{{City: "=1+1", State: stateFailed, Cause: "\t@x;\"é\"\n-1,+2", Warnings: []string{"-a"}}})
	testkit.OK(t, err)
	text, hasBOM := strings.CutPrefix(string(data), "\ufeff")
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = ';'
	lines, err := reader.ReadAll()
	testkit.OK(t, err)
	cells := lines[1]
	if got := []string{cells[0], cells[len(cells)-2], cells[len(cells)-1]}; !hasBOM || strings.Join(got, "|") != `'=1+1|'-a| '@x;"é" -1,'+2` {
		t.Errorf("BOM %v, cells %q", hasBOM, got)
	}
}
