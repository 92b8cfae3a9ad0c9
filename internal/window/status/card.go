package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

// badges returns the card's badges. The row is that of the city's job, and is nil if it has none.
func (c City) badges(row *Row) []Badge {
	badges := []Badge{}
	add := func(applies bool, tone Tone, text string) {
		if applies {
			badges = append(badges, Badge{Tone: tone, Text: text})
		}
	}
	if c.isBusy() || c.state() == Failed {
		badges = append(badges, Badge{row.Tone, row.Phase, row.Running})
	}
	add(c.Damaged, Bad, "Damaged")
	add(c.Unfit != "", Bad, "Doesn't fit this game")
	add(c.Withdrawn, Warn, "Withdrawn")
	if c.isBusy() {
		return badges
	}
	hasUpdate := c.State == installer.StateUpdateAvailable
	hasDownload := (hasUpdate || c.State == installer.StateDownloadable) && c.Downloaded > 0
	add(c.needsRestart(), Restart, "Restart the game")
	add(hasUpdate, Good, c.updateLabel())
	add(c.IsInstalled() && c.InstalledSHA256 == "", Plain, "Not checked")
	add(c.Warning != "", Warn, "Another copy")
	add(hasDownload && c.Downloaded == c.Size, Plain, "Downloaded")
	add(hasDownload && c.Downloaded < c.Size, Plain, fmt.Sprintf("%d%% downloaded", 100*c.Downloaded/max(c.Size, 1)))
	return badges
}

// lines describe the city on its card. If its job has gone wrong, the cause replaces every line but the first.
func (c City) lines(s Status) []Note {
	var texts []string
	switch {
	case c.State == installer.StateBase:
		texts = []string{"Comes with the game"}
	case c.IsInstalled() && c.InstalledVersion == "":
		texts = []string{joined("Installed", c.Facts.Country)}
	case c.IsInstalled():
		texts = []string{joined("Version "+c.InstalledVersion, c.Facts.Country)}
	case c.State == installer.StateUnavailable && c.CanRollBack:
		texts = []string{sentence(c.Reason), "Your earlier copy is kept."}
	case c.State == installer.StateUnavailable:
		texts = []string{sentence(c.Reason)}
	default:
		texts = []string{joined(cmp.Or(c.Facts.Country, "Version "+c.Version), size(c.Size)), c.extent()}
	}
	lines := []Note{}
	for _, text := range slices.DeleteFunc(texts, isEmpty) {
		lines = append(lines, Note{Tone: Plain, Text: text})
	}
	if s.State == Failed || c.Job.Phase == queue.Waiting && c.Job.File.Text != "" {
		cause := s.Row.Notes[0]
		lines = append(lines[:min(1, len(lines))], Note{Tone: cause.Tone, Text: cause.Text})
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
