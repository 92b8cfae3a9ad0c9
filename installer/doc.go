// Package installer fetches, checks and places ("poses") LifePlay's city packs. It never
// deletes or overwrites a download, an installed file or anything of the player's.
//
// To install a city:
//
//  1. [Open] finds the game, recovers from any crash and reads the indexes.
//  2. [Installer.Cities] lists the cities with their states, and [Installer.City] finds one by name.
//  3. [Installer.Terms] returns what the player must accept. Asking is up to the caller, also before a [City].Downgrade.
//  4. [Installer.Install] downloads the pack and poses it. If it returns a [*BrowserError], offer
//     the link, and call it again with the file or the folder to watch in [GetOptions].
//
// [Installer.Verify], [Installer.Uninstall] and [Installer.Rollback] work on installed cities.
//
// Pack production applies the same checks through [TryPack], and writes the
// index through [Index].
package installer
