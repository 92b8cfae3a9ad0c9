//go:build !windows

package installer

import "github.com/adrg/xdg"

// BrowserFolder returns the player's Downloads folder, whatever its name in their language.
func BrowserFolder() string { return xdg.UserDirs.Download }
