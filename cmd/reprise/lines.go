package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/recipe"
)

const (
	margin   = "    "
	maxNames = 12
)

// listNames joins names with commas. A short list stops after the first few.
func listNames(names []string, short bool) string {
	if short && len(names) > maxNames+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNames], ", "), len(names)-maxNames)
	}
	return strings.Join(names, ", ")
}

// wrap breaks a text at the terminal's width. One with a command is left to the terminal, so that it is copied in one piece.
func wrap(first, text string) (lines block) {
	for line := range strings.SplitSeq(text, "\n") {
		if strings.Contains(line, "reprise ") {
			lines.add(first + line)
		} else {
			lines.add(cli.Wrap(strings.Fields(line), cli.Width(os.Stdout), first, margin)...)
		}
		first = margin
	}
	return lines
}

// groupLines names the subjects of a group, and then gives one of its problems whole.
func groupLines(heading string, g campaign.Group) block {
	lines, example := wrap("", heading+": "+listNames(g.Subjects(), true)), g[0]
	if !g.AreIdentical() {
		example.Cause = "for example, " + example.Subject + ": " + example.Cause
	} else if len(g) > 1 && example.Cause != "" {
		example.Cause = "for each: " + example.Cause
	}
	if example.Cause != "" {
		lines.add(wrap(margin, example.Cause)...)
	}
	if example.Next != "" {
		lines.add(wrap(margin, "to fix it: "+example.Next)...)
	}
	return lines
}

// outcomeBlock returns all that a run knows of a city.
func (c *console) outcomeBlock(o campaign.Outcome) block {
	lines := block{"VILLE " + o.City}
	if o.Conversion != nil {
		lines.addConversion(*o.Conversion)
	}
	if o.Recipe != nil && c.dryRun {
		lines.addRecipe(o.Recipe)
	} else if o.Recipe != nil {
		lines.add("RECIPE " + o.Recipe.Path())
	}
	lines.addSize(o.Pack.Posed)
	switch {
	case o.Err != nil:
		lines.addFailure(o.Err)
	case o.Result == campaign.ResultSkipped:
		lines.add("SKIPPED not packed: " + o.Why)
	case o.Pack.SHA256 != "":
		lines.addPack(o.Pack)
	}
	return lines
}

func (b *block) addConversion(made convert.Conversion) {
	b.add("TOTAUX "+made.Totals.String(), fmt.Sprintf("GEOJSON %s octets=%d", made.Written, made.GeoJSON.Bytes))
	for _, file := range []convert.Output{made.GeoJSON, made.Notice} {
		b.add(fmt.Sprintf("SHA256 %s %s", file.SHA256, file.Name))
	}
	b.addEach("WARNING ", made.Cautions())
}

func (b *block) addRecipe(r *recipe.Recipe) {
	b.add("RECIPE " + r.Path())
	for i, step := range r.Steps() {
		lines := strings.Split(step, "\n")
		b.add(fmt.Sprintf("STEP %d %s", i+1, lines[0]))
		b.addEach("       | ", lines[1:])
	}
	b.addEach("CONTROL ", r.Controls())
}

func (b *block) addSize(s recipe.Size) {
	if s.Plain > 0 {
		b.add(fmt.Sprintf("SIZE of the new files: plain=%d compressed=%d ratio=%.3f", s.Plain, s.Compressed, s.Ratio()))
	}
}

func (b *block) addPack(p recipe.Pack) {
	b.add(fmt.Sprintf("PACK %s files=%d octets=%d", p.Path, p.Files, p.Bytes), fmt.Sprintf("SHA256 %s %s", p.SHA256, filepath.Base(p.Path)))
	if p.EngineBytes != nil {
		b.add(fmt.Sprintf("NOTE the engine changed the size by %+d bytes, which is checked only if bytes is set", *p.EngineBytes))
	}
	b.addEach("WARNING ", p.Warnings)
}

// changeLines names the changes, a line for each kind.
func changeLines(verb string, changes []publish.Change, short bool) (lines block) {
	for _, kind := range publish.Kinds {
		var names []string
		for _, change := range changes {
			if change.Kind == kind {
				names = append(names, change.String())
			}
		}
		if len(names) > 0 {
			lines.add(fmt.Sprintf("%s%s: %s", verb, kind, listNames(names, short)))
		}
	}
	return lines
}

func verdictWords(verdict publish.Verdict, proof catalog.Proof) string {
	switch {
	case verdict != publish.Confirmed:
		return string(verdict)
	case proof == catalog.ProofEnds:
		return "confirmed by size, and by its first and last bytes"
	}
	return "confirmed by " + string(proof)
}

// stepLines returns the next steps. A command stays on one line, so that it is copied in one piece.
func stepLines(steps []campaign.Step) (lines block) {
	for i, step := range steps {
		word := "Then: "
		if i == 0 {
			word = "Next: "
		}
		lines.add(strings.Split(word+step.String(), "\n")...)
	}
	return lines
}
