package window

import (
	"net/http"
	"slices"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

func (s *session) terms(r *http.Request) ([]installer.Terms, error) {
	cities, err := s.find(r.URL.Query()["city"])
	return s.in.Terms(r.Context(), cities...), err
}

// named returns the cities that the request names, in its order, and leaves out those that are gone.
func (s *session) named(r *http.Request) (cities []status.City) {
	all, _ := s.list()
	for _, name := range r.URL.Query()["city"] {
		if i := slices.IndexFunc(all, func(c status.City) bool { return c.Name == name }); i >= 0 {
			cities = append(cities, all[i])
		}
	}
	return cities
}

func (s *session) selection(r *http.Request) (status.Status, error) {
	return status.OfSeveral(status.GameOf(s.in), s.named(r)), nil
}

// backups returns the question that comes before a rollback.
func (s *session) backups(r *http.Request) (status.Question, error) {
	cities := s.named(r)
	if len(cities) == 0 || !cities[0].CanRollBack {
		return status.Question{}, refusal{http.StatusNotFound, "No other version of this map is kept."}
	}
	backups, err := s.in.Backups(r.Context(), cities[0].City)
	return status.RollbackQuestion(cities[0], backups), err
}

func (s *session) search(r *http.Request) (searchResult, error) {
	if s.lastListed.Load() == nil {
		s.list()
	}
	return search(*s.lastListed.Load(), r.FormValue("typed"), r.FormValue("country")), nil
}

func (w *window) servePicture(rw http.ResponseWriter, r *http.Request) {
	s := w.sessionWithList()
	if s == nil {
		reply(rw, errNotSetUp)
		return
	}
	data, err := s.in.Picture(r.FormValue("pack"))
	if err != nil {
		reply(rw, refusal{http.StatusNotFound, err.Error()})
		return
	}
	rw.Header().Set("Content-Type", "image/png")
	rw.Header().Set("Cache-Control", "private, max-age=600")
	_, _ = rw.Write(data)
}
