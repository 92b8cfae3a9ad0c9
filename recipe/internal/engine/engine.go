// Package engine runs the maintainers' program for the steps that need Unreal.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

const defaultTimeout = 2 * time.Hour

// A Command is the maintainers' program, run without a shell.
type Command struct {
	Program string
	Args    []string
	Timeout time.Duration
}

// A Call is one step for one city. Its fields reach the program as REPRISE_ variables.
type Call struct {
	Step, City, Pack, Version string
	GameVersion               string
	Source, Mount, Work       string // paths
	OSM, GeoJSON              string // paths of the map's exports
}

// environment sets every variable, even an empty one, so that none is inherited.
func (c Call) environment() []string {
	return append(os.Environ(),
		"REPRISE_STEP="+c.Step, "REPRISE_CITY="+c.City, "REPRISE_PACK="+c.Pack,
		"REPRISE_VERSION="+c.Version, "REPRISE_GAME_VERSION="+c.GameVersion,
		"REPRISE_SOURCE="+absolute(c.Source), "REPRISE_MOUNT="+absolute(c.Mount), "REPRISE_WORK="+absolute(c.Work),
		"REPRISE_OSM="+absolute(c.OSM), "REPRISE_GEOJSON="+absolute(c.GeoJSON))
}

// Check says why the command can't be run, or returns nil.
func (c Command) Check() error {
	if c.Program == "" {
		return hint.New("no engine is set", "set engine in the settings, or pass --engine PROGRAM")
	}
	if _, err := exec.LookPath(c.Program); err != nil {
		return hint.Wrap(fmt.Errorf("the engine can't be run: %w", err),
			"set engine to the program's path, and put its arguments in engine-arg")
	}
	return nil
}

// Run runs one step and appends its output to the file logPath. Whatever the program
// started ends with it, so that nothing writes to the pack afterwards.
func (c Command) Run(ctx context.Context, call Call, logPath string) error {
	log, err := openLog(logPath, fmt.Sprintf("==== reprise: %s of %s, %s\n", call.Step, call.City, time.Now().Format(time.DateTime)))
	if err != nil {
		return err
	}
	defer log.close()
	timeout := cmp.Or(c.Timeout, defaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, c.Program, c.Args...)
	cmd.Env = call.environment()

	var cause errorFinder
	err = runReadingLines(cmd, func(line []byte) {
		log.add(line)
		cause.add(line)
	})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return hint.Wrapf(fmt.Errorf("the engine timed out after %s and was ended", timeout), "read %s, or raise --engine-timeout", logPath)
	default:
		return hint.Wrapf(fmt.Errorf("the engine failed (%w)%s", err, cause.quote()), "read %s", logPath)
	}
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil && path != "" {
		return abs
	}
	return path
}
