package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/progress"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func (c *console) produce(ctx context.Context, opts produce.Options) (produce.Result, error) {
	defer c.bar.Close()
	dryRun, jobs := opts.Given().On(options.DryRun), opts.Given().Count(options.Jobs)
	opts.Say, opts.Progress, opts.Proving = c.say, c.progress, c.steps
	opts.Steps = func(s progress.Steps) { c.bar.SetSteps("engine", s.Done, s.Total, s.Left) }
	opts.InOrder = func(city produce.City) { c.result(nightBlock(city, dryRun)) }
	opts.Finished = func(city produce.City) {
		if city.Announced {
			c.failAsAnnounced(city.Name, city.Err)
		} else {
			c.fail(city.Name, city.Err)
		}
	}
	var brief *briefNight
	if c.brief() {
		brief = &briefNight{layout: layout{width: cli.Width(os.Stdout)}, print: func(b block) { c.bar.Print(os.Stdout, b.String()) }}
		brief.watch(&opts)
		defer brief.close()
		c.muted = true
		defer func() { c.muted = false }()
	}
	n, err := produce.Prepare(ctx, opts)
	if err != nil {
		return produce.Result{}, err
	}
	defer n.Close()
	c.log = n.Log
	result, err := n.Run(ctx)
	if result.View == nil {
		return result, err
	}
	for _, city := range result.Changed {
		c.fail(city.Name, city.Err)
	}
	if result.Index != nil {
		c.printIndex(*result.Index)
	}
	counts, ready := c.nightSummary(result, dryRun)
	summary := counts + "\n" + ready
	if len(result.Remaining) > 0 {
		summary = "remaining: " + strings.Join(result.Remaining, ", ") + "\n" + summary
	}
	if !dryRun {
		reportErr := c.writeReport(ctx, result.View, jobs, false)
		if reportErr == nil {
			ready += "; report: " + filepath.Join(result.View.Dir, report.FileName)
		}
		err = errors.Join(err, reportErr)
	}
	if brief != nil {
		c.bar.Close()
		brief.end(result, c.failures(), counts+"\n"+ready)
	}
	return result, c.finish(summary, errors.Join(err, printJSON(c, newNightJSON(result, c.failures()))))
}

func (c *console) nightSummary(result produce.Result, dryRun bool) (counts, ready string) {
	made, done := 0, 0
	for _, city := range result.Cities {
		if slices.ContainsFunc(result.Changed, func(c produce.City) bool { return c.Name == city.Name }) {
			continue
		}
		if city.Err == nil && city.Pack.Existed {
			done++
		} else if city.Err == nil && city.Skip == "" {
			made++
		}
	}
	counts = fmt.Sprintf("%d already done, %d failed, %d remaining", done, len(c.failed), len(result.Remaining))
	if dryRun {
		return fmt.Sprintf("%d to make, %s", made, counts), "dry run, nothing written: would make " + cli.Count(made, "pack", "packs")
	}
	return fmt.Sprintf("%d made, %s, %d published, %d to upload", made, counts, result.View.Count(state.Published), len(result.View.ToUpload())),
		cli.Count(made+done, "pack", "packs") + " ready; table: " + result.Table
}

func nightBlock(city produce.City, dryRun bool) block {
	lines := cityBlock(city.Conversion)
	if city.Conversion.Err != nil {
		return lines
	}
	if city.Recipe != nil && dryRun {
		lines.addRecipe(city.Recipe)
	} else if city.Recipe != nil {
		lines.add("RECIPE " + city.Recipe.Path())
	}
	if city.Pack.Posed.Plain > 0 {
		lines.add(sizeLine(city.Pack.Posed))
	}
	switch {
	case city.Err != nil:
		lines.addFailure(city.Err)
	case city.Skip != "":
		lines.add("SKIPPED not packed: " + city.Skip)
	case city.Pack.SHA256 != "":
		lines.addPack(city.Pack)
	}
	return lines
}

type nightJSON struct {
	citiesJSON
	Packs     []packJSON `json:"packs"`
	Remaining []string   `json:"remaining"`
}

type packJSON struct {
	City   string `json:"city"`
	Recipe string `json:"recipe"`
	Path   string `json:"path,omitempty"`
	Bytes  int64  `json:"bytes,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
}

func newNightJSON(result produce.Result, failures []failure) nightJSON {
	var conversions []convert.City
	packs := []packJSON{}
	for _, c := range result.Cities {
		conversions = append(conversions, c.Conversion)
		if c.Err == nil && c.Recipe != nil {
			packs = append(packs, packJSON{c.Name, c.Recipe.Path(), c.Pack.Path, c.Pack.Bytes, c.Pack.SHA256})
		}
	}
	return nightJSON{newCitiesJSON(conversions, failures, result.Notes), packs, append([]string{}, result.Remaining...)}
}
