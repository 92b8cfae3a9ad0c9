package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestRemoveEachFollowsNoLink(t *testing.T) {
	scratch, kept := filepath.Join(t.TempDir(), "scratch"), filepath.Join(t.TempDir(), "kept.txt")
	err := errors.Join(os.MkdirAll(filepath.Join(scratch, "a"), 0o777),
		os.WriteFile(filepath.Join(scratch, "a", "b"), nil, 0o444), os.WriteFile(kept, nil, 0o666))
	if err != nil {
		t.Fatal(err)
	}
	_ = os.Symlink(filepath.Dir(kept), filepath.Join(scratch, "link")) // Windows may not allow it
	if err := removeEach(scratch); err != nil || Exists(scratch) || !Exists(kept) {
		t.Errorf("got %v; the scratch exists: %v; the linked file exists: %v", err, Exists(scratch), Exists(kept))
	}
}
