package index

import (
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestGameMaxIsTheEndOfEachPacksYear(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"}, fixtures.PackOptions{City: "Pau", GameVersion: "2027.1.5"},
		fixtures.PackOptions{City: "Riga", GameVersion: "2025.3"}, fixtures.PackOptions{City: "Rome", GameVersion: "2027.13"})
	s.BaseURL = "https://a.example"
	entries, said := s.run()
	for city, want := range map[string]string{"Oslo": "2026.12.99", "Pau": "2027.12.99", "Riga": "2026.12.99", "Rome": "2027.13"} {
		if got := entries[city].GameMax; got != want {
			t.Errorf("%s has jeu_max %q, want %s", city, got, want)
		}
	}
	testkit.Has(t, said, "jeu_max is 2026.12.99 or 2027.12.99 or 2027.13:")

	s.GameMax = "2028.1"
	s.run()
	s.GameMax = ""
	_, said = s.run()
	testkit.Has(t, said, "jeu_max is 2028.1:")
}
