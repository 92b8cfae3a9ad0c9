//go:build !windows

package keepawake

// Start does nothing but on Windows.
func Start() (release func()) { return func() {} }
