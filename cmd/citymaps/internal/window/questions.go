package window

import (
	"net/http"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/search"
	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/status"
	"github.com/lifeplay-revival/reprise/installer"
)

func (s *session) licences(r *http.Request) ([]installer.LicenceText, error) {
	cities, err := findCities(s.in, r.FormValue("city"))
	if err != nil {
		return nil, err
	}
	return append([]installer.LicenceText{}, s.in.Licences(r.Context(), cities[0])...), nil
}

func (s *session) terms(r *http.Request) ([]installer.Terms, error) {
	cities, err := findCities(s.in, r.URL.Query()["city"]...)
	return s.in.Terms(r.Context(), cities...), err
}

func (s *session) newestBackup(r *http.Request) (installer.Backup, error) {
	cities, err := findCities(s.in, r.FormValue("city"))
	if err != nil {
		return installer.Backup{}, err
	}
	return s.in.NewestBackup(r.Context(), cities[0])
}

// named returns the cities that the request names, in its order, and passes over those that are gone.
func (s *session) named(r *http.Request) (cities []status.City) {
	all, _ := s.list(r.Context())
	for _, name := range r.URL.Query()["city"] {
		if i := slices.IndexFunc(all, func(c status.City) bool { return c.Name == name }); i >= 0 {
			cities = append(cities, all[i])
		}
	}
	return cities
}

func (s *session) selection(r *http.Request) (status.Status, error) {
	return status.OfSeveral(s.named(r)), nil
}

// versions returns the question that comes before a rollback.
func (s *session) versions(r *http.Request) (status.Question, error) {
	cities := s.named(r)
	if len(cities) == 0 || !cities[0].CanRollBack {
		return status.Question{}, refusal{http.StatusNotFound, "No other version of this map is kept."}
	}
	versions, err := s.private.Versions(r.Context(), cities[0].Pack)
	return status.RollbackQuestion(cities[0], versions), err
}

// searchIndex doesn't read the disk again at each letter that is typed.
func (s *session) searchIndex(r *http.Request) *search.Index {
	if s.searched.Load() == nil {
		s.list(r.Context())
	}
	return search.New(*s.searched.Load())
}

func (s *session) search(r *http.Request) (search.Result, error) {
	return s.searchIndex(r).Find(r.FormValue("typed"), r.FormValue("country")), nil
}

func (s *session) suggestion(r *http.Request) (string, error) {
	return s.searchIndex(r).Nearest(r.FormValue("typed")), nil
}

func (w *window) servePicture(rw http.ResponseWriter, r *http.Request) {
	s := w.listable()
	if s == nil {
		reply(rw, errNotSetUp)
		return
	}
	data, err := s.in.Picture(r.Context(), r.FormValue("pack"))
	if err != nil {
		reply(rw, refusal{http.StatusNotFound, err.Error()})
		return
	}
	rw.Header().Set("Content-Type", "image/png")
	rw.Header().Set("Cache-Control", "private, max-age=600")
	_, _ = rw.Write(data)
}
