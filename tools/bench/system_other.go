//go:build !linux

package main

import (
	"os"
	"runtime"
)

// Peak memory is read from Linux alone. Elsewhere the inputs can still be generated.
const canMeasure = false

func peakBytes(*os.ProcessState) int64 { return 0 }

func flushDisks() {}

func machine() string { return runtime.GOOS }
