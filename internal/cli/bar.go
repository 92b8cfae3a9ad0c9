package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"github.com/schollz/progressbar/v3"
)

// A Bar shows progress on stderr, if that is a terminal. Workers only store their
// counts; a timer draws them. All methods are safe for concurrent use.
//
// Package progressbar is used only to format the line, because its own way to clear a line erases nothing on Windows.
type Bar struct {
	mu    sync.Mutex
	state progress
	bytes *progressbar.ProgressBar // kept between draws, since it measures the rate
	timer *time.Timer
	drawn int // the columns to erase

	screen io.Writer // the terminal, or nil
}

type progress struct {
	label       string
	done, total int64
	inSteps     bool
	end         time.Time // of the steps, as estimated
}

const (
	redrawEvery = 100 * time.Millisecond
	barWidth    = 14
)

var stderrIsTerminal = sync.OnceValue(func() bool { return IsTerminal(os.Stderr) })

// Set shows bytes, with their rate and the time left. The bar appears at the first call that knows a total.
func (b *Bar) Set(label string, done, total int64) {
	b.set(progress{label: label, done: done, total: total})
}

// SetSteps shows counted steps, until the next Set. The caller's estimate of the time
// left, 0 if there is none, is counted down from now, and dropped once it has run out.
func (b *Bar) SetSteps(label string, done, total int, left time.Duration) {
	b.set(progress{label, int64(done), int64(total), true, time.Now().Add(left)})
}

func (b *Bar) set(p progress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.state = p
	if b.screen == nil && stderrIsTerminal() {
		b.screen = os.Stderr
	}
	if b.screen != nil && b.timer == nil && p.total > 0 {
		b.timer = time.AfterFunc(redrawEvery, b.draw)
	}
}

func (b *Bar) draw() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.timer == nil {
		return
	}
	format := b.formatBytes
	if b.state.inSteps {
		format = b.formatSteps
	}
	b.show(cutToWidth(strings.TrimSpace(format(b.state)), Width(os.Stderr)))
	b.timer.Reset(redrawEvery)
}

func newFormatter(limit int64, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(limit, append(options, progressbar.OptionSetWriter(io.Discard), progressbar.OptionSetWidth(barWidth))...)
}

func (b *Bar) formatBytes(p progress) string {
	// The limit is one byte too high, because a bar that has once been full never draws again.
	limit := max(p.total, p.done) + 1
	if b.bytes == nil {
		b.bytes = newFormatter(limit, progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionShowTotalBytes(true))
	}
	if b.bytes.GetMax64() != limit {
		b.bytes.ChangeMax64(limit)
	}
	b.bytes.Describe(Line(p.label))
	_ = b.bytes.Set64(p.done)
	return b.bytes.String()
}

func (b *Bar) formatSteps(p progress) string {
	b.bytes = nil // If it were kept, its rate would count the time of the steps.
	if p.total <= 1 {
		return Line(p.label) + "..."
	}
	bar := newFormatter(max(p.total, p.done, 1), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	bar.Describe(Line(p.label))
	_ = bar.Set64(p.done)
	line := fmt.Sprintf("%s (%d/%d)", strings.TrimSpace(bar.String()), p.done, p.total)
	switch left := time.Until(p.end).Round(time.Second); {
	case left >= 2*time.Minute:
		line += fmt.Sprintf(" about %s left", strings.TrimSuffix(left.Round(time.Minute).String(), "0s"))
	case left > 0:
		line += fmt.Sprintf(" about %s left", left)
	}
	return line
}

// show replaces the bar's line, with nothing but spaces and carriage returns, which every console knows.
func (b *Bar) show(line string) {
	width := uniseg.StringWidth(line)
	if width > 0 || b.drawn > 0 {
		_, _ = io.WriteString(b.screen, "\r"+line+strings.Repeat(" ", max(b.drawn-width, 0))+"\r")
	}
	b.drawn = width
}

// Print writes text to w in one piece, with the bar out of the way. Main reports a failed write to stdout.
func (b *Bar) Print(w io.Writer, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.show("")
	if w == os.Stdout {
		w = Stdout
	}
	_, _ = io.WriteString(w, text)
}

// Close removes the bar. A later Set starts a new one.
func (b *Bar) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.timer != nil {
		b.timer.Stop()
	}
	b.show("")
	b.bytes, b.timer = nil, nil
}
