package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

type convertCall struct {
	console
	opts produce.Options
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
		Args: needs(anInput),
	}
	flags := optionFlags(cmd, options.Output, options.Jobs, options.Only, options.Resume, options.Redo, options.Report, options.DryRun, options.JSON)
	flags.AddFlags(cmd.Flags(), options.Provenance...)
	require(cmd, options.Output)
	reword(cmd, options.Resume, "skip the cities that are done and still match their record")
	reword(cmd, options.Report, "also write DIR/report.html")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		call.opts.Flags, call.asJSON = withInputs(flags, args), flags.On(options.JSON)
		return call.run(cmd.Context())
	}
	return cmd
}

func (c *convertCall) run(ctx context.Context) error {
	defer c.bar.Close()
	flags := c.opts.Flags
	converted, resumed := 0, 0
	c.opts.Say, c.opts.Progress = c.say, c.progress
	c.opts.InOrder = func(city produce.City) { c.result(cityBlock(city.Conversion)) }
	c.opts.Finished = func(city produce.City) {
		c.fail(city.Name, city.Err)
		if city.Conversion.Resumed {
			resumed++
		} else if city.Err == nil {
			converted++
		}
	}
	result, err := produce.Convert(ctx, c.opts)
	if result.Cities == nil {
		return err
	}
	summary := "converted " + cli.Count(converted, "city", "cities")
	if flags.On(options.DryRun) {
		summary = "dry run, nothing written: would convert " + cli.Count(converted, "city", "cities")
	}
	if resumed > 0 {
		summary += fmt.Sprintf(", skipped %d already done", resumed)
	}
	if ctx.Err() != nil && !flags.On(options.DryRun) {
		summary += "; add --resume to do the rest"
	}
	if flags.On(options.Report) && !flags.On(options.DryRun) {
		view, lookErr := state.Status(context.WithoutCancel(ctx), flags.Text(options.Output), options.Call{})
		if err = errors.Join(err, lookErr); lookErr == nil {
			err = errors.Join(err, c.writeReport(ctx, view, flags.Count(options.Jobs), false))
		}
	}
	return c.finish(summary, errors.Join(err, printJSON(&c.console, newCitiesJSON(result.Cities, c.failures(), result.Notes))))
}
