//go:build !windows

package cli

import "os"

func arguments() []string { return os.Args[1:] }
