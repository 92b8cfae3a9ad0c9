package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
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

func TestRemoveAllRemovesWhatIsReadOnly(t *testing.T) {
	dropRoot(t)
	// Not t.TempDir, which may be root's alone.
	scratch, err := os.MkdirTemp("", "reprise-test-")
	if err != nil {
		t.Fatal(err)
	}
	paks := filepath.Join(scratch, "mount", "Paks")
	if err := errors.Join(os.MkdirAll(paks, 0o777), os.WriteFile(filepath.Join(paks, "a.pak"), nil, 0o444),
		os.Chmod(paks, 0), os.Chmod(filepath.Dir(paks), 0o555), os.Chmod(scratch, 0o555)); err != nil {
		t.Fatal(err)
	}
	if runtime.GOOS == "linux" && os.RemoveAll(scratch) == nil {
		t.Fatal("permissions don't bind this test")
	}
	if err := RemoveAll(scratch); err != nil || Exists(scratch) {
		t.Errorf("got %v; the scratch exists: %v", err, Exists(scratch))
	}
}
