//go:build !linux

package safefile

import "testing"

func dropRoot(*testing.T) {}
