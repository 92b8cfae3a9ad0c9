package names

import (
	"strings"
	"testing"
)

func TestCheckFile(t *testing.T) {
	for _, name := range []string{"Tokyo", "São Paulo", "東京.geojson", "console", "com10", "St. Louis", ".hidden"} {
		if err := CheckFile(name); err != nil {
			t.Errorf("%q %v", name, err)
		}
	}
	for _, name := range []string{"", ".", "..", "a.", "a ", "AUX", "aux.txt", "nul .tar.gz", "COM¹", "a:b", `a\b`, "a/b", "a\x1b", "\xff", strings.Repeat("a", 256)} {
		if CheckFile(name) == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestFold(t *testing.T) {
	if Fold("ORLÉANS") != Fold("orle\u0301ans") || Fold("Orleans") == Fold("Orléans") {
		t.Error("Fold must ignore case and composition, but not accents")
	}
}

func TestIsSystemFile(t *testing.T) {
	for name, want := range map[string]bool{
		"desktop.ini": true, "Desktop.INI": true, "ODbL/Thumbs.db": true, `ODbL\.DS_Store`: true,
		"": false, "mydesktop.ini": false, "Thumbs.db/Oslo.geojson": false, "DS_Store": false,
	} {
		if IsSystemFile(name) != want {
			t.Errorf("IsSystemFile(%q) = %v", name, !want)
		}
	}
}
