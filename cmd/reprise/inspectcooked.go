package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/containers"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
)

// inspectCooked prints what a pack's containers, or one .utoc, hold.
func inspectCooked(ctx context.Context, c *console, path, engineVersion string) []cooked.Report {
	verdict, err := containers.Inspect(ctx, path, engineVersion)
	if ctx.Err() != nil {
		return nil
	}
	lines := block{"INPUT " + path}
	for _, r := range verdict.Containers {
		lines.add("CONTAINER "+r.File, "ENGINE "+cmp.Or(r.Engine, "unknown"))
		lines.addEach("PACKAGE ", r.Packages)
		lines.add(fmt.Sprintf("CHECKED %d%% of the .ucas, by its hashes", int(100*r.CheckedShare)))
	}
	lines.addEach("WARNING ", verdict.Warnings)
	c.end(path, lines, cmp.Or(err, verdict.Err()))
	return verdict.Containers
}
