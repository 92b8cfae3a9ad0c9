// Package engine runs the maintainers' program for the steps that need Unreal.
package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/textfile"
)

// A Command is the maintainers' program, run without a shell.
type Command struct {
	Program string
	Args    []string
	Timeout time.Duration
}

// A Call is one step for one city. Its fields reach the program as REPRISE_ variables.
type Call struct {
	Step, City, Pack, Version string
	Source, Mount, Work       string // paths
}

// Check says why the command can't be run, or returns nil.
func (c Command) Check() error {
	if c.Program == "" {
		return errors.New("no engine command was given; pass --engine PROGRAM (see docs/producing.md)")
	}
	if _, err := exec.LookPath(c.Program); err != nil {
		return fmt.Errorf("the engine can't be run: %w; give --engine the program's path, and each argument an --engine-arg", err)
	}
	return nil
}

// Run runs one step and appends its output to the file logPath. Whatever the program
// started ends with it, so that nothing writes to the pack afterwards.
func (c Command) Run(ctx context.Context, call Call, logPath string) error {
	log, err := os.OpenFile(logPath, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()
	if _, err := fmt.Fprintf(log, "%s %s of %s, %s\n", logMark, call.Step, call.City, time.Now().Format(time.DateTime)); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, c.Program, c.Args...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Env = append(os.Environ(),
		"REPRISE_STEP="+call.Step, "REPRISE_CITY="+call.City, "REPRISE_PACK="+call.Pack, "REPRISE_VERSION="+call.Version,
		"REPRISE_SOURCE="+absolute(call.Source), "REPRISE_MOUNT="+absolute(call.Mount), "REPRISE_WORK="+absolute(call.Work))

	switch err := runTree(cmd); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return fmt.Errorf("the engine timed out after %s and was ended; read %s, or raise --engine-timeout", c.Timeout, logPath)
	default:
		return fmt.Errorf("the engine failed (%w)%s; read %s", err, lastWords(log), logPath)
	}
}

const logMark = "==== reprise:"

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// lastWords quotes the program's last line, which most often says what went wrong.
func lastWords(log *os.File) string {
	info, err := log.Stat()
	if err != nil {
		return ""
	}
	tail := make([]byte, min(info.Size(), 1024))
	n, _ := log.ReadAt(tail, info.Size()-int64(len(tail)))
	text := strings.TrimSpace(textfile.Decode(tail[:n]))
	line := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	if line == "" || strings.HasPrefix(line, logMark) {
		return ""
	}
	return fmt.Sprintf(", saying %.200q", line)
}
