package cli

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

// rowsOf returns what a console of that width shows after output, with one column for each character.
func rowsOf(output string, columns int) []string {
	var rows []string
	var row []rune
	column := 0
	for _, r := range output + "\n" {
		if r == '\n' || r != '\r' && column == columns {
			rows, row, column = append(rows, strings.TrimRight(string(row), " ")), nil, 0
		}
		switch r {
		case '\n':
		case '\r':
			column = 0
		default:
			row = slices.Replace(row, column, min(column+1, len(row)), r)
			column++
		}
	}
	return rows
}

// printAroundTheBar prints two results to w while bars come and go.
func printAroundTheBar(b *Bar, w io.Writer) []string {
	b.Set(strings.Repeat("a long label ", 10), 57, 100)
	b.draw()
	b.Print(w, "VILLE Berlin\n")
	b.draw()
	b.SetSteps("short", 1, 4, 0)
	b.draw()
	b.Print(w, "VILLE Pau\n")
	b.draw()
	b.Close()
	return []string{"VILLE Berlin", "VILLE Pau", ""}
}

// The Windows build runs this too, where the library's own Clear would fail it.
func TestResultsAreNotPrintedOverTheBar(t *testing.T) {
	var screen bytes.Buffer
	want := printAroundTheBar(&Bar{screen: &screen}, &screen)
	if got := rowsOf(screen.String(), defaultColumns); !slices.Equal(got, want) || !strings.Contains(screen.String(), "a long label") {
		t.Errorf("the screen shows %q after %q", got, screen.String())
	}
}

func TestSteps(t *testing.T) {
	var screen bytes.Buffer
	b := &Bar{screen: &screen}
	defer b.Close()
	for _, tc := range []struct {
		done int
		left time.Duration
		want string
	}{
		{1, 90 * time.Minute, "cuire  25% |███           | (1/4) about 1h30m left"},
		{0, 0, "cuire   0% |              | (0/4)"},
		{4, -time.Second, "cuire 100% |██████████████| (4/4)"},
		{2, 10 * time.Minute, "cuire  50% |███████       | (2/4) about 10m left"},
	} {
		b.SetSteps("cuire", tc.done, 4, tc.left)
		b.draw()
		b.mu.Lock()
		got := rowsOf(screen.String(), defaultColumns)
		b.mu.Unlock()
		if !slices.Equal(got, []string{tc.want}) {
			t.Errorf("got %q, want %q", got, tc.want)
		}
	}
}

func TestWideCharactersTakeTwoColumns(t *testing.T) {
	if got := cutToWidth("a東京b", 4); got != "a東" {
		t.Errorf("got %q", got)
	}
}
