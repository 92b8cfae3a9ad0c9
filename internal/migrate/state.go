package migrate

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// oldState is state.json. 500aa05 had none.
type oldState struct {
	// Options holds the folder's options first, and then those that some city has. Format 1 has Settings instead.
	Options  []options            `json:"options"`
	Settings []format1Options     `json:"settings"`
	Cities   map[string]cityState `json:"cities"` // by names.Fold
	Tables   []string             `json:"table_sha256"`
}

type cityState struct {
	Name     string `json:"name"`
	Options  int    `json:"settings"`  // its place in oldState.Options, or -1
	FailedAt string `json:"failed_at"` // "convert", "pack" or "index"
	Failure  struct{ Cause, Next string }
	Recook   string // the version that a --recook has begun
	Finished time.Time
	Seconds  int
}

// options holds values by their flags' names. An option that is absent was never given, and one without a value was cleared.
type options map[string][]string

func (o options) has(k *settings.Key) bool {
	_, given := o[k.Name]
	return given
}

// text returns the value of an option that takes one, or "".
func (o options) text(k *settings.Key) string {
	if len(o[k.Name]) == 0 {
		return ""
	}
	return o[k.Name][0]
}

// set gives an option its value, unless that is empty.
func (o options) set(k *settings.Key, value string) {
	if value != "" {
		o[k.Name] = []string{value}
	}
}

// format1Options are the options as 57407a9 stored them.
type format1Options struct {
	Inputs, Packs []string
	Provenance    struct {
		Collection, Sources string
		CollectionURL       string `json:"collection_url"`
		Template            string `json:"odbl_template"`
	}
	Recipe struct {
		Version          string
		New              bool
		Bytes            [2]int64
		GameVersion      string `json:"game_version"`
		ForGame          string `json:"for_game"`
		EngineVersion    string `json:"engine_version"`
		ClassicLine      string `json:"classic_line"`
		InheritedText    string `json:"inherited_text"`
		LicenceText      string `json:"licence_text"`
		AllowPlaceholder bool   `json:"allow_placeholder"`
	}
}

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

func switchValue(on bool) string {
	if on {
		return "true"
	}
	return ""
}

func rangeValue(bytes [2]int64) string {
	if bytes[1] <= 0 {
		return ""
	}
	return fmt.Sprintf("%d:%d", bytes[0], bytes[1])
}

// oldNight is night.json of format 1.
type oldNight struct {
	Work   string
	Cities []struct {
		City, State, Status, Cause string
		Finished                   time.Time
		Seconds                    int
	}
	Tables []string  `json:"table_sha256"`
	State  *oldState // a copy of state.json
}

// oldRun is run.json.
type oldRun struct {
	Failures []struct{ City, Cause string }
}

var pathOptions = []*settings.Key{settings.Inputs, settings.Packs, settings.Sources, settings.Template, settings.InheritedText, settings.LicenceText}

// readState returns what the folder remembered, with its paths as the current folder sees them.
func (m *Migration) readState() oldState {
	var night oldNight
	if !hasTodaysNight(m.opts.Dir) {
		night, _ = read[oldNight](m, filepath.Join(m.opts.Dir, nightName), 1, "reprise may not know its own PRODUCTION.csv")
	}
	state, ok := read[oldState](m, filepath.Join(m.opts.Work, stateName), 2, "the options come from its copy in "+nightName+", or else from the conversions and the recipes")
	switch {
	case ok:
	case night.State != nil && safefile.Same(safefile.Resolve(m.opts.Dir, night.Work), m.opts.Work):
		state = *night.State
	default:
		state = m.stateOfLastRun(night)
	}
	journal, _ := read[tableList](m, m.journalPath(), 1, "reprise may not know its own PRODUCTION.csv")
	for _, tables := range [][]string{state.Tables, night.Tables, journal.Tables} {
		if len(tables) > 0 {
			m.tables = tables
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
	cities := map[string]cityState{}
	for _, row := range night.Cities {
		c := cityState{Name: row.City, Options: -1, Finished: row.Finished, Seconds: row.Seconds}
		// A row's state is "failed" for a city that is out of date too. Its status, where it has one, tells them apart.
		if row.State == "failed" && slices.Contains([]string{"", "failed"}, row.Status) {
			c.FailedAt, c.Failure.Cause = "pack", row.Cause
		}
		cities[names.Fold(row.City)] = c
	}
	run, _ := read[oldRun](m, filepath.Join(m.opts.Work, runName), 1, "the failures of the last conversion are forgotten")
	for _, failure := range run.Failures {
		c := cities[names.Fold(failure.City)]
		c.Name, c.Options, c.FailedAt, c.Failure.Cause = failure.City, -1, "convert", failure.Cause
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
