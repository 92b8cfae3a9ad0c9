package names

import "testing"

func TestKeyKeepsLettersAndDigits(t *testing.T) {
	for name, want := range map[string]string{"Hong Kong": "hongkong", "Łódź": "lodz", "Yoshkar-Ola": "yoshkarola", "Москва 2": "москва2", "--": "--"} {
		if got := Key(name); got != want {
			t.Errorf("Key(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestOnlyNearNamesAreSuggested(t *testing.T) {
	known := []string{"Biysk", "Oslo", "NYC", "Pau", "Łódź", "CambridgeMA", "Bangalore"}
	for typed, want := range map[string]string{
		"Olso": "Oslo", "lods": "Łódź", "Cambridge": "CambridgeMA", "Bengalor": "Bangalore", "New York": "", "Rio": "", "Lyon": "",
	} {
		if got := Nearest(typed, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
