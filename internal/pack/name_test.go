package pack

import "testing"

func TestACityHasTheKeyOfItsPack(t *testing.T) {
	for _, city := range []string{"Lyon", "Hong Kong", "Saint-Étienne", "Łódź", "00BathCC", "L'Aquila (2)", "東京 Tokyo", "lpm_city_x"} {
		id, err := NewID(city)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := CityKey(city), IDKey(id); got != want {
			t.Errorf("%s has the key %q, and its pack has %q", city, got, want)
		}
	}
	if CityKey("東京") == CityKey("大阪") {
		t.Error("two cities without a Latin letter have the same key")
	}
}
