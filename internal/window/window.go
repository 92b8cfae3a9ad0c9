// Package window is the player's window: a page on 127.0.0.1 that drives package installer.
// It also keeps the player's set-up. Package queue does the work, and package status decides what the page says.
package window

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
)

const (
	defaultLinger     = 10 * time.Second // long enough for a reload, or for a closed tab to be reopened
	defaultWatchEvery = 2 * time.Second
)

// Options tells Serve where things are.
type Options struct {
	Installer installer.Options
	// SetupFile remembers what the player tells the page. If it is empty, nothing is remembered.
	SetupFile string
	// Ready is told the page's address, which holds this launch's secret.
	Ready func(address string)
}

type window struct {
	// Tests replace these.
	linger     time.Duration // from the last page's closing to the program's end
	watchEvery time.Duration // between two looks in watchDir
	watchDir   string        // the browser's folder
	openFolder func(dir string) error

	ctx       context.Context
	end       context.CancelFunc
	setupFile string
	changing  sync.Mutex                // held by a request that changes the set-up or begins work
	changes   map[string]*changeTracker // by the game's folder; guarded by changing

	mu            sync.Mutex
	settings      settings
	session       *session
	openError     error // why session is nil
	setupWarnings []installer.Warning
	revision      int // An event's revision is this plus the queue's. It must never repeat.
	openPages     int
	endTimer      *time.Timer // runs while no page is open
}

// Serve runs the window until ctx ends, or until a little after its last page has closed.
// It then cancels a download, which keeps its .part, but lets a pose finish.
func Serve(ctx context.Context, opts Options) error {
	w := &window{linger: defaultLinger, watchEvery: defaultWatchEvery, watchDir: installer.BrowserFolder(), openFolder: openFolder}
	return w.serve(ctx, opts)
}

func (w *window) serve(ctx context.Context, opts Options) error {
	w.open(ctx, opts)
	defer w.close()

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	host, token := listener.Addr().String(), rand.Text()
	server := &http.Server{
		Handler:           guard(host, token, w.routes()),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return w.ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	opts.Ready("http://" + host + "/" + token + "/")
	select {
	case err = <-failed:
	case <-w.ctx.Done():
	}
	w.end()
	_ = server.Close()
	return err
}

func (w *window) open(ctx context.Context, opts Options) {
	w.ctx, w.end = context.WithCancel(ctx)
	w.setupFile, w.changes = opts.SetupFile, map[string]*changeTracker{}
	w.openAtLaunch(opts.Installer)
}

func (w *window) close() {
	w.end()
	w.changing.Lock()
	defer w.changing.Unlock()
	if s := w.current(); s != nil {
		s.close()
	}
}

// current returns nil if no game is open.
func (w *window) current() *session {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.session
}

// sessionWithList returns the current session, after a short wait for its live list if that hasn't come yet.
func (w *window) sessionWithList() *session {
	s := w.current()
	if s != nil {
		<-s.listReady
	}
	return s
}

// countPage counts a page that opens (+1) or closes (-1).
func (w *window) countPage(change int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.endTimer != nil {
		w.endTimer.Stop()
	}
	w.openPages += change
	if w.openPages == 0 {
		w.endTimer = time.AfterFunc(w.linger, w.end)
	}
}
