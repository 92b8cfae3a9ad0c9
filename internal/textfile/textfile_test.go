package textfile

import "testing"

func TestDecodeAndEncodeBack(t *testing.T) {
	for name, data := range map[string]string{
		"UTF-8":             "aé",
		"UTF-8 with a mark": "\xef\xbb\xbfaé",
		"UTF-16LE":          "\xff\xfea\x00\xe9\x00",
		"UTF-16BE":          "\xfe\xff\x00a\x00\xe9",
		"UTF-16LE, no mark": "a\x00\xe9\x00",
		"Windows-1252":      "a\xe9",
	} {
		if got := Decode([]byte(data)); got != "aé" {
			t.Errorf("%s: decoded %q", name, got)
		}
		if back, err := Encoding([]byte(data)).NewEncoder().String("aé"); err != nil || back != data {
			t.Errorf("%s: encoded %q, %v", name, back, err)
		}
	}
}
