package installer

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// TryPack checks a pack and, in the same read, installs it into a scratch game that it makes in scratchDir.
// It then verifies the installed files, and removes that game. If the pack is unsound, the error is a *pack.Fault.
func TryPack(ctx context.Context, zipPath, scratchDir string, opts pack.CheckOptions) (pack.Checked, error) {
	p, err := pack.Open(zipPath, opts.Name.ID)
	if err != nil {
		return pack.Checked{}, err
	}
	defer p.Close()
	dir, err := filepath.Abs(safefile.DraftName(scratchDir))
	if err != nil {
		return pack.Checked{}, err
	}
	defer func() { _ = safefile.RemoveAll(dir) }()
	game := pose.NewScratchGame(dir)
	outcome, err := game.Install(ctx, p, pose.InstallOptions{Label: pose.Label{Version: p.Version}, Check: opts})
	if err != nil {
		return pack.Checked{}, err
	}
	report, err := game.Verify(ctx, p.ID)
	if err != nil {
		return pack.Checked{}, fmt.Errorf("%s: trial install: %w", zipPath, err)
	}
	if len(report.Faults) > 0 {
		return pack.Checked{}, fmt.Errorf("%s: after a trial install, %s", zipPath, strings.Join(report.Faults, ", "))
	}
	return outcome.Checked, nil
}
