// Package report writes what the maintainers read in the morning: report.html, a page that opens from
// disk, and PRODUCTION.csv, a table for Excel. Both show a [campaign.Folder], and decide nothing themselves.
package report

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// FileName is the page's name in its folder.
const FileName = "report.html"

// signature is how every report starts, which tells it from someone else's page of the same name.
const signature = "<!doctype html>\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"reprise report\">\n"

// Written holds the paths of the page and of the table. The path of a file that wasn't written is empty.
type Written struct{ Page, Table string }

// Write writes the page. If the command may change the folder and the folder makes packs, it also writes
// PRODUCTION.csv and night.json. The table is written even if the page can't be, and the other way round.
//
// It first draws the missing pictures, and reports its [campaign.Progress] to tell, which may be nil.
// Once ctx has ended, the page is written with the pictures that exist.
func Write(ctx context.Context, f *campaign.Folder, pending campaign.Pending, tell func(campaign.Event)) (Written, error) {
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return Written{}, safefile.Explain(err)
	}
	var written Written
	var tableErr error
	cities := citiesOf(f, pending)
	if f.Writes() && !f.IsConvertOnly() {
		written.Table, tableErr = writeTable(f.Dir, cities)
	}
	if err := Check(f.Dir); err != nil {
		return written, errors.Join(tableErr, err)
	}
	addPictures(ctx, f, cities, tell)
	if tell != nil {
		tell(campaign.Progress{Doing: "writing the report", Total: 1})
	}
	p := newPage(f, pending, cities)
	p.addTable(written.Table, tableErr)
	path := filepath.Join(f.Dir, FileName)
	if err := writePage(path, p); err != nil {
		return written, errors.Join(tableErr, err)
	}
	written.Page = path
	return written, tableErr
}

func writePage(path string, p *page) error {
	html, err := execute("report", p)
	// Drawing can take minutes, so the file is checked again.
	if err := cmp.Or(err, Check(filepath.Dir(path))); err != nil {
		return err
	}
	return safefile.Explain(safefile.WriteCache(path, append([]byte(signature), html...)))
}

// Check says why Write would refuse to write the page, so that a long run can say so at its start.
func Check(dir string) error {
	path := filepath.Join(dir, FileName)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return safefile.ExplainRead(err)
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(signature))))
	// The page is not synced, so a power cut can leave it empty or full of zeros.
	isBlank := len(bytes.Trim(start, "\x00")) == 0
	if err != nil || !isBlank && string(start) != signature {
		return hint.Wrap(fmt.Errorf("%s was not written by reprise, so it is left as it is", path), "rename or move it, and run again")
	}
	return nil
}
