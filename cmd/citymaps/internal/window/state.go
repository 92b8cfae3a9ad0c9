package window

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/odbl"
)

const pushEvery = 100 * time.Millisecond

// A state is everything that the page shows, the jobs aside.
type state struct {
	Game        string             `json:"game"`
	Index       string             `json:"index"`
	Indexes     []string           `json:"indexes,omitempty"` // all that were read
	NamedIndex  string             `json:"named_index"`       // by the player
	GameVersion string             `json:"game_version"`
	Live        bool               `json:"live"` // the live index may be asked for
	LiveHosts   []string           `json:"live_hosts,omitempty"`
	Problem     string             `json:"problem,omitempty"` // why the page must ask where things are
	NoGame      bool               `json:"no_game,omitempty"`
	Unmarked    bool               `json:"unmarked,omitempty"`
	NoInstall   string             `json:"no_install,omitempty"`
	Recovered   bool               `json:"recovered,omitempty"`
	Warnings    []string           `json:"warnings,omitempty"`
	Attribution string             `json:"attribution"` // of the pictures
	Cities      []city             `json:"cities"`
	SetAside    []installer.Folder `json:"set_aside"`
}

type city struct {
	installer.City
	installer.Facts
	// Keys are what a search looks in: the letters and digits of the name and of the country.
	Keys            [2]string `json:"keys"`
	RestartRequired bool      `json:"restart_required,omitempty"`
	// Picture changes with the picture. It is empty until that can be served without waiting for a host.
	Picture string `json:"picture,omitempty"`
}

func (w *window) serveState(rw http.ResponseWriter, r *http.Request) {
	w.listable()
	w.mu.Lock()
	s, opts, live, err, warnings := w.session, w.options, w.live, w.openError, []string{w.setupWarning}
	w.mu.Unlock()
	named := cmp.Or(opts.Index, opts.ExtraIndex)
	st := state{Game: opts.Game, Index: named, NamedIndex: named, GameVersion: opts.GameVersion, Live: live, Attribution: odbl.Attribution, Cities: []city{}}
	if err != nil {
		st.Problem, st.NoGame, st.Unmarked = err.Error(), errors.Is(err, installer.ErrNoGame), errors.As(err, new(unmarkedError))
	} else {
		s.private.Reload(r.Context(), s.live)
		st.LiveHosts = s.private.LiveHosts()
		pictures := s.private.PicturesAtHand(r.Context())
		st.Game, st.Index, st.Indexes, st.Recovered, st.SetAside = s.in.GameDir, s.in.IndexPaths()[0], s.in.IndexPaths(), s.in.Recovered, s.in.SetAside()
		if err := s.in.CheckPackaged(); err != nil {
			st.NoInstall = err.Error()
		}
		facts, err := s.in.Facts(r.Context())
		if warnings = append(warnings, s.in.Warnings()...); err != nil {
			warnings = append(warnings, "Pictures and countries can't be shown: "+err.Error())
		}
		for _, c := range s.in.Cities() {
			f := facts[c.Pack]
			st.Cities = append(st.Cities, city{c, f, [2]string{names.Key(c.Name), names.Key(f.Country)}, s.needsRestart(c), pictures[c.Pack]})
		}
	}
	st.Warnings = slices.DeleteFunc(warnings, func(text string) bool { return text == "" })
	sendJSON(rw, st)
}

// An event tells the page of the jobs, and by its revision when to fetch the state again.
type event struct {
	Revision int            `json:"revision"`
	Job      *queue.Status  `json:"job"` // the last one of the start route
	Jobs     []queue.Status `json:"jobs"`
}

func (w *window) event() event {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.session == nil {
		return event{Revision: w.revision, Jobs: []queue.Status{}}
	}
	jobs, revision := w.session.queue.Statuses()
	e := event{Revision: w.revision + revision, Jobs: jobs}
	if i := slices.IndexFunc(jobs, func(j queue.Status) bool { return j.ID == w.session.jobOf(0) }); i >= 0 {
		// Those who follow this one job know of no turn to wait for.
		if e.Job = new(jobs[i]); e.Job.Phase == queue.Queued {
			e.Job.Phase = queue.Running
		}
	}
	return e
}

// serveEvents lasts as long as its page is open, which is how the window knows when to end.
func (w *window) serveEvents(rw http.ResponseWriter, r *http.Request) {
	w.countPage(+1)
	defer w.countPage(-1)
	rw.Header().Set("Content-Type", "text/event-stream")
	ticker := time.NewTicker(pushEvery)
	defer ticker.Stop()
	var sent []byte
	for {
		if data, _ := json.Marshal(w.event()); !bytes.Equal(data, sent) {
			sent = data
			fmt.Fprintf(rw, "retry: 1000\ndata: %s\n\n", data)
			if http.NewResponseController(rw).Flush() != nil {
				return
			}
		}
		select {
		case <-r.Context().Done():
			return
		case <-ticker.C:
		}
	}
}
