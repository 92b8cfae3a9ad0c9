package migrate

import (
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func (f format1Options) options() options {
	p, r := f.Provenance, f.Recipe
	o := options{settings.Inputs.Name: f.Inputs, settings.Packs.Name: f.Packs}
	for k, value := range map[*settings.Key]string{
		settings.Collection: p.Collection, settings.CollectionURL: p.CollectionURL, settings.Sources: p.Sources, settings.Template: p.Template,
		settings.Version: r.Version, settings.GameVersion: r.GameVersion, settings.ForGame: r.ForGame, settings.EngineVersion: r.EngineVersion,
		settings.ClassicLine: r.ClassicLine, settings.InheritedText: r.InheritedText, settings.LicenceText: r.LicenceText,
		settings.New: switchValue(r.New), settings.AllowPlaceholder: switchValue(r.AllowPlaceholder), settings.Bytes: rangeValue(r.Bytes),
	} {
		o.set(k, value)
	}
	return o
}

var pathOptions = []*settings.Key{settings.Inputs, settings.Packs, settings.Sources, settings.Template, settings.InheritedText, settings.LicenceText}

// readState returns what the folder remembered, with its paths as the current folder sees them.
func (m *Migration) readState() oldState {
	var night oldNight
	if !hasCurrentNight(m.opts.Dir) {
		night, _ = readOld[oldNight](m, filepath.Join(m.opts.Dir, nightName), 1, "reprise may not know its own PRODUCTION.csv")
	}
	state, ok := readOld[oldState](m, filepath.Join(m.opts.Work, stateName), 2, "the options come from its copy in "+nightName+", or else from the conversions and the recipes")
	hasCopy := night.State != nil && safefile.Same(safefile.Resolve(m.opts.Dir, night.Work), m.opts.Work)
	if !ok && hasCopy {
		state = *night.State
	} else if !ok {
		state = m.stateOfLastRun(night)
	}
	journal, _ := readOld[tableHashes](m, m.journalPath(), 1, "reprise may not know its own PRODUCTION.csv")
	// The last of these that has any hashes is the most recent.
	for _, tables := range [][]string{state.Tables, night.Tables, journal.Tables} {
		if len(tables) > 0 {
			m.tableHashes = tables
		}
	}
	for _, old := range state.Settings {
		state.Options = append(state.Options, old.options())
	}
	for _, o := range state.Options {
		for _, k := range pathOptions {
			for i, path := range o[k.Name] {
				o[k.Name][i] = resolve(m.opts.Work, path)
			}
		}
	}
	return state
}

// stateOfLastRun stands in for state.json, with the failures and the times that run.json and night.json have.
func (m *Migration) stateOfLastRun(night oldNight) oldState {
	cities := map[string]oldCityState{}
	for _, row := range night.Cities {
		c := oldCityState{Name: row.City, Options: -1, Finished: row.Finished, Seconds: row.Seconds}
		// A row's state is "failed" for a city that is out of date too. Its status, where it has one, tells them apart.
		if row.State == "failed" && slices.Contains([]string{"", "failed"}, row.Status) {
			c.FailedAt, c.Failure.Cause = "pack", row.Cause
		}
		cities[names.Fold(row.City)] = c
	}
	run, _ := readOld[oldRun](m, filepath.Join(m.opts.Work, runName), 1, "the failures of the last conversion are forgotten")
	for _, failure := range run.Failures {
		c := cities[names.Fold(failure.City)]
		c.Name, c.Options = failure.City, -1
		c.FailedAt, c.Failure.Cause = "convert", failure.Cause
		cities[names.Fold(failure.City)] = c
	}
	return oldState{Cities: cities}
}

// folderOptions returns the options that the folder gave a new city.
func (s oldState) folderOptions() options {
	o := options{}
	for _, k := range slices.Concat(provenanceKeys, engineKeys, []*settings.Key{settings.Inputs, settings.Packs, settings.Sources}) {
		if len(s.Options) > 0 && s.Options[0].has(k) {
			o[k.Name] = s.Options[0][k.Name]
		}
	}
	return o
}

// optionsOf returns the options that the folder remembered for a city.
func (s oldState) optionsOf(city string) options {
	c, known := s.Cities[names.Fold(city)]
	if !known || c.Options < 0 || c.Options >= len(s.Options) {
		return s.folderOptions()
	}
	return s.Options[c.Options]
}

// resolve returns a stored path as the current folder sees it. A relative one stays
// relative, so that the settings get one too and the folders can still move together.
// If the current folder is on another drive, the result is a full path.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.FromSlash(safefile.Relative(".", safefile.Resolve(dir, path)))
}
