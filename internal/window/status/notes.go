package status

import (
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
)

var versionNeeded = Note{Tone: Warn, Text: "Nothing can be installed until City maps knows your game's version."}

// notes say what is true of the city, whatever its job does.
func (c City) notes() (notes []Note) {
	add := func(applies bool, n Note) {
		if applies {
			notes = append(notes, n)
		}
	}
	wayOut, wayOutInTerminal := "No other version is offered for your game.", "no other version is offered for this game"
	if c.State == installer.StateUpdateAvailable {
		wayOut = "Version " + c.Version + " takes its place."
		wayOutInTerminal = "citymaps update replaces it with " + c.Version
	}
	installed := c.Title + " " + c.InstalledVersion
	add(c.Damaged && c.Job.Failure.Kind != cause.Damaged, Note{
		Tone: Bad, Text: explain(cause.Damaged, ""), InTerminal: c.Title + " is damaged; use citymaps repair",
	})
	add(c.Unfit != "", Note{
		Tone: Bad, Text: "What is installed is not made for this version of the game. " + wayOut, Detail: c.Unfit,
		InTerminal: installed + " doesn't fit this game: " + c.Unfit + "; " + wayOutInTerminal,
	})
	add(c.Withdrawn, Note{
		Tone: Warn, Text: "Version " + c.InstalledVersion + " was withdrawn by its maker. " + wayOut,
		InTerminal: installed + " was withdrawn; " + wayOutInTerminal,
	})
	add(c.IsInstalled() && c.InstalledSHA256 == "", Note{Tone: Warn, Text: "It was placed by hand or by the game, so it can't be checked."})
	add(c.Warning != "", Note{Tone: Warn, Text: c.Warning, InTerminal: c.Title + ": " + c.Warning})
	add(c.Downgrade, Note{Tone: Plain, Text: "The list of cities has only " + OlderPack(c.City) + "."})
	add(c.Reason != "" && c.State != installer.StateBase && !c.Withdrawn && c.Unfit == "",
		Note{Tone: Plain, Text: "This map can't be downloaded: " + c.Reason + ".", Detail: c.Fault})
	add(c.Reason == "" && c.Game.NoInstall != "", Note{Tone: Warn, Text: c.Game.NoInstall + "."})
	add(c.canGet() && c.Game.needsVersion(), versionNeeded)
	add(c.canGet() && c.needsBrowser(), Note{Tone: Plain, Text: "You will be given a link, to download it from " + hostName(c.Host) + " in your browser."})
	return notes
}

func (c City) needsBrowser() bool {
	return c.Page != "" && c.Downloaded < c.Size && (c.State != installer.StateInstalled || c.Downgrade)
}

func (c City) facts() []Fact {
	installed := c.InstalledVersion
	if installed != "" && c.InstalledNeeds != "" {
		installed += ", for LifePlay " + c.InstalledNeeds
	}
	facts := []Fact{{Name: "Country", Value: c.Facts.Country}, {Name: "Map", Value: c.extent()}, {Name: "Installed", Value: installed}}
	if c.Reason == "" {
		facts = append(facts,
			Fact{Name: "Download", Value: fmt.Sprintf("%s, version %s, from %s", size(c.Size), c.Version, hostName(c.Host))},
			Fact{Name: "Needs", Value: Needs(c.City)})
	}
	if c.State != installer.StateInstalled && c.Downloaded > 0 {
		facts = append(facts, Fact{Name: "Kept so far", Value: size(c.Downloaded)})
	}
	facts = append(facts, Fact{"Name in the game", c.Name, true}, Fact{"Made from", c.Source, true})
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Value == "" })
}

// Needs names the game that the offered pack runs on, or is empty.
func Needs(c installer.City) string {
	if c.Needs == "" {
		return ""
	}
	return "LifePlay " + c.Needs + " or newer"
}

// Explain returns an error that is not a host's in the player's words.
func Explain(err error) string { return explain(cause.Of(err), "") }

// explain returns a failure in the player's words. The host is the one that was asked, if any.
func explain(kind cause.Kind, host string) string {
	switch kind {
	case cause.NoConnection:
		return host + " can't be reached. Check your connection."
	case cause.HostBusy:
		return host + " is having trouble. Try again later."
	case cause.NotOnHost:
		return host + " doesn't have this map any more. Tell its maker."
	case cause.PageOnHost:
		return host + " only gives this map to a browser."
	case cause.OtherFileOnHost:
		return "The download is not the file that was published. Try again later."
	case cause.ZipGone:
		return "This version can no longer be downloaded. If you have its zip, put it in your Downloads folder and try again. Otherwise, update or uninstall the map."
	case cause.BadPack:
		return "This map is faulty, so it was not installed. Tell its maker."
	case cause.OtherEngine:
		return "That version of the map would crash your version of the game, so nothing was changed."
	case cause.NewerGame:
		return "That version of the map needs a newer LifePlay. Update the game first."
	case cause.OtherGame:
		return "That version of the map is not made for your version of the game, so nothing was changed."
	case cause.UnknownVersion:
		return versionNeeded.Text
	case cause.Withdrawn:
		return "That version of the map was withdrawn by its maker, so nothing was changed."
	case cause.Damaged:
		return "Some of its files are missing or changed."
	case cause.DamagedBackup:
		return "That copy is too damaged for the game to load, so nothing was changed."
	case cause.ListChanged:
		return "This map has changed since you accepted it, so nothing was done."
	case cause.CityChanged:
		return "This map had been changed meanwhile, so nothing was done."
	case cause.GameGone:
		return "The game was moved, so nothing was changed."
	case cause.Unplugged:
		return "Part of the game is on a drive that isn't connected. Connect it, and try again."
	case cause.Locked:
		return "Another City maps is at work on this game. Try again when it has finished."
	case cause.DiskFull:
		return "The disk is full. Free some space, and try again."
	case cause.FileBusy:
		return "The game or an antivirus is using these files. Close the game, and try again."
	case cause.ReadOnly:
		return "Windows doesn't let you change the game's folder. Move the game out of Program Files."
	}
	return "This didn't work. The details say why."
}
