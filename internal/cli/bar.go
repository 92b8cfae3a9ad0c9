package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// A Bar shows bytes, rate and time left on stderr, if that is a terminal. Workers only
// store their counts; a timer draws them. All methods are safe for concurrent use.
type Bar struct {
	mu          sync.Mutex
	bar         *progressbar.ProgressBar
	timer       *time.Timer
	label       string
	done, total int64
}

const redrawEvery = 100 * time.Millisecond

// Set records progress. The bar appears at the first call that knows a total.
func (b *Bar) Set(label string, done, total int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.label, b.done, b.total = label, done, total
	if b.timer == nil && total > 0 && IsTerminal(os.Stderr) {
		b.timer = time.AfterFunc(redrawEvery, b.draw)
	}
}

func (b *Bar) draw() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.timer == nil {
		return
	}
	// One byte more than there is: a bar that has once been full never draws again.
	limit := max(b.total, b.done) + 1
	if b.bar == nil {
		b.bar = progressbar.NewOptions64(limit,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(14),
			progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionShowTotalBytes(true))
	}
	if b.bar.GetMax64() != limit {
		b.bar.ChangeMax64(limit)
	}
	b.bar.Describe(Line(b.label))
	_ = b.bar.Set64(b.done)
	b.timer.Reset(redrawEvery)
}

// Print writes text to w in one piece, with the bar out of the way.
func (b *Bar) Print(w io.Writer, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.clear()
	_, _ = io.WriteString(w, text)
}

// Close removes the bar. A later Set starts a new one.
func (b *Bar) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.timer != nil {
		b.timer.Stop()
	}
	b.clear()
	b.bar, b.timer = nil, nil
}

func (b *Bar) clear() {
	if b.bar != nil {
		_ = b.bar.Clear()
	}
}
