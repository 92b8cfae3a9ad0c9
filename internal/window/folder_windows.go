package window

import "golang.org/x/sys/windows"

func openFolder(dir string) error {
	path, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return err
	}
	// Unlike the default verb, this one can't start a program.
	return windows.ShellExecute(0, windows.StringToUTF16Ptr("explore"), path, nil, nil, windows.SW_SHOWNORMAL)
}
