package schema

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

var sample = `{"format": 1, "ville": "Oslo", "pack": "lpm_city_oslo", "version": "1.0.2", "game_version": "2026.10",
	"source": {"file": "Oslo.zip", "path": "maps/Oslo.zip", "sha256": "` + strings.Repeat("a", 64) + `"},
	"etapes": [{"etape": "monter"}, {"etape": "classique"}, {"etape": "cuire"}, {"etape": "version"},
		{"etape": "remplacer", "cible": "CREDITS.txt", "anchor": "end", "lines": ["Merci"]}, {"etape": "demonter"}],
	"controles": {"fichiers installes": 9, "octets": [1, 2000]}}`

func parseEdited(t *testing.T, old, edited string) (*Recipe, error) {
	t.Helper()
	data, err := jsonfile.Decode[json.RawMessage]([]byte(strings.Replace(sample, old, edited, 1)), Format)
	testkit.OK(t, err)
	r, problems := Parse(data)
	return r, errors.Join(problems...)
}

func TestOtherSpellingsGiveTheSameRecipe(t *testing.T) {
	want, err := parseEdited(t, "", "")
	testkit.OK(t, err)
	for old, edited := range map[string]string{
		`"format": 1`: `"Format": "1"`,
		`9,`:          `9.0,`,
		`[1, 2000]`:   `["1", 2e3,]`,
		`["Merci"]`:   `"Merci"`,
		`"monter"`:    `"Monter", "base": null`,
	} {
		if got, err := parseEdited(t, old, edited); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v, %v", edited, got, err)
		}
	}
}

func TestValuesThatWouldBeMisreadAreRefused(t *testing.T) {
	for _, c := range []struct{ old, edited, says string }{
		{"Merci", "Cr\xe9dits", "save the file as UTF-8"},
		{`"Oslo"`, "\"Orl\xe9ans\"", "save the file as UTF-8"},
		{"maps/", `D:\new/`, "backslash twice"},
		{`"anchor"`, `"Lines": [], "anchor"`, `"lines" is given twice`},
		{`"anchor"`, `"ancor"`, "did you mean anchor?"},
	} {
		_, err := parseEdited(t, c.old, c.edited)
		testkit.Says(t, err, c.says)
	}
}
