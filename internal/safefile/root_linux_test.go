package safefile

import (
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

// dropRoot makes file permissions bind the test's goroutine, even if root runs it.
func dropRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		return
	}
	runtime.LockOSThread() // never unlocked, so the thread ends with the test
	const nobody = 65534
	if err := unix.Setfsuid(nobody); err != nil {
		t.Fatal(err)
	}
	if err := unix.Faccessat(unix.AT_FDCWD, os.TempDir(), unix.W_OK, unix.AT_EACCESS); err != nil {
		t.Skipf("only root can write to %s", os.TempDir())
	}
}
