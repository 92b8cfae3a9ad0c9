package geo

import (
	"testing"

	"github.com/lifeplay-revival/reprise/internal/geo/places"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestWordsOfANameFindItsPlaceAtTheMapsLatitude(t *testing.T) {
	t.Parallel()
	cases := []struct {
		city  string
		lat   float64
		place string
		warns bool
	}{
		{"CentralLondon", 51.51, "London", false},
		{"00BathCC", 51.38, "Bath", false},
		{"SaltLake", 40.76, "Salt Lake City", false},
		{"KitchenerWaterloo", 43.45, "Kitchener", false},
		{"Bali", -8.7, "Denpasar", false},
		{"Camden", 51.54, "Camden Town", false},
		{"WestNewYork", 40.78, "West New York", false}, // the whole name comes before a larger place
		{"CastleDouglas", 54.94, "", false},            // too small for the list, and no Douglas lies there
		{"LA", -16.5, "", true},                        // La Paz shares too short a word
		{"Bali", 60, "", true},
	}
	var cities []string
	for _, c := range cases {
		cities = append(cities, c.city)
	}
	found, err := places.Read(t.Context(), testenv.GeoNames(t), cities)
	testkit.OK(t, err)
	for _, c := range cases {
		r := Location{From: fromGrid, Lat: c.lat}
		r.setPlace(found[c.city])
		if r.Name != c.place || (r.Warning != "") != c.warns {
			t.Errorf("%s at %v: got %+v", c.city, c.lat, r)
		}
	}
}
