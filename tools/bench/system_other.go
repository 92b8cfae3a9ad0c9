//go:build !linux

package main

import (
	"os"
	"runtime"
)

// Peak memory is only read on Linux. This file lets the tree build elsewhere.
const canMeasure = false

func peakBytes(*os.ProcessState) int64 { return 0 }

func flushDisks() {}

func machine() string { return runtime.GOOS }
