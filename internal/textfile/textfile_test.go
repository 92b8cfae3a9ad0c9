package textfile

import (
	"testing"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestDecode(t *testing.T) {
	for _, data := range []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9"} {
		if got := Decode([]byte(data)); got != "aé" || CheckLetters(got) != nil {
			t.Errorf("%q gave %q", data, got)
		}
	}
}

func TestALostLetterIsShownInItsLine(t *testing.T) {
	testkit.Says(t, CheckLetters(Decode([]byte("Oslo\r\nOrl\xe9ans\r\nPau"))), "\"Orl\ufffdans\" has", "save the file as UTF-8")
}
