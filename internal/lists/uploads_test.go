package lists_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lifeplay-revival/reprise/internal/lists"
)

var uploads = []lists.Upload{
	{City: "Orléans", Zip: "lpm_city_orleans-1.0.2-for-LifePlay-2026.10.zip", Size: 5, SHA256: strings.Repeat("a", 64)},
	{City: "-Pau,=1", Zip: "lpm_city_pau-1.0.2-for-LifePlay-2026.10.zip", Size: 6, SHA256: strings.Repeat("b", 64)},
}

func TestUploadsAreLinksHoweverFilled(t *testing.T) {
	blank := string(lists.EncodeUploads(uploads))
	if !lists.IsBlankUploads([]byte(blank)) || !strings.Contains(blank, "\n'-Pau,'=1;;") {
		t.Errorf("got %q", blank)
	}
	for _, text := range []string{blank, strings.ReplaceAll(blank, ";", "\t"), string(lists.EncodeUploads(nil))} {
		if got, err := lists.ReadLinks(saved(t, text)); got.Links != nil || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	filled := strings.Replace(blank, "s;;", "s;"+linkB+";", 1)
	want := lists.Link{City: "Orléans", URL: linkB, Zip: uploads[0].Zip, SHA256: uploads[0].SHA256}
	for _, text := range []string{
		filled,
		encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), strings.ReplaceAll(filled[len("\ufeff"):], ";", "\t")),
		strings.NewReplacer(";", ",", "'-Pau,'=1", `"'-Pau,'=1"`).Replace(filled),
		strings.Replace(blank, "a\r\n", "a;"+linkB+"\r\n", 1),
	} {
		got, err := lists.ReadLinks(saved(t, text))
		if err != nil || !reflect.DeepEqual(got.Links, []lists.Link{want}) || lists.IsBlankUploads([]byte(text)) || !lists.HasUploads([]byte(text), uploads) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestAMisplacedLinkIsNeitherLostNorIgnored(t *testing.T) {
	blank := string(lists.EncodeUploads(uploads[:1]))
	unsplit := strings.NewReplacer("sha256", "sha256,", "a\r\n", "a,"+linkB+"\r\n").Replace(blank)
	for text, want := range map[string]string{
		strings.Replace(blank, ";;", ";;"+linkB, 1):           "line 2: the lien is not in its column",
		strings.Replace(blank, "a\r\n", "a "+linkB+"\r\n", 1): "line 2: the lien is not in its column",
		strings.Replace(blank, ";;", " "+linkB+";;", 1):       "line 2: the lien is not in its column",
		strings.Replace(blank, ";;", ";"+linkB+";;", 1):       "line 2",
		unsplit: "line 2: the lien is not in its column",
		unsplit + strings.SplitAfter(unsplit, "\n")[1]:              "Text to Columns",
		strings.Replace(blank, ";;", ";uploading since Monday;", 1): "is not a link",
	} {
		_, err := lists.ReadLinks(saved(t, text))
		wantError(t, text, err, want)
		if lists.IsBlankUploads([]byte(text)) {
			t.Errorf("%q would be overwritten", text)
		}
	}
}
