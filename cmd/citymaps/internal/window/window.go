// Package window is the player's window: a page on 127.0.0.1 that drives package installer.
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

// Long enough for a reload, or for a closed tab to be reopened.
const defaultLinger = 10 * time.Second

// Options tells Serve where things are.
type Options struct {
	Installer installer.Options
	// Ready is told the page's address, which holds this launch's secret.
	Ready func(address string)
}

type window struct {
	linger     time.Duration
	watchDir   string
	openFolder func(dir string) error

	changing sync.Mutex // held by the request that starts, replaces or ends a job
	jobs     int        // started so far

	mu        sync.Mutex
	options   installer.Options
	in        *installer.Installer // nil while the player has to say where things are
	openError error
	job       *job
	restart   map[string]bool // the packs installed since launch
	revision  int             // of everything but the job
	pages     int
	idle      *time.Timer
	end       context.CancelFunc
}

// Serve runs the window until ctx ends, or until a little after its last page has closed.
// It then cancels a download, which keeps its .part, but lets a pose finish.
func Serve(ctx context.Context, opts Options) error {
	w := &window{linger: defaultLinger, watchDir: installer.BrowserFolder(), openFolder: openFolder}
	return w.serve(ctx, opts)
}

func (w *window) serve(ctx context.Context, opts Options) error {
	ctx, w.end = context.WithCancel(ctx)
	defer w.end()
	w.restart = map[string]bool{}
	w.open(ctx, opts.Installer)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	host, token := listener.Addr().String(), rand.Text()
	server := &http.Server{
		Handler:           guard(host, token, w.routes()),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	opts.Ready("http://" + host + "/" + token + "/")
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	w.end()
	_ = server.Close()
	w.changing.Lock()
	defer w.changing.Unlock()
	if j := w.currentJob(); j != nil {
		j.stop()
	}
	return err
}

func (w *window) open(ctx context.Context, opts installer.Options) {
	in, err := installer.Open(ctx, opts)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.options, w.in, w.openError = opts, in, err
	w.revision++
}

func (w *window) installer() *installer.Installer {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.in
}

func (w *window) currentJob() *job {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.job
}

// countPage hears of a page that opens (+1) or closes (-1).
func (w *window) countPage(change int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.idle != nil {
		w.idle.Stop()
	}
	if w.pages += change; w.pages == 0 {
		w.idle = time.AfterFunc(w.linger, w.end)
	}
}
