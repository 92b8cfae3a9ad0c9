package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/hint"
)

// A checked flag is refused as a wrong call, before its command starts.
type checked struct {
	kind, shown string
	set         func(string) error
}

func (c checked) Type() string          { return c.kind }
func (c checked) String() string        { return c.shown }
func (c checked) Set(text string) error { return c.set(text) }

func nonEmpty(kind string, value *string) checked {
	return checked{kind: kind, set: func(text string) error {
		if *value = text; strings.TrimSpace(text) == "" {
			return errors.New("it is empty")
		}
		return nil
	}}
}

func requiredFlag(cmd *cobra.Command, value *string, name, short, kind, usage string) {
	cmd.Flags().VarP(nonEmpty(kind, value), name, short, usage)
	cobra.CheckErr(cmd.MarkFlagRequired(name))
}

func outputFlag(cmd *cobra.Command, value *string, kind, usage string) {
	requiredFlag(cmd, value, "output", "o", kind, usage)
}

func positive(n *int) checked {
	return checked{kind: "N", set: func(text string) (err error) {
		if *n, err = strconv.Atoi(text); err != nil || *n < 1 {
			return errors.New("give a whole number, 1 or more")
		}
		return nil
	}}
}

func jobsFlag(cmd *cobra.Command, jobs *int) {
	cmd.Flags().Var(positive(jobs), "jobs", "cities at a time (default: one for each processor)")
}

func redoFlag(cmd *cobra.Command, redo *bool) {
	cmd.Flags().BoolVar(redo, "redo", false, "make again what is out of date, and keep what it replaces in _ancien")
}

func dryRunFlag(cmd *cobra.Command, dryRun *bool, usage string) {
	cmd.Flags().BoolVar(dryRun, "dry-run", false, usage+" (also --a-blanc)")
}

// readOnly lets a script pass --dry-run to a command that writes nothing anyway.
func readOnly(cmd *cobra.Command) {
	dryRunFlag(cmd, new(bool), "no effect: this command writes nothing")
}

func jsonFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print one JSON object in place of the lines")
}

func onlyFlag(cmd *cobra.Command, names *[]string) {
	cmd.Flags().Var(checked{kind: "A,B", set: func(text string) error {
		before := len(*names)
		for name := range strings.SplitSeq(text, ",") {
			if name = strings.TrimSpace(name); name != "" {
				*names = append(*names, name)
			}
		}
		if len(*names) == before {
			return errors.New("name at least one city")
		}
		return nil
	}}, "only", "only these cities, matched on letters and digits")
}

// provenanceFlags are the options that shape a conversion's output.
func provenanceFlags(cmd *cobra.Command, opts *state.Provenance) {
	f := cmd.Flags()
	f.StringVar(&opts.Collection, "collection", "", "`NAME` of the collection (default: \"NEW Maps\" for zips, none for loose files)")
	f.StringVar(&opts.CollectionURL, "collection-url", "", "`URL` of the collection")
	f.StringVar(&opts.SourcesFile, "sources", "", "`FILE` of zip;date rows: the day that each zip was added")
	f.StringVar(&opts.TemplateFile, "odbl-template", "", "`FILE` with your own wording for ODbL.txt")
}

// needs accepts one argument or more, and says what is missing.
func needs(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("give %s", what)
		}
		return nil
	}
}

func needsOne(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return hint.Wrap(fmt.Errorf("give %s, and only one", what), "quote a path that has spaces")
		}
		return nil
	}
}
