package status

import (
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

const unknownGame = "City maps doesn't know your game's version: check it first, or enter it in Set-up."

// notes say what holds of the city whatever its job does.
func (c City) notes() (notes []Note) {
	add := func(applies bool, n Note) {
		if applies {
			notes = append(notes, n)
		}
	}
	d := c.details()
	add(c.Damaged && c.Job.Kind != cause.Damaged, Note{Tone: Bad, Text: explain(cause.Damaged, ""), Warning: c.Name + " is damaged: install it again"})
	if d.Unfit != nil {
		why, _ := hint.Split(d.Unfit)
		add(true, Note{Tone: Bad, Text: "What is installed is not made for this version of the game.", Detail: why, Warning: c.Name + " doesn't fit this game: " + why})
	}
	add(c.needsNewerGame(), Note{Tone: Warn, Text: "This update needs " + c.Needs() + ". " + unknownGame, Warning: c.NewerGameWarning()})
	add(c.IsInstalled() && c.InstalledSHA256 == "", Note{Tone: Warn, Text: "It was placed by hand or by the game, so it can't be checked."})
	if c.Warning != "" {
		add(true, Note{Tone: Warn, Text: sentence(c.Warning), Warning: c.Name + ": " + c.Warning})
	}
	add(c.Downgrade, Note{Tone: Plain, Text: "The list of cities has only " + OlderPack(c.City) + "."})
	add(c.Reason != "" && c.State != installer.StateBase, Note{Tone: Plain, Text: "This map can't be downloaded: " + c.Reason + "."})
	add(c.Reason == "" && c.Game.NoInstall != "", Note{Tone: Warn, Text: c.Game.NoInstall + "."})
	add(c.canGet() && c.needsBrowser(), Note{Tone: Plain, Text: "You will be given a link to open, and the name of the file to save."})
	return notes
}

// NewerGameWarning is for a terminal. It is empty unless the city's update may be for a later game than the player's.
func (c City) NewerGameWarning() string {
	if !c.needsNewerGame() {
		return ""
	}
	return "the update of " + c.Name + " needs " + c.Needs() + ": check your game's version, or give it with --game-version"
}

func (c City) needsBrowser() bool {
	return c.Page != "" && c.Downloaded < c.Size && (c.State != installer.StateInstalled || c.Downgrade)
}

// OlderPack names what a downgrade would install.
func OlderPack(c installer.City) string {
	if installer.CompareVersions(c.Version, c.InstalledVersion) == 0 {
		return "an older build of " + c.Version
	}
	return "the older " + c.Version
}

func (c City) facts() []Fact {
	facts := []Fact{{"Country", c.Facts.Country}, {"Map", c.extent()}, {"Installed", c.InstalledVersion}}
	if needs := c.details().InstalledNeeds; needs != "" && c.InstalledVersion != "" {
		facts[2].Value += ", for LifePlay " + needs
	}
	if c.Size > 0 && c.Host != "" {
		facts = append(facts, Fact{"Download", fmt.Sprintf("%s, version %s, from %s", size(c.Size), c.Version, c.Host)}, Fact{"Needs", c.Needs()})
	}
	if c.State != installer.StateInstalled && c.Downloaded > 0 {
		facts = append(facts, Fact{"Kept so far", size(c.Downloaded)})
	}
	return slices.DeleteFunc(append(facts, Fact{"Provenance", c.Source}), func(f Fact) bool { return f.Value == "" })
}

// Needs names the game that the index's pack runs on, or is empty.
func (c City) Needs() string {
	if needs := c.details().Needs; needs != "" {
		return "LifePlay " + needs + " or newer"
	}
	return ""
}

// explain returns a failure in a sentence for players. The host is the one that was asked, if any.
func explain(kind cause.Kind, host string) string {
	switch kind {
	case cause.NoConnection:
		return "The download from " + host + " could not go on: check your connection, and try again."
	case cause.HostBusy:
		return host + " is having trouble: try again in a while."
	case cause.NotOnHost:
		return host + " doesn't have this map any more: its maker must publish it again."
	case cause.PageOnHost:
		return host + " sent a web page instead of the map: get it in your browser."
	case cause.OtherFileOnHost:
		return host + " has another file than your list of cities names: try again later, or get a newer list."
	case cause.ZipGone:
		return "The zip that it was installed from is gone: put it in your Downloads folder and try again, or uninstall the map."
	case cause.BadPack:
		return "This map is faulty, so it was not installed: tell its maker."
	case cause.OtherEngine:
		return "That version of the map is made for another engine and would crash the game, so nothing was changed."
	case cause.NewerGame:
		return "That version of the map needs a newer LifePlay: update the game, and then its version in Set-up."
	case cause.Damaged:
		return "Some of its files are missing or changed."
	case cause.ListChanged:
		return "This map has changed since you accepted it, so nothing was done."
	case cause.CityChanged:
		return "This map had been changed meanwhile, so nothing was done."
	case cause.GameGone:
		return "The game was moved, so nothing was changed."
	case cause.Unplugged:
		return "Part of the game is on a drive that isn't connected: connect it, and try again."
	case cause.Locked:
		return "Another City maps is at work on this game: try again when it has finished."
	case cause.DiskFull:
		return "The disk is full: free some space, and try again."
	case cause.FileBusy:
		return "The game or an antivirus is using these files: close the game, and try again."
	case cause.ReadOnly:
		return "You may not change the game's folder: move the game out of Program Files, or get that right."
	}
	return "This didn't work: the details say why."
}
