package export

import (
	"encoding/xml"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
)

var values = map[string]string{
	"Fish &amp; Chips &#8470;7": `"Fish &amp; Chips &#8470;7"`,
	`ЖК "Мечта"`:                `'ЖК "Мечта"'`,
	`l'"Étoile"`:                `"l&#39;&#34;Étoile&#34;"`,
	"A & B <c> &amp;":           `"A &amp; B &lt;c&gt; &amp;"`,
	"&#55357;&#56832;":          `"😀"`,
	"two\nlines":                `"two&#xA;lines"`,
	`"/><node id="1`:            `"&#34;/&gt;&lt;node id=&#34;1"`,
}

func TestStoredTextIsKeptWhereItIsSoundXML(t *testing.T) {
	for stored, want := range values {
		if got := string(appendValue(nil, stored)); got != want {
			t.Errorf("%q: got %s, want %s", stored, got, want)
		}
	}
}

func FuzzValue(f *testing.F) {
	for stored := range values {
		f.Add(stored)
	}
	f.Fuzz(func(t *testing.T, stored string) {
		var tag struct {
			V string `xml:"v,attr"`
		}
		err := xml.Unmarshal(append(appendValue([]byte("<tag v="), stored), "/>"...), &tag)
		if err != nil || tag.V != normalize.Text(stored) && !strings.ContainsRune(tag.V, utf8.RuneError) {
			t.Fatalf("got %q, %v", tag.V, err)
		}
	})
}
