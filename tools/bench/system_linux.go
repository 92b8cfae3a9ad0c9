package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"syscall"
)

const canMeasure = true

func peakBytes(state *os.ProcessState) int64 { return state.SysUsage().(*syscall.Rusage).Maxrss * kib }

// flushDisks keeps one run's unwritten pages out of the next one's time.
func flushDisks() { syscall.Sync() }

func machine() string {
	processor := "an unknown processor"
	info, _ := os.ReadFile("/proc/cpuinfo")
	if m := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); m != nil {
		processor = string(m[1])
	}
	// Hashing is much of every case, and several times quicker with them.
	if regexp.MustCompile(`\b(sha_ni|sha2)\b`).Match(info) {
		processor += " with SHA instructions"
	} else {
		processor += " without SHA instructions"
	}
	var system syscall.Sysinfo_t
	_ = syscall.Sysinfo(&system) // it fails only for a bad address
	return fmt.Sprintf("%d cores of %s, %.0f GiB of memory, Linux, %s",
		runtime.NumCPU(), processor, float64(system.Totalram)*float64(system.Unit)/(1<<30), runtime.Version())
}
