package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestExpandWildcards(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "maps [old]")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	for _, name := range []string{"a.zip", "B.ZIP", "c.txt"} {
		if err := os.WriteFile(in(name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got := ExpandWildcards([]string{in("*.zip"), in("*.pak"), filepath.Join(filepath.Dir(dir), "maps*", "?.txt")})
	if want := []string{in("B.ZIP"), in("a.zip"), in("*.pak"), in("c.txt")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKeepTrailingBackslashes(t *testing.T) {
	for line, want := range map[string]string{
		`r "D:\NEW Maps\" -o "E:\o t\"`: `r "D:\NEW Maps\\" -o "E:\o t\\"`,
		`r "a\" "b\" --work="c\"`:       `r "a\\" "b\\" --work="c\\"`,
		`r "D:\NEW Maps\\" -o out\`:     `r "D:\NEW Maps\\" -o out\`,
		`r --line "say \"hi\" twice"`:   `r --line "say \"hi\" twice"`,
	} {
		if got := keepTrailingBackslashes(line); got != want {
			t.Errorf("%s became %s, want %s", line, got, want)
		}
	}
}

func TestControlCharactersAreNotPrinted(t *testing.T) {
	if got := Line("a\x1b[2J\nb"); got != "a\ufffd[2J b" {
		t.Errorf("Line: %q", got)
	}
	if got := Lines("a\r\nb\x07"); got != "a\nb\ufffd" {
		t.Errorf("Lines: %q", got)
	}
}

func TestABlancIsAFlagButForTheEngineAndAfterTheFlags(t *testing.T) {
	got := respellABlanc(strings.Fields("produce -ABlanc --engine-arg -ABlanc -ablanc -- -ABlanc"))
	if want := "produce --a-blanc --engine-arg -ABlanc --a-blanc -- -ABlanc"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}
