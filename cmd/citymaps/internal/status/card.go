package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/installer"
)

func (c City) badges(row *Row) []Badge {
	badges := []Badge{}
	add := func(applies bool, tone Tone, text string) {
		if applies {
			badges = append(badges, Badge{Tone: tone, Text: text})
		}
	}
	if c.isBusy() || c.state() == Failed {
		badges = append(badges, Badge{row.Tone, row.Phase, c.Job.Phase == queue.Running})
	}
	add(c.Damaged, Bad, "Damaged")
	add(c.details().Unfit != nil, Bad, "Doesn't fit this game")
	if c.isBusy() {
		return badges
	}
	isUpdate := c.State == installer.StateUpdateAvailable
	isNewBuild := installer.CompareVersions(c.Version, c.InstalledVersion) == 0
	isHeld := (isUpdate || c.State == installer.StateDownloadable) && c.Downloaded > 0
	add(c.Restart, Restart, "Restart required")
	add(isUpdate && isNewBuild, Good, "Update: new build")
	add(isUpdate && !isNewBuild, Good, "Update to "+c.Version)
	add(c.needsNewerGame(), Warn, "Needs LifePlay "+c.details().Needs)
	add(c.IsInstalled() && c.InstalledSHA256 == "", Plain, "Not checked")
	add(c.Warning != "", Warn, "Another copy")
	add(isHeld && c.Downloaded == c.Size, Plain, "Downloaded")
	add(isHeld && c.Downloaded < c.Size, Plain, fmt.Sprintf("%d%% downloaded", 100*c.Downloaded/max(c.Size, 1)))
	return badges
}

// lines describe the city. If its job needs the player, the cause takes the place of all but the first.
func (c City) lines(s Status) []Note {
	var texts []string
	switch {
	case c.State == installer.StateBase:
		texts = []string{"Comes with the game"}
	case c.IsInstalled() && c.InstalledVersion == "":
		texts = []string{joined(s.Subtitle, "Installed", c.Facts.Country)}
	case c.IsInstalled():
		texts = []string{joined(s.Subtitle, "Version "+c.InstalledVersion, c.Facts.Country)}
	case c.State == installer.StateUnavailable && c.CanRollBack:
		texts = []string{s.Subtitle, sentence(c.Reason), "It can be brought back."}
	case c.State == installer.StateUnavailable:
		texts = []string{s.Subtitle, sentence(c.Reason)}
	default:
		texts = []string{joined(s.Subtitle, cmp.Or(c.Facts.Country, "Version "+c.Version), size(c.Size)), c.extent()}
	}
	lines := []Note{}
	for _, text := range slices.DeleteFunc(texts, isEmpty) {
		lines = append(lines, Note{Tone: Plain, Text: text})
	}
	if s.State == Failed || c.Job.Phase == queue.Waiting && c.Job.File.Text != "" {
		lines = append(lines[:min(1, len(lines))], Note{Tone: s.Row.Notes[0].Tone, Text: s.Row.Notes[0].Text})
	}
	return lines
}

func (c City) extent() string {
	var extent, buildings string
	if c.Facts.Width > 0 && c.Facts.Height > 0 {
		extent = fmt.Sprintf("%.1f × %.1f km", float64(c.Facts.Width)/1000, float64(c.Facts.Height)/1000)
	}
	if c.Facts.Buildings > 0 {
		buildings = humanize.Comma(int64(c.Facts.Buildings)) + " buildings"
	}
	return joined(extent, buildings)
}

func isEmpty(text string) bool { return text == "" }

func joined(parts ...string) string { return strings.Join(slices.DeleteFunc(parts, isEmpty), " · ") }

// size spells bytes as the page's progress does.
func size(bytes int64) string {
	if bytes >= 1e9 {
		return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
	}
	return fmt.Sprintf("%.1f MB", max(float64(bytes)/1e6, 0.1))
}

// sentence gives an error's text a capital and a full stop.
func sentence(text string) string {
	first, width := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[width:], ".") + "."
}
