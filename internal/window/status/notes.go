package status

import (
	"fmt"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

var versionNeeded = Note{Tone: Warn, Text: "Nothing can be installed until City maps knows your game's version."}

// notes say what is true of the city, whatever its job does.
func (c City) notes() (notes []Note) {
	add := func(applies bool, n Note) {
		if applies {
			notes = append(notes, n)
		}
	}
	remedy := "No other version is offered for your game."
	if c.State == installer.StateUpdateAvailable {
		remedy = "You can replace it with version " + c.Version + "."
	}
	// A Verify that has found the damage says so itself.
	add(c.Damaged && c.Job.Failure.Kind != cause.Damaged, Note{Tone: Bad, Text: explanations[cause.Damaged]})
	add(c.Unfit != "", Note{Tone: Bad, Text: "What is installed is not made for this version of the game. " + remedy, Detail: c.Unfit})
	add(c.Withdrawn, Note{Tone: Warn, Text: "Version " + c.InstalledVersion + " was withdrawn by its maker. " + remedy})
	add(c.IsInstalled() && c.InstalledSHA256 == "", Note{Tone: Warn, Text: "It was placed by hand or by the game, so it can't be checked."})
	add(c.Warning != "", Note{Tone: Warn, Text: c.Warning})
	add(c.Downgrade, Note{Tone: Plain, Text: "The list of cities has only " + olderPack(c.City) + "."})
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

// DowngradeText says why an install of the city would be a downgrade. It has no full stop.
func DowngradeText(c installer.City) string {
	return fmt.Sprintf("%s %s is installed, and the list of cities has only %s", c.Title, c.InstalledVersion, olderPack(c))
}

// olderPack names what a downgrade would install.
func olderPack(c installer.City) string {
	if pack.CompareVersions(c.Version, c.InstalledVersion) == 0 {
		return "an older build of " + c.Version
	}
	return "the older " + c.Version
}
