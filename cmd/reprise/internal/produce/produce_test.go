package produce

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestNoCellIsAFormula(t *testing.T) {
	data := table([]state.Row{{City: "=1+1", State: state.Failed, Cause: "\t@x;\"é\"\n-1,+2", Warnings: []string{"-a"}}})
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

func TestTheEnginesTimeLeftFollowsItsTimedSteps(t *testing.T) {
	var shown Steps
	p := newProgress(nil, Options{Steps: func(s Steps) { shown = s }})
	p.expect("Oslo", 2)
	p.expect("Pau", 2)
	p.expect("Riga", 1)
	for _, c := range []struct {
		city, step string
		took       time.Duration
		want       Steps
	}{
		{"Oslo", "classique", time.Minute, Steps{1, 5, 4 * time.Minute}},
		{"Oslo", "cuire", time.Hour, Steps{2, 5, 2*time.Hour + time.Minute}},
		{"Pau", "classique", 0, Steps{3, 5, 2 * time.Hour}},
	} {
		if p.stepDone(c.city, c.step, c.took); shown != c.want {
			t.Errorf("after %s of %s: %+v, want %+v", c.step, c.city, shown, c.want)
		}
	}
}
