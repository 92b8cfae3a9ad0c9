package hosted

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const address = "https://forge.example/team/maps/raw/branch/main/LPCityMaps.json"

func TestWriteThenRead(t *testing.T) {
	dir := t.TempDir()
	if got, err := Read(dir); got != "" || err != nil {
		t.Fatalf("without the file: %q, %v", got, err)
	}
	if err := Write(dir, address); err != nil {
		t.Fatal(err)
	}
	if got, err := Read(dir); got != address || err != nil {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestRead(t *testing.T) {
	for text, fault := range map[string]string{
		`{"format":1,"index":"` + address + `"}`:                "",
		`{"format":2,"index":"` + address + `"}`:                "has format 2",
		`{"format":1,"index":"http://forge.example/i.json"}`:    "not an https://",
		`{"format":1,"index":"https://a:b@forge.example/i.js"}`: "password",
		`{"format":1}`: "not an https://",
		`<html>`:       "not valid JSON",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, Name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := Read(dir)
		if fault == "" && (got != address || err != nil) || fault != "" && (err == nil || !strings.Contains(err.Error(), fault)) {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}
