package fetch

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// BrowserFolder returns the player's Downloads folder, wherever it has been moved.
func BrowserFolder() string {
	if dir, err := windows.KnownFolderPath(windows.FOLDERID_Downloads, windows.KF_FLAG_DONT_VERIFY); err == nil {
		return dir
	}
	return filepath.Join(os.Getenv("USERPROFILE"), "Downloads")
}

func systemProxy() (servers, exceptions string) {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Internet Settings`, registry.QUERY_VALUE)
	if err != nil {
		return "", ""
	}
	defer key.Close()
	if enabled, _, _ := key.GetIntegerValue("ProxyEnable"); enabled == 0 {
		return "", ""
	}
	servers, _, _ = key.GetStringValue("ProxyServer")
	exceptions, _, _ = key.GetStringValue("ProxyOverride")
	return servers, exceptions
}
