package window

import (
	"cmp"
	"net/http"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/window/status"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A state is everything that the page shows, except the jobs' progress.
type state struct {
	// These fill the Set-up form. With a Prompt, the page shows nothing but that form and the warnings.
	Game      string   `json:"game"`
	Index     string   `json:"index"` // the list that the player has named
	Live      bool     `json:"live"`
	LiveHosts []string `json:"live_hosts,omitempty"`
	Prompt    *prompt  `json:"prompt,omitempty"`

	Version  gameVersion     `json:"version"`
	Warnings []status.Note   `json:"warnings"`
	Cities   []city          `json:"cities"`
	ForAll   []status.Action `json:"for_all"`
	Queue    status.Queue    `json:"queue"`

	// These are for the foot of the page.
	Lists        []string   `json:"lists"`
	SetAside     []setAside `json:"set_aside"`
	Attribution  string     `json:"attribution"` // of the pictures
	PlacesCredit string     `json:"places_credit,omitempty"`
}

// A gameVersion is what is known of the game's version, and how to ask for it.
type gameVersion struct {
	Known      string   `json:"known"`
	Recognised bool     `json:"recognised"` // the player can't change it
	MustAsk    bool     `json:"must_ask"`
	Previous   string   `json:"previous,omitempty"`
	Doubt      string   `json:"doubt,omitempty"`
	Choices    []string `json:"choices"`
}

type city struct {
	Name    string        `json:"city"`
	Pack    string        `json:"pack"`
	Size    int64         `json:"bytes"`
	Country string        `json:"country,omitempty"`
	Picture string        `json:"picture,omitempty"` // changes with the picture; empty if there is none yet
	Status  status.Status `json:"status"`
}

type setAside struct {
	installer.Folder
	Label string `json:"label"`
}

func (w *window) serveState(rw http.ResponseWriter, _ *http.Request) {
	if s := w.sessionWithList(); s != nil {
		s.in.Refresh()
	}
	w.mu.Lock()
	set, warnings := w.settings, w.setupWarnings
	w.mu.Unlock()
	st := state{
		Game: set.Game, Index: cmp.Or(set.Index, set.ExtraIndex), Live: set.live, Warnings: []status.Note{},
		Cities: []city{}, ForAll: status.ForAll(nil), Queue: status.QueueOf(nil, ""), Attribution: odbl.Attribution,
	}
	st.warn(warnings...)
	if s, err := w.usableSession(); err != nil {
		st.Prompt = promptFor(err, set)
	} else {
		s.describe(&st, w.watchDir)
	}
	sendJSON(rw, http.StatusOK, st)
}

func (st *state) warn(warnings ...installer.Warning) {
	for _, w := range warnings {
		st.Warnings = append(st.Warnings, status.NoteOf(w))
	}
}

func (s *session) describe(st *state, watchDir string) {
	cities, queued := s.list()
	st.Game, st.Lists, st.LiveHosts = s.in.GameDir, s.in.Lists(), s.in.LiveHosts()
	st.ForAll, st.Queue = status.ForAll(cities), status.QueueOf(queued, watchDir)
	game := s.in.Game()
	st.Version = gameVersion{
		Known: game.Version, Recognised: game.Recognised, Previous: game.Previous, Doubt: game.Doubt(), Choices: s.in.GameVersions(),
		MustAsk: game.Version == "" && s.in.CheckPackaged() == nil,
	}
	st.warn(s.in.Warnings()...)
	if s.restoreError != nil {
		st.warn(installer.Warning{Text: "The queue of last time can't be read.", Detail: s.restoreError.Error()})
	}
	if s.in.Recovered {
		st.Warnings = append(st.Warnings, status.Note{Tone: status.Plain, Text: "An install had been interrupted. It has been put right, and nothing was lost."})
	}
	for _, f := range s.in.SetAside() {
		label := "Earlier versions"
		if f.Rejected {
			label = "Wrong downloads"
		}
		st.SetAside = append(st.SetAside, setAside{f, label})
	}
	for _, c := range cities {
		st.Cities = append(st.Cities, city{c.Name, c.Pack, c.Size, c.Facts.Country, s.in.PictureTag(c.Pack), status.Of(c)})
		if c.Facts.Country != "" || len(c.Facts.PlaceNames) > 0 {
			st.PlacesCredit = gallery.PlacesCredit
		}
	}
}
