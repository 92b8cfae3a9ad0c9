package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

func arguments() []string {
	line := windows.UTF16PtrToString(windows.GetCommandLine())
	if mended := keepTrailingBackslashes(line); mended != line {
		if args, err := windows.DecomposeCommandLine(mended); err == nil {
			return args[1:]
		}
	}
	return os.Args[1:]
}
