package report

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// An unfinishedRun is a run that has written no page of its own.
type unfinishedRun struct {
	Date    time.Time
	Refusal *campaign.Problem // nil if the run has started
}

// MarkUnfinished says, at the top of dir's page and in its title, that a run has started or, with an
// error, that its start was refused. The mark stays until Write replaces the page, so that an earlier
// night's page can't pass for this one's. It does nothing unless dir has a page that reprise wrote.
//
// It reports no error, since Write will meet the same one.
func MarkUnfinished(dir string, refusal error) {
	path := filepath.Join(dir, FileName)
	html, err := os.ReadFile(path)
	if err != nil || !bytes.HasPrefix(html, []byte(signature)) {
		return
	}
	// The pages of every release have these tags in this order. Users' text is escaped, so it holds none of them.
	head, rest, _ := bytes.Cut(html, []byte("<title>"))
	_, rest, _ = bytes.Cut(rest, []byte("</title>"))
	style, rest, hasStyle := bytes.Cut(rest, []byte("</style>"))
	if !hasStyle {
		return
	}
	// An earlier mark lies between the style and the header, and is dropped.
	var body []byte
	if start := bytes.Index(rest, []byte("<header>")); start >= 0 {
		body = rest[start:]
	}
	run := unfinishedRun{Date: time.Now()}
	if refusal != nil {
		run.Refusal = new(campaign.NewProblem("", refusal))
	}
	title, titleErr := execute("unfinished title", run)
	banner, bannerErr := execute("unfinished", run)
	if cmp.Or(titleErr, bannerErr) == nil {
		_ = safefile.WriteCache(path, slices.Concat(head, title, style, []byte("</style>"), banner, body))
	}
}
