package campaign

import (
	"context"
	"fmt"
	"os"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/geo"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Exported is the outcome of one city's export.
type Exported struct {
	City string
	geo.Exported
	Err error
}

// Export writes each chosen city in longitudes and latitudes, at the location on record.
func (f *Folder) Export(ctx context.Context, opts geo.ExportOptions) ([]Exported, error) {
	cities, err := f.chosenMaps()
	if err != nil {
		return nil, err
	}
	if opts.Origin != nil && len(cities) > 1 {
		return nil, cli.WrongCall(hint.Wrap(fmt.Errorf("--origin is for one city, and the inputs give %d", len(cities)), "name it with --only"))
	}
	if !opts.DryRun {
		if err := os.MkdirAll(opts.Dir, 0o777); err != nil {
			return nil, safefile.Explain(err)
		}
	}
	done := 0
	pool := parallel.Options[*City, Exported]{Jobs: f.Settings.Jobs, Finished: func(Exported) {
		done++
		f.tell(Progress{Doing: "exporting the maps", Done: int64(done), Total: int64(len(cities))})
	}}
	all, err := parallel.Map(ctx, cities, pool, func(ctx context.Context, c *City) (Exported, error) {
		if c.Record.Location != nil {
			f.hashSource(ctx, c)
		}
		exported, err := geo.Export(ctx, c.Found, c.Location(), opts)
		return Exported{c.Name, exported, err}, ctx.Err()
	})
	for _, unknown := range f.inputs.unknown {
		all = append(all, Exported{City: unknown.Subject, Err: unknown.Err()})
	}
	return all, err
}
