package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

type convertCall struct {
	console
	opts   produce.ConvertOptions
	report bool
}

func convertCommand() *cobra.Command {
	var call convertCall
	cmd := &cobra.Command{
		Use:   "convert INPUT... -o DIR",
		Short: "Write each city's GeoJSON and ODbL.txt",
		Long: `Write each city's GeoJSON and ODbL.txt into DIR/MAPDL1-<City>/ODbL/.
An INPUT is a city zip, a .uasset or .uexp, or a folder, searched recursively.`,
		Example: `  reprise convert "NEW Maps" -o work --report
  reprise convert "NEW Maps" -o work --only Tokyo,NYC --dry-run`,
		Args: needs("at least one INPUT: a city zip, a .uasset or a folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			call.opts.Command = commandLine(cmd)
			return call.run(cmd.Context(), cli.ExpandWildcards(args))
		},
	}
	outputFlag(cmd, &call.opts.Dir, "DIR", "the folder to write to")
	jobsFlag(cmd, &call.opts.Jobs)
	onlyFlag(cmd, &call.opts.Only)
	cmd.Flags().BoolVar(&call.opts.Resume, "resume", false, "skip the cities that are done and still match their record")
	redoFlag(cmd, &call.opts.Redo)
	cmd.Flags().BoolVar(&call.report, "report", false, "also write DIR/report.html")
	dryRunFlag(cmd, &call.opts.DryRun, "decode and check everything, and write nothing")
	jsonFlag(cmd, &call.asJSON)
	provenanceFlags(cmd, &call.opts.Provenance)
	return cmd
}

func (c *convertCall) run(ctx context.Context, inputs []string) error {
	defer c.bar.Close()
	converted, resumed := 0, 0
	c.opts.Say, c.opts.Progress = c.say, c.progress
	c.opts.InOrder = func(city convert.City) { c.result(cityBlock(city)) }
	c.opts.Finished = func(city convert.City) {
		c.fail(city.Name, city.Err)
		if city.Resumed {
			resumed++
		} else if city.Err == nil {
			converted++
		}
	}
	result, err := produce.Convert(ctx, inputs, c.opts)
	if result.Cities == nil {
		return err
	}
	summary := "converted " + cli.Count(converted, "city", "cities")
	if c.opts.DryRun {
		summary = "dry run, nothing written: would convert " + cli.Count(converted, "city", "cities")
	}
	if resumed > 0 {
		summary += fmt.Sprintf(", skipped %d already done", resumed)
	}
	if ctx.Err() != nil && !c.opts.DryRun {
		summary += "; add --resume to do the rest"
	}
	if c.report && !c.opts.DryRun {
		view, lookErr := produce.Status(context.WithoutCancel(ctx), c.opts.Dir, produce.Options{})
		if err = errors.Join(err, lookErr); lookErr == nil {
			err = errors.Join(err, c.writeReport(ctx, view, c.opts.Jobs, false))
		}
	}
	return c.finish(summary, errors.Join(err, printJSON(&c.console, newCitiesJSON(result.Cities, c.failures(), result.Notes))))
}
