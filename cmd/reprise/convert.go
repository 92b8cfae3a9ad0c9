package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func convertCommand() *cobra.Command {
	var c console
	var work string
	var resume, withReport bool
	cmd := &cobra.Command{
		Use:     "convert INPUT... -o DIR",
		Short:   "Write each city's GeoJSON and ODbL.txt",
		Long:    "Write each city's GeoJSON and ODbL.txt into DIR/MAPDL1-<City>/ODbL/.\n" + inputsHelp,
		Example: "  reprise convert \"NEW Maps\" -o work --report\n  reprise convert \"NEW Maps\" -o work --only Tokyo,NYC --dry-run",
		Args:    needs(anInput),
	}
	outputFlag(cmd, &work, "DIR", "the folder to write to")
	flags := keyFlags(cmd, append([]*settings.Key{settings.Only, settings.Jobs, settings.Redo, settings.DryRun, settings.JSON}, provenanceKeys...)...)
	reword(cmd, settings.Redo, "replace the conversions that are out of date, and keep the old ones in _ancien")
	cmd.Flags().BoolVar(&resume, "resume", false, "skip the cities that are done")
	cmd.Flags().BoolVar(&withReport, "report", false, "also write the report")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		setArguments(flags, settings.Inputs, args)
		ctx := cmd.Context()
		return c.inFolder(ctx, campaign.Options{Work: work, Flags: flags, Writes: true}, func(f *campaign.Folder) error {
			c.notes(f.Notes)
			outcomes, err := f.Convert(ctx, resume), ctx.Err()
			counts := c.printOutcomes(outcomes)
			summary := "converted " + cli.Count(counts[campaign.ResultMade], "city", "cities")
			if c.dryRun {
				summary = "dry run, nothing written: would convert " + cli.Count(counts[campaign.ResultMade], "city", "cities")
			}
			if done := counts[campaign.ResultDone]; done > 0 {
				summary += fmt.Sprintf(", skipped %d already done", done)
			}
			if err != nil && !c.dryRun {
				summary += "; add --resume to do the rest"
			}
			if withReport {
				err = errors.Join(err, c.updateReport(ctx, f))
			}
			return c.finish(summary, errors.Join(err, printJSON(&c, c.citiesJSON(outcomes, f.Notes))))
		})
	}
	return cmd
}

// printOutcomes prints a block for each city, and counts the results.
func (c *console) printOutcomes(outcomes []campaign.Outcome) map[campaign.Result]int {
	counts := map[campaign.Result]int{}
	for _, o := range outcomes {
		c.fail(o.City, o.Err)
		c.result(c.outcomeBlock(o))
		counts[o.Result]++
	}
	return counts
}
