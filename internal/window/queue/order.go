package queue

import (
	"context"
	"fmt"
	"os"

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
	File      string // the path of the zip, if the player has named it; then nothing is downloaded
}

// cityFor returns c with the pack that the action would get as its Offer.
func (q *Queue) cityFor(action Action, c installer.City) installer.City {
	if action == Repair {
		return q.in.ForRepair(c)
	}
	return c
}

// isOffered reports whether c, as cityFor returns it, still offers the pack that was ordered.
func (o Order) isOffered(c installer.City) bool { return c.Reason == "" && c.SHA256 == o.City.SHA256 }

// isFulfilled reports whether the game already has what the order would put there.
func (o Order) isFulfilled(c installer.City) bool {
	return !c.Damaged && (o.Action == Repair || o.Action == Install && c.InstalledSHA256 == o.City.SHA256)
}

func (q *Queue) execute(ctx context.Context, o Order, opts installer.GetOptions) (installer.Result, error) {
	switch o.Action {
	case Verify:
		return q.in.Verify(ctx, o.City)
	case Uninstall:
		return q.in.Uninstall(ctx, o.City)
	case Rollback:
		return q.in.Rollback(ctx, o.City, o.Backup)
	case Repair:
		return q.in.Repair(ctx, o.City, installer.RepairOptions{Zip: o.File, BrowserDir: q.opts.WatchDir, Progress: opts.Progress, Note: opts.Note})
	}
	c, err := q.recheck(o)
	if err != nil {
		return installer.Result{}, err
	}
	if o.File != "" {
		f, err := os.Open(o.File)
		if err != nil {
			return installer.Result{}, err
		}
		defer f.Close()
		opts.File = f
	}
	if o.Action == Download {
		return q.in.Download(ctx, c, opts)
	}
	return q.in.Install(ctx, c, opts)
}

// recheck returns the order's city as it is now. It fails if the game or the lists have changed
// so that the order would do something that the player hasn't accepted.
func (q *Queue) recheck(o Order) (installer.City, error) {
	if err := q.in.CheckPresent(); err != nil {
		return installer.City{}, err
	}
	q.in.Refresh()
	c := q.cityNamed(o.City.Name)
	switch {
	case !o.isOffered(c):
		return c, cause.Tag(cause.ListChanged,
			hint.New("the version of "+o.City.Title+" that was accepted is no longer offered", "look at the city again"))
	case o.Action == Install && c.Downgrade && !o.Downgrade:
		return c, cause.Tag(cause.ListChanged,
			fmt.Errorf("%s %s is installed, which is newer than %s, so it was left as it is", c.Title, c.InstalledVersion, c.Version))
	}
	return c, nil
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
