package main

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
)

func produceFlags(cmd *cobra.Command, opts *produce.Options) {
	f := cmd.Flags()
	outputFlag(cmd, &opts.Dir, "DIR", "the folder to write to")
	f.StringVar(&opts.Work, "work", "", "use the conversions and recipes in this `DIR` (default: work, in the output)")
	packsFlag(cmd, &opts.Packs, "earlier packs")
	onlyFlag(cmd, &opts.Only)
	f.StringVar(&opts.LotFile, "lot", "", "only the cities that this `FILE` lists, in its order")
	cmd.MarkFlagsMutuallyExclusive("only", "lot")
	f.Var(positive(&opts.Limit), "limit", "work on the next N cities that need it, and leave the rest")
	f.Var(checked{kind: "HH:MM", set: func(text string) (err error) {
		opts.Until, err = nextTime(text, time.Now())
		return err
	}}, "until", "start no new city after this time")
	jobsFlag(cmd, &opts.Jobs)
	dryRunFlag(cmd, &opts.DryRun, "print each city's lines, base, steps and controls, and write nothing")
	redoFlag(cmd, &opts.Redo)
	f.BoolVar(&opts.Recook, "recook", false, "set the cities' cooked packs and checkpoints aside, and run the engine again")
	f.Bool("resume", false, "no effect: produce always does only what is left")
	f.Bool("report", false, "no effect: produce always writes its report")
	provenanceFlags(cmd, &opts.Convert)
	locateFlags(cmd, &opts.Places, &opts.OSM)
	buildFlags(cmd, &opts.Build)
	engineFlags(cmd, &opts.Engine)
	indexFlags(cmd, &opts.Index)
}

// nextTime returns the first moment from now at which the clock shows a time, or that of a time with its date.
func nextTime(text string, now time.Time) (time.Time, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	for _, layout := range []string{"15:04", "15:04:05", "15H04", "15H", "3:04PM", "3:04 PM", "3PM"} {
		if t, err := time.Parse(layout, text); err == nil {
			next := time.Date(now.Year(), now.Month(), now.Day(), t.Hour(), t.Minute(), t.Second(), 0, now.Location())
			if !next.After(now) {
				next = next.AddDate(0, 0, 1)
			}
			return next, nil
		}
	}
	t, err := time.ParseInLocation("2006-01-02 15:04", text, now.Location())
	if err != nil {
		return t, errors.New(`give a time of day such as 07:00, or "2027-01-04 07:00"`)
	}
	return t, nil
}

// commandLine returns the running command as it was typed, less what only concerns one run.
func commandLine(cmd *cobra.Command) string {
	withValue := []string{"--only", "--lot", "--limit", "--until"}
	switches := []string{"--redo", "--recook", "--resume", "--dry-run", "--a-blanc", "--json", "--same-links"}
	words := []string{cmd.Root().Name()}
	for i := 1; i < len(os.Args); i++ {
		name, _, joined := strings.Cut(os.Args[i], "=")
		switch {
		case os.Args[i-1] == "--engine-arg":
			words = append(words, state.Quote(os.Args[i]))
		case slices.Contains(withValue, name) && !joined:
			i++
		case !slices.Contains(withValue, name) && !slices.Contains(switches, name):
			words = append(words, state.Quote(os.Args[i]))
		}
	}
	return strings.Join(words, " ")
}
