//go:build !windows

package campaign

// keepAwake does nothing except on Windows.
func keepAwake() (release func()) { return func() {} }
