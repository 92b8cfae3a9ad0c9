// Package installer downloads LifePlay's city packs, checks them, and places ("poses") them in the game.
// It never deletes or overwrites a download, an installed file or anything of the player's.
//
// To install a city:
//
//  1. [Open] finds the game, recovers from any crash, and reads the lists of cities.
//  2. If [Installer.Game] has no version, ask the player for it and call [Installer.SetGameVersion].
//  3. [Installer.Cities] lists the cities, and [Installer.Find] finds them by name.
//  4. [Installer.Terms] returns what the player must accept. The caller asks for that, and before a [City].Downgrade.
//  5. [Installer.Install] downloads the pack and poses it. If it returns a [*BrowserError], show the
//     link, and call it again with the file in [GetOptions].
//
// [Installer.Verify], [Installer.Repair], [Installer.Uninstall] and [Installer.Rollback] work on installed cities.
// [TryPack] is for those who make packs: it installs one into a scratch game.
package installer
