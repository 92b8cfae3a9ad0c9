package safefile

import (
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestReadSmallWaitsForAFileThatAnotherProgramHolds(t *testing.T) {
	path := testkit.Write(t, filepath.Join(t.TempDir(), "state.json"), "whole")
	const shareNothing = 0
	held, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.GENERIC_READ, shareNothing, nil, windows.OPEN_EXISTING, 0, 0)
	testkit.OK(t, err)
	time.AfterFunc(200*time.Millisecond, func() { _ = windows.CloseHandle(held) })
	if data, err := ReadSmall(path, 100); string(data) != "whole" {
		t.Errorf("got %q, %v", data, err)
	}
}
