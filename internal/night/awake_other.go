//go:build !windows

package night

func keepAwake() (release func()) { return func() {} }
