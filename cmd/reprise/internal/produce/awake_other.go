//go:build !windows

package produce

func keepAwake() (release func()) { return func() {} }
