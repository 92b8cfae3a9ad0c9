package campaign

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/report/picture"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// start says what the night will do, and writes what a kill must not lose.
func (n *night) start(ctx context.Context, cities []*City) error {
	if err := n.checkLateInputs(); err != nil {
		return err
	}
	forecast, toPack := n.forecast(cities)
	n.Notes = append(n.Notes, n.warnings(toPack)...)
	for _, note := range n.Notes {
		n.tell(note)
	}
	n.tell(forecast)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return n.recordStart(cities, len(toPack) > 0)
}

// checkLateInputs reads the files that are needed only later, so that a fault in one doesn't cost a night.
func (n *night) checkLateInputs() error {
	if _, err := n.licenceTexts(n.Catalog); err != nil {
		return err
	}
	if _, err := n.newLocator(""); err != nil {
		return err
	}
	for _, file := range publish.LinkFiles(n.Dir, n.Settings.Links) {
		if _, err := lists.ReadLinks(file); err != nil {
			return err
		}
	}
	return nil
}

func (n *night) forecast(cities []*City) (forecast Started, toPack []*City) {
	forecast = Started{Cities: len(cities) + len(n.inputs.unknown), WillFail: slices.Clone(n.inputs.unknown)}
	for _, c := range cities {
		switch err := n.refusal(c); {
		case n.waits(c):
			forecast.Remaining++
		case err != nil:
			forecast.WillFail = append(forecast.WillFail, NewProblem(c.Name, err))
		case c.Plan.Pack == nil:
			forecast.Done++
		case n.Settings.Limit > 0 && len(toPack) == n.Settings.Limit:
			forecast.Remaining++
		default:
			toPack = append(toPack, c)
		}
	}
	forecast.ToPack, forecast.ToCook = len(toPack), len(filter(toPack, (*City).needsEngine))
	return forecast, toPack
}

func (n *night) recordStart(cities []*City, hasWork bool) error {
	for _, c := range cities {
		// Every city is marked before the first is cooked, so that a plain run goes on after a limit or a kill.
		if c.Wanted.Recook && n.canPack(c) {
			if err := n.startRecook(c); err != nil {
				return err
			}
		}
	}
	if !n.writes {
		return nil
	}
	for _, c := range n.Cities {
		if c.Record.Convert != nil && c.recordErr == nil && !slices.Equal(c.Plan.Changed, c.Record.Changed) {
			c.Record.Changed = c.Plan.Changed
			if err := n.save(c); err != nil {
				return err
			}
		}
	}
	if err := os.MkdirAll(n.PacksDir(), 0o777); err != nil {
		return safefile.Explain(err)
	}
	for _, dir := range []string{n.Dir, n.PacksDir()} {
		safefile.Sweep(dir)
	}
	picture.Sweep(n.Dir)
	n.LastRun.Unfinished = n.LastRun.Unfinished || hasWork
	return n.saveLastRun()
}

// warnings says, before the night starts, what would be costly to find out in the morning.
func (n *night) warnings(toPack []*City) []Note {
	var notes []Note
	warn := func(lacks func(*City) bool, what, key string) {
		if count := len(filter(toPack, lacks)); count > 0 {
			notes = append(notes, Note{Warning: true, Text: fmt.Sprintf("the credits of %s will have no %s; set %s now, since adding it later means a new version",
				cli.Count(count, "pack", "packs"), what, key)})
		}
	}
	warn(func(c *City) bool {
		return c.Files.Source.Collection != "" && c.Date == "" && n.Settings.OptionsOf(c.Name).Sources == ""
	}, "date", "sources")
	warn(func(c *City) bool { return c.Files.Source.Collection != "" && c.Wanted.CollectionURL == "" }, "address of the collection", "collection-url")
	// The sizes are estimates and a full disk fails a city cleanly, so this is only a warning.
	if err := safefile.NeedSpace(n.Dir, spaceNeeded(toPack)); err != nil {
		notes = append(notes, Note{Warning: true, Text: "some cities will likely fail: " + err.Error()})
	}
	return notes
}

// spaceNeeded estimates what packing some cities adds to the disk.
func spaceNeeded(cities []*City) (bytes int64) {
	var largest int64
	for _, c := range cities {
		// A pack is about as large as its base, or else as its zip, plus the compressed GeoJSON.
		size := c.Found.Bytes
		if base := c.Plan.Pack.Base.Path; base != "" {
			size = bytesBelow(base)
		}
		size += c.Found.MapBytes / 8
		bytes, largest = bytes+size, max(largest, size)
		if c.Plan.Convert {
			bytes += c.Found.MapBytes * 6 / 10
		}
		if c.Plan.Pack.NeedsEngine {
			bytes += size // for its checkpoint
		}
	}
	// A pack is posed into a scratch game before it gets its name.
	return bytes + 2*largest
}
