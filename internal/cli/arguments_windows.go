package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

func arguments() []string {
	line := windows.UTF16PtrToString(windows.GetCommandLine())
	if fixed := keepTrailingBackslashes(line); fixed != line {
		if args, err := windows.DecomposeCommandLine(fixed); err == nil {
			return args[1:]
		}
	}
	return os.Args[1:]
}
