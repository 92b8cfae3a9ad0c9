package cli

import (
	"strings"
	"testing"
)

func TestWrapCountsColumns(t *testing.T) {
	for _, c := range []struct {
		words string
		width int
		want  string
	}{
		{"Łódź Évora", 11, ">Łódź Évora"},
		{"Łódź Évora", 10, ">Łódź|  Évora"},
		{"東京 大阪", 9, ">東京|  大阪"},
		{"a 東京大阪京都", 7, ">a|  東京|  大阪|  京都"},
		{"ab", 1, ">a|  b"},
		{"a\x1bb", 9, ">a\uFFFDb"},
	} {
		if got := strings.Join(Wrap(strings.Fields(c.words), c.width, ">", "  "), "|"); got != c.want {
			t.Errorf("%q in %d columns is %q, want %q", c.words, c.width, got, c.want)
		}
	}
}
