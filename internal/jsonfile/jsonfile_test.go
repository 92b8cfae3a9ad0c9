package jsonfile

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"testing"
)

func TestEncodeASCII(t *testing.T) {
	got, err := EncodeASCII(map[string]json.RawMessage{"São": json.RawMessage(`"東\\é & 😀` + "\xff" + `"`)})
	want := "{\n  " + `"S\u00e3o": "\u6771\\\u00e9 & \ud83d\ude00\ufffd"` + "\n}\n"
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestALaterFormatIsErrNewer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.json")
	err := Write(path, map[string]int{"format": 3})
	if _, later := ReadText(path, 2); err != nil || !errors.Is(later, ErrNewer) || later.Error() != path+" has format 3, and this reprise reads up to 2; use a newer reprise" {
		t.Errorf("got %v, %v", later, err)
	}
}
