package safefile

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

func TestReadSmallWaitsForAFileThatAnotherProgramHolds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(path, []byte("whole"), 0o666); err != nil {
		t.Fatal(err)
	}
	const shareNothing = 0
	held, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.GENERIC_READ, shareNothing, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(200*time.Millisecond, func() { _ = windows.CloseHandle(held) })
	if data, err := ReadSmall(path, 100); string(data) != "whole" {
		t.Errorf("got %q, %v", data, err)
	}
}
