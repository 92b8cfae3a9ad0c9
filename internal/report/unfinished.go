package report

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// An unfinishedRun is a run that has written no report of its own.
type unfinishedRun struct {
	Date    time.Time
	Refusal *records.Failure
	Earlier bool // the page goes on with an earlier run's report
}

// Start says, at the top of dir's report and in its title, that a run has started and not finished,
// until Write replaces the page. A dir without a report gets a short one. It does nothing if dir
// doesn't exist, or if reprise didn't write its report.html.
func Start(dir string) error {
	if !safefile.Exists(dir) {
		return nil
	}
	return mark(dir, unfinishedRun{Date: time.Now()})
}

// Refused is Start for a run that could not start, with the cause. It does nothing if dir has no report.
func Refused(dir string, cause error) error {
	if !safefile.IsFile(filepath.Join(dir, FileName)) {
		return nil
	}
	return mark(dir, unfinishedRun{Date: time.Now(), Refusal: new(records.NewFailure(cause))})
}

// pageParts cuts a report, of any release, into what comes before its title, its style, and what
// follows any earlier mark. Users' text is escaped, so it holds none of these tags.
var pageParts = regexp.MustCompile(`(?s)^(.*?)<title>.*?</title>\s*(<style>.*?</style>)\s*(?:<section id="unfinished".*?</section>\s*)?`)

func mark(dir string, run unfinishedRun) error {
	path := filepath.Join(dir, FileName)
	html, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return safefile.ExplainRead(err)
	case !bytes.HasPrefix(html, []byte(signature)):
		return nil
	}
	parts := pageParts.FindSubmatch(html)
	if parts == nil {
		if html, err = execute("empty", run); err != nil {
			return err
		}
		html = append([]byte(signature), html...)
		parts = pageParts.FindSubmatch(html)
	}
	head, style, rest := parts[1], parts[2], html[len(parts[0]):]
	run.Earlier = bytes.HasPrefix(rest, []byte("<header>"))
	title, titleErr := execute("unfinished title", run)
	banner, bannerErr := execute("unfinished", run)
	if err := errors.Join(titleErr, bannerErr); err != nil {
		return err
	}
	return safefile.Explain(safefile.Write(path, slices.Concat(head, title, style, banner, rest)))
}
