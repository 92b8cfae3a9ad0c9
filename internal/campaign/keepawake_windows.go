package campaign

import (
	"runtime"

	"golang.org/x/sys/windows"
)

var setThreadExecutionState = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadExecutionState")

// keepAwake keeps Windows from sleeping until release is called. The screen may still turn off.
func keepAwake() (release func()) {
	const continuous, systemRequired = 0x80000000, 0x1
	done := make(chan struct{})
	go func() {
		// The request belongs to a thread. This one stays locked, and ends with its goroutine.
		runtime.LockOSThread()
		_, _, _ = setThreadExecutionState.Call(continuous | systemRequired)
		<-done
		_, _, _ = setThreadExecutionState.Call(continuous)
	}()
	return func() { close(done) }
}
