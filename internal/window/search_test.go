package window

import (
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
)

func TestSearch(t *testing.T) {
	city := func(name, country string, countryNames string, placeNames ...string) installer.City {
		facts := installer.Facts{Country: country, CountryNames: strings.Fields(countryNames), PlaceNames: placeNames}
		return installer.City{Name: name, Title: catalog.Title(name), Facts: facts}
	}
	cities := []installer.City{
		city("00BathCC", "", ""), city("Busan", "South Korea", "KR"), city("CentralLondon", "", ""), city("Fukuoka", "Japan", "JP"),
		city("Kyiv", "Ukraine", "UA", "Kiev", "Київ"), city("Lagos", "Nigeria", "NG"), city("Lodz", "Poland", "PL", "Łódź"),
		city("London", "United Kingdom", "GB UK"), city("LA", "United States", "US USA"),
		city("Munich", "Germany", "DE", "München"), city("WestNewYork", "United States", "US USA"), city("NYC", "United States", "US USA"),
	}
	for typed, want := range map[string]string{
		"new york": "NYC WestNewYork", "NewYork": "NYC WestNewYork", "nyc": "NYC", "los angeles": "LA", "la": "LA Lagos",
		"München": "Munich", "munchen": "Munich", "Mu\u0308nchen": "Munich", "łódź": "Lodz", "київ": "Kyiv", "bath": "00BathCC",
		"usa": "LA WestNewYork NYC Busan", "U.S.A.": "LA WestNewYork NYC Busan", "uk": "London Kyiv Fukuoka", "jp": "Fukuoka", "korea": "Busan",
		"london": "London CentralLondon", "london, uk": "London",
		"londn": "London CentralLondon (London)", "new yrok": "NYC WestNewYork (New York)", "germny": "Munich (Germany)", "qqq": "",
	} {
		r := search(cities, typed, "")
		got := strings.Join(r.Cities, " ")
		if r.Instead != "" {
			got += " (" + r.Instead + ")"
		}
		if got != want {
			t.Errorf("%q found %q, want %q", typed, got, want)
		}
	}
	if got := strings.Join(search(cities, "", "United States").Cities, " "); got != "LA WestNewYork NYC" {
		t.Errorf("a country has %q", got)
	}
	if r := search(cities, "londn", "Japan"); len(r.Cities) > 0 || r.Instead != "" {
		t.Errorf("in another country: %+v", r)
	}
}
