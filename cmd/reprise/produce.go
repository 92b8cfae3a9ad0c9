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

func produceCommand() *cobra.Command {
	var c console
	var opts produce.Options
	cmd := &cobra.Command{
		Use:   "produce INPUT... -o DIR",
		Short: "Convert, build recipes, pack and index, unattended",
		Long: `Convert, build recipes, pack and index, unattended, into DIR/work, DIR/packs,
DIR/LPCityMaps.json (with --links or --base-url), DIR/PRODUCTION.csv and DIR/report.html.
Run again after any interruption, it does only the rest.`,
		Example: `  reprise produce "NEW Maps" -o night --packs old-packs --lot lot2.txt --dry-run
  reprise produce "NEW Maps" -o night --packs old-packs --lot lot2.txt --links liens.csv --engine pwsh --engine-arg -File --engine-arg cook.ps1`,
		Args: needs("at least one INPUT: a city zip, a .uasset or a folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Inputs = cli.ExpandWildcards(args)
			_, err := c.produce(cmd.Context(), opts)
			return err
		},
	}
	outputFlag(cmd, &opts.Dir, "DIR", "the folder to write to")
	cmd.Flags().StringVar(&opts.Work, "work", "", "use the conversions and recipes in this `DIR` (default: work, in the output)")
	packsFlag(cmd, &opts.Packs, "earlier packs")
	onlyFlag(cmd, &opts.Only)
	cmd.Flags().StringVar(&opts.LotFile, "lot", "", "only the cities that this `FILE` lists")
	cmd.MarkFlagsMutuallyExclusive("only", "lot")
	jobsFlag(cmd, &opts.Jobs)
	dryRunFlag(cmd, &opts.DryRun, "print each city's lines, base, steps and controls, and write nothing")
	jsonFlag(cmd, &c.asJSON)
	cmd.Flags().Bool("resume", false, "no effect: produce always does only what is left")
	cmd.Flags().Bool("report", false, "no effect: produce always writes its report")
	provenanceFlags(cmd, &opts.Convert)
	buildFlags(cmd, &opts.Build)
	engineFlags(cmd, &opts.Pack)
	indexFlags(cmd, &opts.Index)
	return cmd
}

func (c *console) produce(ctx context.Context, opts produce.Options) (produce.Result, error) {
	defer c.bar.Close()
	packs := 0
	opts.Say, opts.Progress = c.say, c.progress
	opts.InOrder = func(city produce.City) { c.result(nightBlock(city, opts.DryRun)) }
	opts.Finished = func(city produce.City) {
		if c.fail(city.Name, city.Err); city.Err == nil && city.Skip == "" {
			packs++
		}
	}
	n, err := produce.Prepare(ctx, opts)
	if err != nil {
		return produce.Result{}, err
	}
	defer n.Close()
	c.log = n.Log
	result, err := n.Run(ctx)
	if result.Cities == nil {
		return result, err
	}
	if result.Index != nil {
		c.printIndex(*result.Index)
	}
	summary := "dry run, nothing written: would make " + count(packs, "pack", "packs")
	if !opts.DryRun {
		summary = fmt.Sprintf("%s ready; table: %s", count(packs, "pack", "packs"), result.Table)
	}
	if !opts.DryRun && ctx.Err() == nil {
		err = errors.Join(err, c.writeReport(ctx, opts.Dir, opts.Jobs, false))
	}
	return result, c.finish(summary, errors.Join(err, printJSON(c, newNightJSON(result, c.failures()))))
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
	Packs []packJSON `json:"packs"`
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
	return nightJSON{newCitiesJSON(conversions, failures, result.Notes), packs}
}
