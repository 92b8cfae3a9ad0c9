package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/forgejo"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func publishCommand() *cobra.Command {
	var c console
	var check, full bool
	opts := publish.Options{Progress: c.bar.Set, Steps: c.steps}
	cmd := &cobra.Command{
		Use:   "publish [DIR] [--to https://HOST/OWNER/REPO | --check]",
		Short: "Upload the packs to a Forgejo repository and commit the index, or check every link",
		Long: `Upload each sound pack that the index lacks to a release of a public Forgejo repository, read it
back, and commit the index. Run again after any interruption, it does only the rest. The access token
comes from ` + forgejo.TokenVariable + `. DIR is by default the output of the settings, else the current folder.`,
		Example: "  reprise publish night --to https://forge.example/lifeplay/maps\n  reprise publish night --check",
		Args:    oneFolderAtMost,
	}
	flags := optionFlags(cmd, options.To, options.Withdraw, options.Licences, options.DryRun, options.JSON, options.Config)
	cmd.Flags().BoolVar(&check, "check", false, "try every link of the index, on any host, and change nothing there")
	cmd.Flags().BoolVar(&full, "full", false, "with --check, read each pack whole, and not only its two ends")
	cmd.MarkFlagsMutuallyExclusive("check", options.Withdraw.Name)
	cmd.PreRunE = func(cmd *cobra.Command, args []string) (err error) {
		if full && !check {
			return errors.New("--full goes with --check")
		}
		opts.Call, err = withSettings(cmd, flags)
		opts.Dir, opts.Token, c.asJSON = folderOf(opts.Call, args), forgeToken, flags.On(options.JSON)
		return err
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		defer c.bar.Close()
		opts.Report = func(view *state.View) error { return c.writeReport(cmd.Context(), view, 0, false) }
		if check {
			opts.Ended = func(o publish.Outcome) { c.printOutcome("CHECK", o) }
			result, err := publish.Check(cmd.Context(), opts, full)
			return c.finishPublish(result, checkSummary(result), err)
		}
		opts.Ended = func(o publish.Outcome) { c.printOutcome("PUBLISH", o) }
		result, err := publish.Publish(cmd.Context(), opts)
		if result.Index != "" && !flags.On(options.DryRun) {
			c.result(block{"HOSTED " + result.Index})
		}
		return c.finishPublish(result, publishSummary(result, flags.On(options.DryRun)), err)
	}
	return cmd
}

func (c *console) printOutcome(word string, o publish.Outcome) {
	what := string(o.State)
	if o.By != "" {
		what += " by " + o.By
	}
	c.result(block{fmt.Sprintf("%s %s: %s: %s", word, o.City, what, cmp.Or(o.Link, o.Zip))})
	c.fail(o.City, o.Err)
}

func countOf(result publish.Result, state publish.State) (n int) {
	for _, o := range result.Outcomes {
		if o.State == state {
			n++
		}
	}
	return n
}

func checkSummary(result publish.Result) string {
	var counts []string
	for _, verdict := range []linkrecord.Verdict{linkrecord.Confirmed, linkrecord.Unconfirmed, linkrecord.Dead} {
		counts = append(counts, fmt.Sprintf("%d %s", countOf(result, publish.State(verdict)), verdict))
	}
	return cli.Count(len(result.Outcomes), "link", "links") + ": " + strings.Join(counts, ", ")
}

func publishSummary(result publish.Result, dryRun bool) string {
	uploads := cli.Count(countOf(result, publish.Uploaded)+countOf(result, publish.ToUpload), "pack", "packs")
	cities := cli.Count(result.Cities, "city", "cities")
	switch {
	case result.Index == "":
		return "uploaded " + uploads + ", and committed no index"
	case !result.Committed:
		return "the hosted index is up to date, with " + cities + "; uploaded " + uploads
	case dryRun:
		return "dry run: would upload " + uploads + ", and commit an index of " + cities
	}
	return "uploaded " + uploads + ", and committed an index of " + cities
}

type publishJSON struct {
	Format    int               `json:"format"`
	Index     string            `json:"index,omitempty"`
	Committed bool              `json:"committed"`
	Links     []publish.Outcome `json:"links"`
	Failures  []failure         `json:"failures"`
	Notes     []string          `json:"notes"`
}

func (c *console) finishPublish(result publish.Result, summary string, err error) error {
	if err != nil && len(result.Outcomes) == 0 {
		return err
	}
	for _, note := range result.Notes {
		c.note(note)
	}
	j := publishJSON{jsonFormat, result.Index, result.Committed, append([]publish.Outcome{}, result.Outcomes...), c.failures(), append([]string{}, result.Notes...)}
	return c.finish(summary, errors.Join(err, printJSON(c, j)))
}
