// Package report writes the maintainer's morning report: one page that opens from disk,
// with what to do next, the failures, the packs to upload, and every city. It shows a
// [state.View], and decides no state itself.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/pictures"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/playergallery"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// FileName is the report's name in its folder.
const FileName = "report.html"

// signature is how every report starts, and tells it from someone else's page of the same name.
const signature = "<!doctype html>\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"reprise report\">\n"

// Options configure Write.
type Options struct {
	// Jobs is how many cities are drawn at a time; 0 is one for each processor.
	Jobs int
	// Progress, if set, is called as each city that lacked its pictures is drawn. No two calls overlap.
	Progress func(Progress)
	// Written, if set, is called once the page is there, which it may be despite an error.
	Written func()
}

// Write writes the view's report.html, and brings the players' gallery up to date. It draws the
// pictures that aren't there yet; one that can't be drawn is a warning on its card. It refuses to
// replace a report.html that it didn't write.
//
// When ctx ends, the page is written with the pictures that exist. That is an error only if
// ctx had not ended before the call.
func Write(ctx context.Context, view *state.View, opts Options) error {
	endedBefore := ctx.Err() != nil
	opts.Jobs = cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0))
	if err := Check(view.Dir); err != nil {
		_, galleryErr := playergallery.Update(ctx, view, opts.Jobs)
		return errors.Join(err, galleryErr)
	}
	if err := os.MkdirAll(view.Dir, 0o777); err != nil {
		return safefile.Explain(err)
	}
	drawings := drawAll(ctx, view, opts)
	notes, galleryErr := playergallery.Update(ctx, view, opts.Jobs)

	shown := *view
	shown.Notes = slices.Concat(view.Notes, notes)
	if galleryErr != nil {
		shown.Problems = append(slices.Clip(view.Problems), records.Problem{Subject: "The players' gallery", Failure: records.NewFailure(galleryErr)})
	}
	if err := writePage(newPage(&shown, drawings)); err != nil {
		return errors.Join(err, galleryErr)
	}
	if opts.Written != nil {
		opts.Written()
	}
	if endedBefore {
		return galleryErr
	}
	return cmp.Or(galleryErr, ctx.Err())
}

func writePage(p page) error {
	html, err := render(p)
	// Drawing can take minutes, so the name is checked again.
	if err = cmp.Or(err, Check(p.Dir)); err != nil {
		return err
	}
	if err := safefile.Write(filepath.Join(p.Dir, FileName), html); err != nil {
		return safefile.Explain(err)
	}
	var conversions []convert.City
	for _, c := range p.Cards {
		conversions = append(conversions, c.Conversion)
	}
	pictures.Prune(p.Dir, conversions)
	return nil
}

// Check returns the error that Write would give for a report.html that it didn't write, so
// that a long run can say so at its start.
func Check(dir string) error {
	path := filepath.Join(dir, FileName)
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer f.Close()
	start := make([]byte, len(signature))
	if _, err := io.ReadFull(f, start); err != nil || string(start) != signature {
		return hint.Wrap(fmt.Errorf("%s was not written by reprise, so it is left as it is", path), "rename or move it, and run again")
	}
	return nil
}
