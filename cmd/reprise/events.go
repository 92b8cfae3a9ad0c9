package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// tell prints an event. It is the one place that turns events into words.
func (c *console) tell(event campaign.Event) {
	switch e := event.(type) {
	case campaign.Progress:
		if e.InBytes {
			c.bar.Set(e.Doing, e.Done, e.Total)
		} else {
			c.bar.SetSteps(e.Doing, int(e.Done), int(e.Total), e.Left)
		}
	case campaign.SettingsRead:
		c.say("settings: " + e.Path)
	case campaign.SettingsEdited:
		c.say(strings.Join(editLines(e), "\n"))
	case campaign.Note:
		c.notes([]campaign.Note{e})
	case campaign.Started:
		c.releaseNotes()
		c.sayEach(e.WillFail, "will fail", func(p campaign.Problem) string { return p.Subject + " will fail: " + p.Err().Error() })
		c.say(forecastLine(e))
	case campaign.EngineStep:
		text := e.City + ": " + e.Step + " starts"
		if e.Took > 0 {
			text = fmt.Sprintf("%s: %s took %s", e.City, e.Step, e.Took.Round(time.Second))
		}
		c.sayDetail(text)
	case campaign.SetAside:
		verb := "set aside "
		if e.DryRun {
			verb = "would set aside "
		}
		c.sayDetail(verb + e.Path + " in " + e.Folder)
	case campaign.Outcome:
		c.ended(e)
	case campaign.Upload:
		c.showLink("PUBLISH", e.City, e.State, e.Zip, e.Link)
	case campaign.LinkChecked:
		c.showLink("CHECK", e.City, verdictWords(e.State, e.By), e.Zip, e.Link)
	}
}

func forecastLine(e campaign.Started) string {
	text := fmt.Sprintf("tonight: %d to pack", e.ToPack)
	add := func(count int, format string) {
		if count > 0 {
			text += fmt.Sprintf(format, count)
		}
	}
	add(e.ToCook, " (%d to cook first)")
	add(e.Done, ", %d already done or skipped")
	add(len(e.WillFail), ", %d that will fail")
	add(e.Remaining, ", %d remaining for another night")
	return text
}

// showLink prints a line about a link. A terminal is spared the address, and gets the zip's name instead.
func (c *console) showLink(word, city, state, zip, link string) {
	if c.brief() || link == "" {
		link = zip
	}
	c.result(block{fmt.Sprintf("%s %s: %s: %s", word, city, state, link)})
}

// sayDetail says what a terminal can do without.
func (c *console) sayDetail(text string) {
	if c.brief() {
		c.record(block{text})
	} else {
		c.say(text)
	}
}

// ended prints a city of a night as soon as it ends. Its block goes to stdout later, in name order.
func (c *console) ended(o campaign.Outcome) {
	c.record(c.outcomeBlock(o))
	if !c.brief() {
		return
	}
	switch {
	case o.Result == campaign.ResultMade && c.dryRun:
		c.show(c.outcomeBlock(o))
	case o.Result == campaign.ResultMade:
		c.show(block{fmt.Sprintf("%s: packed %s, %s", o.City, o.Recipe.Pack().Version, humanize.Bytes(uint64(o.Pack.Bytes)))})
		for _, warning := range o.Pack.Warnings {
			c.held = append(c.held, campaign.Note{City: o.City, Text: warning, Warning: true})
		}
	}
}

func noteLine(n campaign.Note) string {
	text := "note: "
	if n.Warning {
		text = "warning: "
	}
	if n.City != "" {
		text += n.City + ": "
	}
	return text + n.Text
}

// notes prints some notes. A terminal gets those about cities later, in groups.
func (c *console) notes(notes []campaign.Note) {
	for _, n := range notes {
		if c.brief() && n.City != "" {
			c.held = append(c.held, n)
		} else {
			c.say(noteLine(n))
		}
	}
}

func (c *console) releaseNotes() {
	for _, warning := range []bool{true, false} {
		var problems []campaign.Problem
		for _, n := range c.held {
			if n.Warning == warning {
				problems = append(problems, campaign.Problem{Subject: n.City, Cause: n.Text})
			}
		}
		heading := map[bool]string{true: "with a warning", false: "with a note"}[warning]
		c.sayEach(problems, heading, func(p campaign.Problem) string {
			return noteLine(campaign.Note{City: p.Subject, Text: p.Cause, Warning: warning})
		})
	}
	c.held = nil
}

// editLines shows the edits as a diff does. The cities that got the same edit share a line.
func editLines(e campaign.SettingsEdited) block {
	heading := "edited " + e.Path
	switch {
	case e.Cause != "" && e.Saved:
		heading = e.Path + " now has these keys " + e.Cause
	case e.Cause != "":
		heading = "the next night will give " + e.Path + " these keys " + e.Cause
	case !e.Saved:
		heading = "would edit " + e.Path
	}
	var edits []settings.Edit
	cities := map[settings.Edit][]string{}
	for _, edit := range e.Edits {
		city := edit.City
		if city != "" {
			edit.City = "some"
			cities[edit] = append(cities[edit], city)
		}
		if !slices.Contains(edits, edit) {
			edits = append(edits, edit)
		}
	}
	lines := block{heading + ":"}
	for _, edit := range edits {
		line := "  + " + edit.Line
		if edit.Removed {
			line = "  - " + edit.Line
		}
		if edit.City != "" {
			line += "  (for " + listNames(cities[edit], true) + ")"
		}
		lines.add(line)
	}
	return lines
}
