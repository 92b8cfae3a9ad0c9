package normalize

import (
	"math"
	"testing"
)

func TestCentimetresRoundHalvesAwayFromZero(t *testing.T) {
	for _, half := range []float64{0.5, 1.5, 2.5, 1023.5, maxCentimetres - 0.5} {
		for _, v := range []float64{half, -half, math.Nextafter(half, 0), -math.Nextafter(half, 0), math.Nextafter(half, 2*half)} {
			if got, ok := Centimetres(v); !ok || got != int64(math.Round(v)) {
				t.Errorf("%v gave %d, %v", v, got, ok)
			}
		}
	}
}

func TestEntitiesAreDecodedOnce(t *testing.T) {
	for stored, want := range map[string]string{
		"ЖК &quot;Мечта&quot;":         `ЖК "Мечта"`,
		"&amp;lt; &lt;&gt;&apos;":      "&lt; <>'",
		"&#233;&#xE9;&#38;amp;":        "éé&amp;",
		"&#xD83D;&#xDE00; &#xD83D;":    "😀 \ufffd",
		"&nbsp; &AMP; & &#; &amp":      "&nbsp; &AMP; & &#; &amp",
		"&#0;&#1114112;&#99999999999;": "&#0;&#1114112;&#99999999999;",
	} {
		if got := Text(stored); got != want {
			t.Errorf("%q gave %q, want %q", stored, got, want)
		}
	}
}
