//go:build !windows

package campaign

// Start does nothing but on Windows.
func Start() (release func()) { return func() {} }
