//go:build !windows

package fetch

import (
	"cmp"
	"os"
	"path/filepath"
)

// BrowserFolder returns the player's Downloads folder.
func BrowserFolder() string {
	return cmp.Or(os.Getenv("XDG_DOWNLOAD_DIR"), filepath.Join(os.Getenv("HOME"), "Downloads"))
}

func systemProxy() (servers, exceptions string) { return "", "" }
