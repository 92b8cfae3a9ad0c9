package safefile

import (
	"os"
	"strings"
	"testing"
)

func TestClaimKeepsOthersOutAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	leftover := DraftName(dir)
	if err := os.Mkdir(leftover, 0o777); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		unlock, err := Claim(dir)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Claim(dir); err == nil || !strings.Contains(err.Error(), "another run") {
			t.Errorf("a second claim gave %v", err)
		}
		unlock()
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("left behind: %v", entries)
	}
}
