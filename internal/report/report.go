// Package report writes the morning report and PRODUCTION.csv.
package report

import (
	"context"

	"github.com/lifeplay-revival/reprise/internal/campaign"
)

// FileName is the name of the page.
const FileName = "report.html"

// Written holds the paths of what Write wrote.
type Written struct{ Page, Table string }

// Write is being ported to package campaign.
func Write(context.Context, *campaign.Folder, campaign.Pending, func(campaign.Event)) (Written, error) {
	return Written{}, nil
}

// Check is being ported to package campaign.
func Check(string) error { return nil }

// MarkUnfinished is being ported to package campaign.
func MarkUnfinished(string, error) {}
