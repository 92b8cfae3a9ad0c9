package normalize

import "testing"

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
