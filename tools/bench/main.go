// Bench runs the real programs beside their baselines, and prints a table of ratios, and any target that is missed.
//
//	go run ./tools/bench [-data DIR] [-shared DIR] [CASE...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

// A bench is what the cases share.
type bench struct {
	ctx     context.Context
	data    string // generated inputs
	scratch string // outputs, on the same disk
	shared  string

	reprise, citymaps, floor string
	forge                    *testforge.Forge // once a case has needed it
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	if os.Getenv(timerVariable) != "" {
		timeCommands()
		return
	}
	data := flag.String("data", "", "keep the generated inputs in `DIR`, and use those already there (all cases: 13 GB, and 6 GB more while running)")
	shared := flag.String("shared", "", "the `DIR` that holds baseline/ (default ../shared)")
	flag.Usage = usage
	flag.Parse()

	chosen, err := choose(flag.Args())
	if err != nil {
		log.Print(err)
		usage()
		os.Exit(2)
	}
	if err := run(bench{data: *data, shared: *shared}, chosen); err != nil {
		log.Fatal(err)
	}
}

func usage() {
	fmt.Fprintln(os.Stderr, "usage: go run ./tools/bench [flags] [CASE...]\n\nCases (by default, all):")
	for _, c := range cases {
		fmt.Fprintf(os.Stderr, "  %-9s %s, against %s\n", c.name, c.work, c.baseline)
	}
	fmt.Fprintln(os.Stderr, "\nFlags:")
	flag.PrintDefaults()
}

func choose(names []string) ([]benchCase, error) {
	if len(names) == 0 {
		return cases, nil
	}
	var chosen []benchCase
	for _, name := range names {
		i := slices.IndexFunc(cases, func(c benchCase) bool { return c.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no case %q (flags go first)", name)
		}
		chosen = append(chosen, cases[i])
	}
	return chosen, nil
}

func run(b bench, chosen []benchCase) error {
	if !canMeasure {
		return errors.New("measuring needs Linux")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b.ctx = ctx
	if err := b.makeFolders(); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	commit, err := b.build()
	if err != nil {
		return err
	}
	if err := b.generate(chosen); err != nil {
		return err
	}

	defer func() {
		if b.forge != nil {
			b.forge.Close()
		}
	}()

	var results []result
	var failures []error
	for _, c := range chosen {
		log.Printf("measuring %s", c.name)
		r, err := b.measure(c)
		if ctx.Err() != nil {
			failures = append(failures, ctx.Err())
			break
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
			continue
		}
		results = append(results, r)
	}
	fmt.Printf("%s\n%s; commit %s.\n%s", table(results), machine(), commit, missedTargets(results))
	return errors.Join(failures...)
}

func (b *bench) makeFolders() (err error) {
	if b.data != "" {
		b.data, err = filepath.Abs(b.data)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(b.data, 0o777); err != nil {
			return err
		}
	}
	b.scratch, err = os.MkdirTemp(b.data, "reprise-bench-")
	if b.data == "" {
		b.data = b.scratch
	}
	return err
}

// build builds the programs as a release does, and the floor.
func (b *bench) build() (commit string, err error) {
	tree, err := gobuild.Find(b.ctx)
	if err != nil {
		return "", err
	}
	if b.shared == "" {
		b.shared = tree.Path("../shared")
	}
	b.shared, err = filepath.Abs(b.shared)
	if err != nil {
		return "", err
	}
	if commit, _, err = tree.Commit(b.ctx); err != nil {
		commit = "unknown" // a copy without its history can still be measured
	}
	b.reprise, err = tree.Build(b.ctx, "reprise", b.scratch, gobuild.BuildOptions{})
	if err != nil {
		return "", err
	}
	b.citymaps, err = tree.Build(b.ctx, "citymaps", b.scratch, gobuild.BuildOptions{})
	if err != nil {
		return "", err
	}
	b.floor = filepath.Join(b.scratch, "floor")
	if _, err := tree.Run(b.ctx, nil, "go", "build", "-o", b.floor, filepath.Join(b.shared, "baseline", "floor", "main.go")); err != nil {
		return "", fmt.Errorf("building the baseline (-shared names its folder): %w", err)
	}
	return commit, nil
}

// buildCommit builds the reprise of an earlier commit into dir.
func (b *bench) buildCommit(commit, dir string) (string, error) {
	tree, err := gobuild.Find(b.ctx)
	if err != nil {
		return "", err
	}
	source := filepath.Join(dir, commit)
	if _, err := tree.Run(b.ctx, nil, "git", "clone", "--quiet", "--no-checkout", ".", source); err != nil {
		return "", err
	}
	if _, err := gobuild.Tree(source).Run(b.ctx, nil, "git", "checkout", "--quiet", commit); err != nil {
		return "", err
	}
	return gobuild.Tree(source).Build(b.ctx, "reprise", dir, gobuild.BuildOptions{})
}
