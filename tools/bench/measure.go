package main

import (
	"bytes"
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

// timerVariable, in the environment, makes this program time one job instead of running the benchmarks.
const timerVariable = "REPRISE_BENCH_TIMER"

// A job is some commands, timed as one.
type job struct {
	reset    func() error // if set, it runs before the commands, and is not timed
	commands []command
}

// A command is a program and its arguments.
type command []string

// newJob returns a job of one command.
func newJob(reset func() error, args ...string) job { return job{reset, []command{args}} }

// removing returns a reset that removes a file or a folder.
func removing(path string) func() error {
	return func() error { return os.RemoveAll(path) }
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
	for range c.pairs {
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
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), timerVariable+"=1"), bytes.NewReader(commands), &messages
	out, err := cmd.Output()
	if err != nil {
		return c, fmt.Errorf("%w: %s", err, bytes.TrimSpace(messages.Bytes()))
	}
	return c, json.Unmarshal(out, &c)
}

// timeCommands runs the commands on its standard input, and prints their cost.
func timeCommands() {
	var commands []command
	if err := json.NewDecoder(os.Stdin).Decode(&commands); err != nil {
		log.Fatal(err)
	}
	var total cost
	for _, c := range commands {
		cmd := exec.Command(c[0], c[1:]...)
		cmd.Stderr = os.Stderr
		start := time.Now()
		if err := cmd.Run(); err != nil {
			log.Fatalf("%q: %v", c, err)
		}
		total.Wall += time.Since(start)
		total.CPU += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		total.PeakBytes = max(total.PeakBytes, peakBytes(cmd.ProcessState))
	}
	if err := json.NewEncoder(os.Stdout).Encode(total); err != nil {
		log.Fatal(err)
	}
}
