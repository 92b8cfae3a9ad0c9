package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
	"github.com/lifeplay-revival/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func publishCommand() *cobra.Command {
	var c console
	var check, full bool
	cmd := &cobra.Command{
		Use:   "publish [DIR]",
		Short: "Upload the packs that are ready to the repository, and update its catalog",
		Long: `Upload each pack that is ready to a public Forgejo repository, read it back, and commit the catalog.
Run it again after any interruption. The access token comes from the variable ` + forgejo.TokenVariable + ".\n" + folderHelp,
		Example: "  reprise publish --to https://forge.example/lifeplay/maps --dry-run\n  reprise publish --check",
		Args:    oneFolderAtMost,
	}
	opts := folderFlags(cmd, settings.To, settings.DryRun, settings.Withdraw, settings.GameMax, settings.Licences, settings.JSON)
	cmd.Flags().BoolVar(&check, "check", false, "try every link that players are given, on any host, and change nothing there")
	cmd.Flags().BoolVar(&full, "full", false, "with --check, download each pack whole, and not only its two ends")
	cmd.MarkFlagsMutuallyExclusive("check", settings.Withdraw.Name)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if full && !check {
			return cli.WrongCall(errors.New("--full goes with --check"))
		}
		opts.Dir, opts.Writes, opts.Repository, opts.Refused = folderOf(args), true, campaign.MustReach, report.MarkUnfinished
		return c.inFolder(cmd.Context(), *opts, func(f *campaign.Folder) error {
			if check {
				return c.checkLinks(cmd.Context(), f, full)
			}
			return c.publish(cmd.Context(), f)
		})
	}
	return cmd
}

type publishJSON[Link campaign.Upload | campaign.LinkChecked] struct {
	Format    int              `json:"format"`
	Index     string           `json:"index,omitempty"`
	Committed bool             `json:"committed"`
	Changes   []publish.Change `json:"changes,omitempty"`
	Links     []Link           `json:"links"`
	Failures  []failureJSON    `json:"failures"`
	Notes     []string         `json:"notes"`
}

func (c *console) publish(ctx context.Context, f *campaign.Folder) error {
	done, err := f.Publish(ctx)
	err = errors.Join(err, c.updateReport(ctx, f))
	notes := slices.Concat(slices.DeleteFunc(f.Notes, func(n campaign.Note) bool { return !n.Warning }), done.Notes)
	c.notes(notes)
	c.failAll(done.Problems)
	uploads := len(slices.DeleteFunc(slices.Clone(done.Uploads), func(u campaign.Upload) bool { return u.Link == "" }))
	packs, cities, verb := cli.Count(uploads, "pack", "packs"), cli.Count(done.Cities, "city", "cities"), ""
	summary := "players are now offered " + cities
	if uploads > 0 {
		summary = "uploaded " + packs + "; " + summary
	}
	switch {
	case done.Address == "" && uploads == 0:
		return err
	case done.Address == "":
		summary = "uploaded " + packs + ", but players get nothing new until publish has finished"
	case !done.Committed:
		summary = "the repository is up to date; players are offered " + cities
	case c.dryRun:
		summary, verb = fmt.Sprintf("dry run: would upload %s; players would be offered %s", packs, cities), "would "
	}
	c.result(changeLines(verb, done.Changes, false))
	if done.Address != "" && !c.dryRun {
		c.result(block{"HOSTED " + done.Address})
	}
	j := publishJSON[campaign.Upload]{jsonFormat, done.Address, done.Committed, done.Changes, orEmpty(done.Uploads), c.failures(), []string{}}
	for _, n := range notes {
		j.Notes = append(j.Notes, noteLine(n))
	}
	return c.finish(summary, errors.Join(err, printJSON(c, j)))
}

func (c *console) checkLinks(ctx context.Context, f *campaign.Folder, full bool) error {
	checked, problems, err := f.CheckLinks(ctx, full)
	if err != nil && len(checked) == 0 {
		return err
	}
	c.failAll(problems)
	counts := map[publish.Verdict]int{}
	for _, link := range checked {
		counts[link.State]++
	}
	summary := fmt.Sprintf("%s: %d confirmed, %d unconfirmed, %d dead",
		cli.Count(len(checked), "link", "links"), counts[publish.Confirmed], counts[publish.Unconfirmed], counts[publish.Dead])
	j := publishJSON[campaign.LinkChecked]{Format: jsonFormat, Links: orEmpty(checked), Failures: c.failures(), Notes: []string{}}
	return c.finish(summary, errors.Join(err, c.updateReport(ctx, f), printJSON(c, j)))
}
