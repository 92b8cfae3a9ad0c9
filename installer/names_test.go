package installer

import (
	"cmp"
	"strings"
	"testing"
)

func TestPackID(t *testing.T) {
	for city, want := range map[string]string{
		"NYC": "lpm_city_nyc", "São Paulo": "lpm_city_sao_paulo", "Yoshkar-Ola": "lpm_city_yoshkar_ola", "St. John's": "lpm_city_st_john_s",
		"Łódź": "lpm_city_lodz", "İzmir": "lpm_city_izmir", "Paris (old)": "lpm_city_paris_old_",
		"東京": "", "": "", strings.Repeat("a", 100): "",
	} {
		if got, err := PackID(city); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v; want %q", city, got, err, want)
		}
	}
}

func TestPackNames(t *testing.T) {
	want := PackName{"lpm_city_yoshkar-ola", "1.0.2", "2026.10.2.2a"}
	if got, err := ParsePackName(want.String()); got != want || err != nil {
		t.Errorf("%s gave %+v, %v", want, got, err)
	}
	for _, name := range []string{"Tokyo.zip", "lpm_city_a-1-for-LifePlay-2 (1).zip", "lpm_city_a-x-for-LifePlay-2.zip", "lpm_city_a/b-1-for-LifePlay-2.zip"} {
		if got, err := ParsePackName(name); err == nil {
			t.Errorf("%s gave %+v", name, got)
		}
	}
}

func TestVersions(t *testing.T) {
	ranks := [][]string{
		{"0", "0.0"}, {"1.0.2", "1.00.2.0"}, {"1.0.10"}, {"2026.9"}, {"2026.10", "2026.10.0"}, {"2026.10.2.2"},
		{"2026.10.2.2a", "2026.10.2.2A"}, {"2026.10.2.2b"}, {"2026.10.2.3"}, {"99999999999999999999999"},
	}
	for i, equals := range ranks {
		for j, others := range ranks {
			a, b := equals[0], others[len(others)-1]
			if got := CompareVersions(a, b); got != cmp.Compare(i, j) || CheckVersion(b) != nil {
				t.Errorf("%s against %s: %d, %v", a, b, got, CheckVersion(b))
			}
		}
	}
	for _, v := range []string{"", "v1", "1..2", "1.", "1-2", "1.0\n"} {
		if CheckVersion(v) == nil {
			t.Errorf("%q passed", v)
		}
	}
}
