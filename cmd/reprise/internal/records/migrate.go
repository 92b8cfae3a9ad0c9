package records

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/convert"
)

// format1Settings are a city's options in format 1 of state.json.
type format1Settings struct {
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
	Command string
}

func (s format1Settings) values(resolve func(string) string) options.Values {
	p, r, v := s.Provenance, s.Recipe, options.Values{}
	for o, text := range map[*options.Option]string{
		options.Collection: p.Collection, options.CollectionURL: p.CollectionURL, options.Sources: p.Sources, options.Template: p.Template,
		options.Version: r.Version, options.GameVersion: r.GameVersion, options.ForGame: r.ForGame, options.EngineVersion: r.EngineVersion,
		options.ClassicLine: r.ClassicLine, options.InheritedText: r.InheritedText, options.LicenceText: r.LicenceText,
		options.New: fmt.Sprint(r.New), options.AllowPlaceholder: fmt.Sprint(r.AllowPlaceholder), options.Bytes: fmt.Sprintf("%d:%d", r.Bytes[0], r.Bytes[1]),
	} {
		if text != "" && text != "0:0" {
			v.Set(o, text)
		}
	}
	v.Set(options.Inputs, s.Inputs...)
	v.Set(options.Packs, s.Packs...)
	v = v.MapPaths(resolve)

	// Only its command line has the engine and the links.
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	v.AddFlags(flags, options.Of(func(o *options.Option) bool { return o.Scope == options.Repeated && o != options.Inputs })...)
	_ = flags.Parse(options.Split(s.Command)) // it only serves for advice
	return v
}

// memoryOfRuns stands in for state.json, out of the failures and notes in run.json and night.json.
func memoryOfRuns(work string, night Night) *Memory {
	m := storedMemory{LastRun: LastRun{Notes: night.Notes}}.memory(work)
	failed, notes, _ := convert.LastRun(work) // one that can't be read tells of none
	for _, note := range notes {
		m.LastRun.Notes = append(m.LastRun.Notes, note.Text)
	}
	for _, city := range failed {
		c := m.City(city.Name)
		c.Stage, c.Failure = Converting, NewFailure(city.Err)
	}
	for _, row := range night.Cities {
		c := m.City(row.City)
		c.Finished, c.Seconds = row.Finished, row.Seconds
		if row.State == "failed" {
			c.Stage, c.Failure = Packing, Failure{Cause: row.Cause}
		}
	}
	return m
}
