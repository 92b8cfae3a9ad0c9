package jsonfile

import (
	"encoding/json"
	"testing"
)

func TestEncodeASCII(t *testing.T) {
	got, err := EncodeASCII(map[string]json.RawMessage{"São": json.RawMessage(`"東\\é & 😀` + "\xff" + `"`)})
	want := "{\n  " + `"S\u00e3o": "\u6771\\\u00e9 & \ud83d\ude00\ufffd"` + "\n}\n"
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
