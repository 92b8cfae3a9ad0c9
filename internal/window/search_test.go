package window

import (
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
)

func TestFind(t *testing.T) {
	city := func(name, place, country, code string, otherNames ...string) City {
		var facts gallery.City
		facts.SetPlace(place, otherNames, country, code)
		return City{name, facts}
	}
	x := New([]City{
		{Name: "00BathCC"}, city("Busan", "Busan", "South Korea", "KR"), {Name: "CentralLondon"}, city("Fukuoka", "Fukuoka", "Japan", "JP"),
		city("Kyiv", "Kyiv", "Ukraine", "UA", "Kiev", "Київ"), city("Lagos", "Lagos", "Nigeria", "NG"), city("Lodz", "Łódź", "Poland", "PL"),
		city("London", "London", "United Kingdom", "GB"), city("LA", "Los Angeles", "United States", "US"),
		city("Munich", "Munich", "Germany", "DE", "München"), city("WestNewYork", "West New York", "United States", "US"),
		city("NYC", "New York City", "United States", "US"),
	})
	for typed, want := range map[string]string{
		"new york": "NYC WestNewYork", "NewYork": "NYC WestNewYork", "nyc": "NYC", "los angeles": "LA", "la": "LA Lagos",
		"München": "Munich", "munchen": "Munich", "Mu\u0308nchen": "Munich", "łódź": "Lodz", "київ": "Kyiv", "bath": "00BathCC",
		"usa": "LA WestNewYork NYC Busan", "U.S.A.": "LA WestNewYork NYC Busan", "uk": "London Kyiv Fukuoka", "jp": "Fukuoka", "korea": "Busan",
		"london": "London CentralLondon", "london, uk": "London",
		"londn": "London CentralLondon (London)", "new yrok": "NYC WestNewYork (New York)", "germny": "Munich (Germany)", "qqq": "",
	} {
		r := x.Find(typed, "")
		got := strings.Join(r.Cities, " ")
		if r.Instead != "" {
			got += " (" + r.Instead + ")"
		}
		if got != want {
			t.Errorf("%q found %q, want %q", typed, got, want)
		}
	}
	if got := strings.Join(x.Find("", "United States").Cities, " "); got != "LA WestNewYork NYC" {
		t.Errorf("a country has %q", got)
	}
	if r := x.Find("londn", "Japan"); len(r.Cities) > 0 || r.Instead != "" {
		t.Errorf("in another country: %+v", r)
	}
}
