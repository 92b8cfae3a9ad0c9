package queue

import (
	"context"
	"fmt"
	"strings"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

// RepairOrder returns the order that installs a damaged city's own zip again. If the index no longer
// offers that, it is file or, without one, is looked for in Saved/Downloads and in watchDir.
func RepairOrder(in *installer.Installer, c installer.City, file, watchDir string) Order {
	if c.Reason == "" && !c.Downgrade && strings.EqualFold(privateapi.DetailsOf(c).SHA256, c.InstalledSHA256) {
		return Order{City: c, Action: Install}
	}
	return Order{City: c, Action: Repair, Work: func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
		backup, err := privateapi.Of(in).Repair(ctx, c.Pack, privateapi.RepairOptions{File: file, WatchDir: watchDir, Progress: opts.Progress})
		if err != nil {
			return installer.Result{}, err
		}
		return installer.Result{Message: fmt.Sprintf("Repaired. Restart the game to play %s.", c.Name), Backup: backup, Changed: true}, nil
	}}
}
