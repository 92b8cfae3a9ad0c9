package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// nightKeys are the flags that the help shows. Every other key of the settings is a flag too.
var nightKeys = []*settings.Key{
	settings.Output, settings.Only, settings.Lot, settings.Limit, settings.Until, settings.DryRun,
	settings.Redo, settings.Recook, settings.Withdraw, settings.Verbose, settings.JSON,
}

func produceCommand() *cobra.Command {
	var c console
	cmd := &cobra.Command{
		Use:   "produce [INPUT...]",
		Short: "Make the packs that the settings ask for, unattended",
		Long: `Convert each city, cook it if need be, and make its pack. Each run does only what is left, so
run it again after any interruption. In the morning, open the report or run 'reprise status'.

What is wanted is in reprise.toml. Each of its keys is a flag too: see 'reprise help settings'.`,
		Example: "  reprise produce --limit 5\n  reprise produce --lot lot2.txt --until 07:00",
	}
	opts := folderFlags(cmd, nightKeys...)
	for _, k := range settings.Keys {
		if !slices.Contains(nightKeys, k) && k != settings.Inputs && k != settings.Date && k != settings.Program {
			opts.Flags.Define(cmd.Flags(), k)
			cmd.Flag(k.Name).Hidden = true
		}
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		setArguments(opts.Flags, settings.Inputs, args)
		opts.Dir = opts.Flags.Text(settings.Output)
		_, err := c.produce(cmd.Context(), *opts)
		return err
	}
	return cmd
}

func (c *console) produce(ctx context.Context, opts campaign.Options) (night campaign.Night, err error) {
	opts.Writes, opts.MakesPacks, opts.Repository, opts.Refused = true, true, campaign.Try, report.MarkUnfinished
	err = c.inFolder(ctx, opts, func(f *campaign.Folder) error {
		log, err := f.OpenLog()
		if err != nil {
			return err
		}
		defer log.Close()
		c.log = log
		defer func() { c.log = nil }()
		_, _ = c.early.WriteTo(log)
		if err := report.Check(f.Dir); err != nil {
			c.say("warning: the report will fail: " + err.Error())
		}
		if f.Writes() {
			report.MarkUnfinished(f.Dir, nil)
		}
		night, err = f.Produce(ctx)
		if err != nil && ctx.Err() == nil && night.Outcomes == nil {
			if f.Writes() {
				report.MarkUnfinished(f.Dir, err)
			}
			return err
		}
		return c.finishNight(ctx, f, night, err)
	})
	return night, err
}

func (c *console) finishNight(ctx context.Context, f *campaign.Folder, night campaign.Night, err error) error {
	var failures, waiting, skipped []campaign.Problem
	var remaining []string
	for _, o := range night.Outcomes {
		switch {
		case o.Result == campaign.ResultRemaining && o.Why != "":
			waiting = append(waiting, campaign.Problem{Subject: o.City, Cause: o.Why})
			fallthrough
		case o.Result == campaign.ResultRemaining:
			remaining = append(remaining, o.City)
			continue
		case o.Result == campaign.ResultFailed:
			failures = append(failures, campaign.NewProblem(o.City, o.Err))
		case o.Result == campaign.ResultSkipped && o.IsOutOfDate:
			skipped = append(skipped, campaign.Problem{Subject: o.City, Cause: o.Why})
		}
		if !c.brief() {
			c.show(c.outcomeBlock(o))
		}
	}
	c.notes(night.Pending.Notes)
	c.releaseNotes()
	c.sayEach(skipped, "out of date", func(p campaign.Problem) string { return "note: " + p.Subject + " is out of date: " + p.Cause })
	c.sayEach(waiting, "waiting", func(p campaign.Problem) string { return "note: " + p.Subject + " is waiting: " + p.Cause })
	c.failAll(slices.Concat(failures, night.Problems, night.Pending.Problems))
	c.result(changeLines("INDEX ", night.Changes, c.brief()))
	if len(remaining) > 0 {
		c.say("remaining: " + listNames(remaining, c.brief()))
	}
	summary := block{nightCounts(night, c.dryRun)}
	if !c.dryRun {
		written, reportErr := report.Write(ctx, f, night.Pending, c.tell)
		err = errors.Join(err, reportErr)
		if reportErr == nil {
			summary.add("report: " + written.Page + "; table: " + written.Table)
		}
		summary.add(stepLines(f.NextSteps(night.Pending)[:1])...)
	}
	return c.finish(strings.Join(summary, "\n"), errors.Join(err, printJSON(c, c.nightJSON(f, night, remaining))))
}

func nightCounts(night campaign.Night, dryRun bool) string {
	text := fmt.Sprintf("%s: %d made", cli.Count(len(night.Outcomes), "city", "cities"), night.Count(campaign.ResultMade))
	if dryRun {
		text = "dry run, nothing written; " + strings.TrimSuffix(text, "made") + "to make"
	}
	for _, result := range []campaign.Result{campaign.ResultDone, campaign.ResultSkipped, campaign.ResultFailed, campaign.ResultRemaining} {
		text += fmt.Sprintf(", %d %s", night.Count(result), result)
	}
	return text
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

func (c *console) nightJSON(f *campaign.Folder, night campaign.Night, remaining []string) nightJSON {
	packs := []packJSON{}
	for _, o := range night.Outcomes {
		if o.Result == campaign.ResultMade || o.Pack.Path != "" && o.Err == nil {
			packs = append(packs, packJSON{o.City, o.RecipePath, o.Pack.Path, o.Pack.Bytes, o.Pack.SHA256})
		}
	}
	return nightJSON{c.citiesJSON(night.Outcomes, slices.Concat(f.Notes, night.Pending.Notes)), packs, orEmpty(remaining)}
}
