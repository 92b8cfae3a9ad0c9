package table

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestNoCellIsAFormula(t *testing.T) {
	data := encode([]records.Row{{City: "=1+1", State: "failed", Cause: "\t@x;\"é\"\n-1,+2", Warnings: []string{"-a"}}})
	text, hasBOM := strings.CutPrefix(string(data), "\ufeff")
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = ';'
	lines, err := reader.ReadAll()
	testkit.OK(t, err)
	cell := func(column string) string { return lines[1][slices.Index(columns, column)] }
	if got := []string{cell("ville"), cell("warnings"), cell("cause")}; !hasBOM || strings.Join(got, "|") != `'=1+1|'-a| '@x;"é" -1,'+2` {
		t.Errorf("BOM %v, cells %q", hasBOM, got)
	}
}
