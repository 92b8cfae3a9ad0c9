package ordered

import (
	"slices"
	"testing"
)

func TestResultsWaitTheirTurn(t *testing.T) {
	var now, inTurn []string
	r := New(4, func(s string) { now = append(now, s) }, func(s string) { inTurn = append(inTurn, s) })
	r.Put(3, "d")
	r.Put(1, "b")
	r.Put(0, "a")
	if !slices.Equal(now, []string{"d", "b", "a"}) || !slices.Equal(inTurn, []string{"a", "b"}) {
		t.Errorf("at once %v, in turn %v", now, inTurn)
	}
	if all := r.Close(); !slices.Equal(all, []string{"a", "b", "d"}) || !slices.Equal(inTurn, all) {
		t.Errorf("after Close: all %v, in turn %v", all, inTurn)
	}
}
