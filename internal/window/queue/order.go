package queue

import (
	"context"
	"fmt"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// An Order asks for an action on a city. For Download and Install, the player has accepted the terms of City's Offer.
type Order struct {
	City      installer.City
	Action    Action
	Downgrade bool   // the player accepts an older version than the installed one
	Backup    string // for Rollback, the path of the copy that the player chose
}

// wanted returns c with the pack that the order gets as its Offer.
func (q *Queue) wanted(o Order, c installer.City) installer.City {
	if o.Action == Repair {
		return q.in.ForRepair(c)
	}
	return c
}

// isOffered reports whether c, which comes from wanted, still offers the pack that was ordered.
func (o Order) isOffered(c installer.City) bool { return c.Reason == "" && c.SHA256 == o.City.SHA256 }

// isMet reports whether the game already has what the order would put there.
func (o Order) isMet(c installer.City) bool {
	return !c.Damaged && (o.Action == Repair || o.Action == Install && c.InstalledSHA256 == o.City.SHA256)
}

// carryOut reads the city again, since the game and the lists may have changed after the order was given.
func (q *Queue) carryOut(ctx context.Context, o Order, opts installer.GetOptions) (installer.Result, error) {
	switch o.Action {
	case Verify:
		return q.in.Verify(ctx, o.City)
	case Uninstall:
		return q.in.Uninstall(ctx, o.City)
	case Rollback:
		return q.in.Rollback(ctx, o.City, o.Backup)
	case Repair:
		return q.in.Repair(ctx, o.City, installer.RepairOptions{BrowserDir: q.opts.WatchDir, Progress: opts.Progress, Note: opts.Note})
	}
	if err := q.in.CheckPresent(); err != nil {
		return installer.Result{}, err
	}
	q.in.Refresh()
	c := q.cityNamed(o.City.Name)
	switch {
	case !o.isOffered(c):
		return installer.Result{}, cause.Tag(cause.ListChanged,
			hint.New("the version of "+o.City.Title+" that was accepted is no longer offered", "look at the city again"))
	case o.Action == Download:
		return q.in.Download(ctx, c, opts)
	case c.Downgrade && !o.Downgrade:
		return installer.Result{}, cause.Tag(cause.ListChanged,
			fmt.Errorf("%s %s is installed, which is newer than %s, so it was left as it is", c.Title, c.InstalledVersion, c.Version))
	}
	return q.in.Install(ctx, c, opts)
}

// cityNamed returns a city as it is now, or the zero City if nothing is left of it.
func (q *Queue) cityNamed(name string) installer.City { return byName(q.in.Cities())[name] }

func byName(cities []installer.City) map[string]installer.City {
	named := make(map[string]installer.City, len(cities))
	for _, c := range cities {
		named[c.Name] = c
	}
	return named
}
