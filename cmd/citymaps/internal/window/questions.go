package window

import (
	"net/http"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/names"
)

func licences(in *installer.Installer, r *http.Request) ([]installer.LicenceText, error) {
	cities, err := findCities(in, r.FormValue("city"))
	if err != nil {
		return nil, err
	}
	return append([]installer.LicenceText{}, in.Licences(r.Context(), cities[0])...), nil
}

func terms(in *installer.Installer, r *http.Request) ([]installer.Terms, error) {
	cities, err := findCities(in, r.URL.Query()["city"]...)
	return in.Terms(r.Context(), cities...), err
}

func newestBackup(in *installer.Installer, r *http.Request) (installer.Backup, error) {
	cities, err := findCities(in, r.FormValue("city"))
	if err != nil {
		return installer.Backup{}, err
	}
	return in.NewestBackup(r.Context(), cities[0])
}

// suggestion returns the city or country that a search which found nothing is a slip for, or "".
func suggestion(in *installer.Installer, r *http.Request) (string, error) {
	facts, _ := in.Facts(r.Context()) // the state tells why some are missing
	var cities, countries []string
	for _, c := range in.Cities() {
		cities, countries = append(cities, c.Name), append(countries, facts[c.Pack].Country)
	}
	return names.Nearest(r.FormValue("typed"), append(cities, countries...)), nil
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
