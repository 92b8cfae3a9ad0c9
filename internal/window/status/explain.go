package status

import (
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cause"
)

// explanations say each kind of failure in the player's words.
var explanations = map[cause.Kind]string{
	cause.NoConnection:    "{host} can't be reached. Check your connection.",
	cause.HostBusy:        "{host} is having trouble. Try again later.",
	cause.NotOnHost:       "{host} doesn't have this map any more. Tell its maker.",
	cause.PageOnHost:      "{host} only gives this map to a browser.",
	cause.OtherFileOnHost: "The download is not the file that was published. Try again later.",
	cause.ZipGone:         "This version can no longer be downloaded. If you have its zip, put it in your Downloads folder and try again. Otherwise, uninstall the map, or update it if you can.",
	cause.BadPack:         "This map is faulty, so it was not installed. Tell its maker.",
	cause.OtherEngine:     "That version of the map would crash your version of the game, so nothing was changed.",
	cause.NewerGame:       "That version of the map needs a newer LifePlay. Update the game first.",
	cause.OtherGame:       "That version of the map is not made for your version of the game, so nothing was changed.",
	cause.UnknownVersion:  versionNeeded.Text,
	cause.Withdrawn:       "That version of the map was withdrawn by its maker, so nothing was changed.",
	cause.Damaged:         "Some of its files are missing or changed.",
	cause.DamagedBackup:   "That copy is too damaged for the game to load, so nothing was changed.",
	cause.ListChanged:     "The version on offer has changed since you accepted it, so nothing was done.",
	cause.CityChanged:     "This map had been changed meanwhile, so nothing was done.",
	cause.GameGone:        "The game was moved, so nothing was changed.",
	cause.Unplugged:       "Part of the game is on a drive that isn't connected. Connect it, and try again.",
	cause.Locked:          "Another City maps is at work on this game. Try again when it has finished.",
	cause.DiskFull:        "The disk is full. Free some space, and try again.",
	cause.FileBusy:        "The game or an antivirus is using these files. Close the game, and try again.",
	cause.ReadOnly:        "Windows doesn't let you change the game's folder. Move the game out of Program Files.",
}

// Explain returns a failure in the player's words. The host is the one that was asked, if any.
func Explain(kind cause.Kind, host string) string {
	text, known := explanations[kind]
	if !known {
		return "This didn't work. The details say why."
	}
	return strings.ReplaceAll(text, "{host}", host)
}
