package campaign

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

// Source returns the city's zip as it is now, or else as it was when it was converted.
func (c *City) Source() odbl.Source {
	if c.Found.Name == "" && c.Record.Convert != nil {
		return c.Record.Convert.Source
	}
	source := c.Files.Source
	source.File = cmp.Or(source.File, c.Found.File)
	return source
}

// PackName returns the file name of the pack that the city's state is about, or else of its newest earlier pack. It may be "".
func (c *City) PackName() string {
	switch {
	case c.Plan.Current != nil:
		return c.Plan.Current.Zip
	case len(c.Files.Earlier) > 0:
		return filepath.Base(c.Files.Earlier[0].Path)
	}
	return ""
}

// entry returns the entry that players are offered, or else the newest that isn't withdrawn. It may be the zero Entry.
func (c *City) entry() catalog.Entry {
	for _, matches := range []func(catalog.Entry) bool{catalog.Entry.IsOffered, func(e catalog.Entry) bool { return !e.Withdrawn }} {
		for _, e := range c.published.Entries {
			if matches(e.Entry) {
				return e.Entry
			}
		}
	}
	return catalog.Entry{}
}

// Link returns where players get the city, or "".
func (c *City) Link() string {
	e := c.entry()
	if urls := e.URLs(); len(urls) > 0 {
		return urls[0]
	}
	return e.Page()
}

// Entries returns the entry that players are offered, after any later ones that they would get if their links worked.
func (c *City) Entries() []catalog.Entry {
	var entries []catalog.Entry
	shown := c.entry()
	for _, e := range c.published.Entries {
		if !e.Withdrawn && e.Fault == "" {
			entries = append(entries, e.Entry)
		}
		if e.SHA256 == shown.SHA256 {
			break
		}
	}
	return entries
}

// Links returns the links of the pack that players are offered, and the dead ones of any later pack.
func (c *City) Links() []catalog.Link {
	var links []catalog.Link
	for _, e := range c.Entries() {
		links = append(links, e.Links...)
	}
	return links
}

// Warnings returns what is doubtful in the city's map, its location and its pack.
func (c *City) Warnings() []string {
	var warnings []string
	if made := c.Record.Convert; made != nil {
		warnings = made.Cautions()
		if made.Totals == (odbl.Counts{}) {
			warnings = append(warnings, "the map is empty")
		}
	}
	if warning := c.Location().Warning; warning != "" {
		warnings = append(warnings, warning)
	}
	return slices.Concat(warnings, c.Plan.Warnings)
}

// EngineLog returns the path of the engine's latest log if the city has failed in the engine, or "".
func (c *City) EngineLog() string {
	if failure := c.Record.Failure; c.Plan.State != Failed || failure == nil || failure.Step != stepCook {
		return ""
	}
	var latest string
	var written time.Time
	dir := filepath.Join(c.Dir, recipe.EngineFolder)
	entries, _ := os.ReadDir(dir) // Without the folder there is no log.
	for _, e := range entries {
		info, err := e.Info()
		if err == nil && filepath.Ext(e.Name()) == ".log" && !info.ModTime().Before(written) {
			latest, written = filepath.Join(dir, e.Name()), info.ModTime()
		}
	}
	return latest
}
