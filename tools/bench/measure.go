package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// trampolineVariable, in the environment, makes this program run a job instead of the benchmarks.
const trampolineVariable = "REPRISE_BENCH_TRAMPOLINE"

// A job is some commands, timed as one.
type job struct {
	reset    func() error // before each run, and not timed
	commands []command
}

type command struct {
	Args []string
	Dir  string
}

// A cost is what one run of a job took.
type cost struct {
	Wall, CPU time.Duration
	PeakBytes int64
}

// A result holds the costs of a case's pairs, in the same order on both sides.
type result struct {
	benchCase
	ours, theirs []cost
}

// measure runs the baseline and ours in turn, so that a busy moment weighs on both.
func (b *bench) measure(c benchCase) (result, error) {
	r := result{benchCase: c}
	dir, err := os.MkdirTemp(b.scratch, c.name)
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(dir)
	for _, in := range c.inputs {
		if err := warm(b.ctx, b.path(in, "")); err != nil {
			return r, err
		}
	}
	ours, baseline, err := c.jobs(b, dir)
	if err != nil {
		return r, err
	}
	for range cmp.Or(b.pairs, c.pairs) {
		theirCost, err := b.run(baseline)
		if err != nil {
			return r, err
		}
		ourCost, err := b.run(ours)
		if err != nil {
			return r, err
		}
		r.ours, r.theirs = append(r.ours, ourCost), append(r.theirs, theirCost)
	}
	return r, nil
}

// warm reads a folder into the page cache, or else whichever side ran first would pay for the disk.
func warm(ctx context.Context, dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return safefile.CopyFile(ctx, io.Discard, path)
	})
}

// run runs a job through a fresh copy of this program. On Linux a child's peak memory starts
// from its parent's, and this process may have held gigabytes while generating.
func (b *bench) run(j job) (cost, error) {
	var c cost
	if j.reset != nil {
		if err := j.reset(); err != nil {
			return c, err
		}
	}
	flushDisks()
	self, errSelf := os.Executable()
	commands, errCommands := json.Marshal(j.commands)
	if err := errors.Join(errSelf, errCommands); err != nil {
		return c, err
	}
	cmd := exec.CommandContext(b.ctx, self)
	var messages bytes.Buffer
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), trampolineVariable+"=1"), bytes.NewReader(commands), &messages
	out, err := cmd.Output()
	if err != nil {
		return c, fmt.Errorf("%w: %s", err, bytes.TrimSpace(messages.Bytes()))
	}
	return c, json.Unmarshal(out, &c)
}

// trampoline runs the commands on its standard input, and prints their cost.
func trampoline() {
	var commands []command
	if err := json.NewDecoder(os.Stdin).Decode(&commands); err != nil {
		log.Fatal(err)
	}
	var total cost
	for _, c := range commands {
		cmd := exec.Command(c.Args[0], c.Args[1:]...)
		cmd.Dir, cmd.Stderr = c.Dir, os.Stderr
		start := time.Now()
		if err := cmd.Run(); err != nil {
			log.Fatalf("%q: %v", c.Args, err)
		}
		total.Wall += time.Since(start)
		total.CPU += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		total.PeakBytes = max(total.PeakBytes, peakBytes(cmd.ProcessState))
	}
	if err := json.NewEncoder(os.Stdout).Encode(total); err != nil {
		log.Fatal(err)
	}
}
