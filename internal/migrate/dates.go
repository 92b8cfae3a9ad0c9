package migrate

import (
	"strings"

	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// migrateDates writes the folder's list of dates, and gives a date of its own to each city that had it from elsewhere.
func (m *Migration) migrateDates(folder options, cities []*city) {
	file := m.opts.Settings
	switch path := folder.text(settings.Sources); {
	case path == "" || file.Has("", settings.Sources):
	case safefile.Exists(path):
		file.Set("", settings.Sources, path)
	default:
		m.note("the list of dates %s is gone, so each converted city keeps its date in the settings", path)
	}
	list := strings.Join(file.Get("", settings.Sources), "")
	if m.opts.Flags.Has(settings.Sources) {
		list = m.opts.Flags.Text(settings.Sources)
	}
	var dates lists.Sources
	if list != "" {
		data, err := safefile.ReadSmall(list, settings.MaxTextSize)
		if err == nil {
			dates, err = lists.ParseSources(list, data)
		}
		if err != nil {
			return // The plan reports a list that can't be read.
		}
	}
	for _, c := range cities {
		if c.conversion == nil || c.conversion.Options.Date == "" {
			continue
		}
		if dates.Date(c.conversion.Source.File) != "" || file.Has(c.name, settings.Date) {
			continue
		}
		// If the city's list was cleared, or is this list and no longer has its row, the maintainers meant the date to go.
		own := c.options.text(settings.Sources)
		hadOtherList := own != "" && (list == "" || !safefile.Same(own, list))
		if !c.options.has(settings.Sources) || hadOtherList {
			file.SetFor(c.name, settings.Date, c.conversion.Options.Date)
		}
	}
}
