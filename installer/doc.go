// Package installer fetches, checks and places ("poses") LifePlay's city packs, and
// never deletes or overwrites a download, an installed file or anything of the player's.
//
// A player's program calls [Open], then works with the cities of the [Installer]. Pack
// production uses the same checks through [CheckPack] and [TryPack], and writes the
// index through [Index].
package installer
