// Package report writes the maintainer's morning report: one page that opens from disk,
// with the night's failures first and then a picture of every city.
package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// FileName is the report's name in its folder.
const FileName = "report.html"

// signature is how every report starts, and tells it from someone else's page of the same name.
const signature = "<!doctype html>\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"reprise report\">\n"

// Options configure Write.
type Options struct {
	// Jobs is how many previews are drawn at a time; 0 is one for each processor.
	Jobs int
	// Progress, if set, is called as each city's preview is ready. No two calls overlap.
	Progress func(done, total int)
}

// Write writes dir/report.html, and its pictures in dir/report-previews. It draws only those that
// aren't there yet, and removes those that it no longer needs. A picture that can't be drawn is a
// warning on its card. It refuses to replace a report.html that it didn't write.
func Write(ctx context.Context, dir string, page Page, opts Options) error {
	if err := Check(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return safefile.Explain(err)
	}
	pictures, err := drawAll(ctx, dir, page.Cities, opts)
	if err != nil {
		return err
	}
	html := bytes.NewBufferString(signature)
	if err := pageTemplate.Execute(html, newView(dir, page, pictures)); err != nil {
		return err
	}
	// Drawing can take minutes.
	if err := Check(dir); err != nil {
		return err
	}
	if err := safefile.Write(filepath.Join(dir, FileName), html.Bytes()); err != nil {
		return safefile.Explain(err)
	}
	prune(dir, pictures)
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
