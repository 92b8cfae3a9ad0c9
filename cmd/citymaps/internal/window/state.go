package window

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/status"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A state is everything that the page shows, the jobs' progress aside.
type state struct {
	Game        string   `json:"game"`
	Index       string   `json:"index"`
	Indexes     []string `json:"indexes,omitempty"` // all that were read
	NamedIndex  string   `json:"named_index"`       // by the player
	GameVersion string   `json:"game_version"`
	Live        bool     `json:"live"` // the live index may be asked for
	LiveHosts   []string `json:"live_hosts,omitempty"`

	Problem  string  `json:"problem,omitempty"` // why the page must ask where things are
	Prompt   *prompt `json:"prompt,omitempty"`  // how it asks
	NoGame   bool    `json:"no_game,omitempty"`
	Unmarked bool    `json:"unmarked,omitempty"`

	NoInstall    string             `json:"no_install,omitempty"`
	Recovered    bool               `json:"recovered,omitempty"`
	Warnings     []string           `json:"warnings,omitempty"`
	Attribution  string             `json:"attribution"` // of the pictures
	PlacesCredit string             `json:"places_credit,omitempty"`
	Cities       []city             `json:"cities"`
	ForAll       []status.Action    `json:"for_all"`
	Queue        status.Queue       `json:"queue"`
	WantedSizes  []int64            `json:"wanted_sizes"` // of the zips that jobs need
	SetAside     []installer.Folder `json:"set_aside"`
}

// The page shows a city's Status and Picture. The other fields are the facts behind those, for other programs.
type city struct {
	installer.City
	installer.Facts
	Keys            [2]string     `json:"keys"` // the letters and digits of the name and of the country
	RestartRequired bool          `json:"restart_required,omitempty"`
	Status          status.Status `json:"status"`
	// Picture changes with the picture. It is empty until that can be served without waiting for a host.
	Picture string `json:"picture,omitempty"`
}

func (w *window) serveState(rw http.ResponseWriter, r *http.Request) {
	w.lookForIndexAgain()
	w.listable()
	w.mu.Lock()
	s, set, warning := w.session, w.settings, w.setupWarning
	err := w.problem()
	w.mu.Unlock()
	named := cmp.Or(set.Index, set.ExtraIndex)
	st := state{
		Game: set.Game, Index: named, NamedIndex: named, GameVersion: set.GameVersion, Live: set.live, Warnings: []string{warning},
		Attribution: odbl.Attribution, Cities: []city{}, ForAll: status.ForAll(nil), Queue: status.QueueOf(nil),
	}
	if err != nil {
		st.Problem, st.Prompt = err.Error(), promptFor(err, set)
		st.NoGame, st.Unmarked = errors.Is(err, installer.ErrNoGame), errors.As(err, new(unmarkedError))
	} else {
		s.describe(r.Context(), &st)
	}
	st.Warnings = slices.DeleteFunc(st.Warnings, func(text string) bool { return text == "" })
	sendJSON(rw, st)
}

func (s *session) describe(ctx context.Context, st *state) {
	cities, queued := s.list(ctx)
	st.Game, st.Indexes, st.LiveHosts = s.in.GameDir, s.in.IndexPaths(), s.private.LiveHosts()
	st.Index, st.Recovered, st.SetAside = st.Indexes[0], s.in.Recovered, s.in.SetAside()
	st.NoInstall = status.GameOf(s.in, "").NoInstall
	st.ForAll, st.Queue, st.WantedSizes = status.ForAll(cities), status.QueueOf(queued), s.queue.WantedSizes()
	st.Warnings = append(st.Warnings, s.in.Warnings()...)
	if s.storeError != nil {
		st.Warnings = append(st.Warnings, "The queue of last time was not read: "+s.storeError.Error())
	}
	facts, err := s.private.Gallery(ctx)
	if err != nil {
		st.Warnings = append(st.Warnings, "Pictures and countries can't be shown: "+err.Error())
	}
	if facts.HasPlaces() {
		st.PlacesCredit = gallery.PlacesCredit
	}
	pictures := s.private.PicturesAtHand(ctx)
	for _, c := range cities {
		f := c.Facts
		st.Cities = append(st.Cities, city{
			City:  c.City,
			Facts: installer.Facts{Country: f.Country, Width: f.Width, Height: f.Height, Buildings: f.Buildings, HasPicture: f.Picture.File != ""},
			Keys:  [2]string{names.Key(c.Name), names.Key(f.Country)}, RestartRequired: c.Restart, Status: status.Of(c), Picture: pictures[c.Pack],
		})
	}
}
