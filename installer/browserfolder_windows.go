package installer

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// BrowserFolder returns the player's Downloads folder, wherever it has been moved.
func BrowserFolder() string {
	if dir, err := windows.KnownFolderPath(windows.FOLDERID_Downloads, windows.KF_FLAG_DONT_VERIFY); err == nil {
		return dir
	}
	return filepath.Join(os.Getenv("USERPROFILE"), "Downloads")
}
