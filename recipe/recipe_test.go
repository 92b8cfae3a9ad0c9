package recipe

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// The sample is never regenerated: later versions must go on reading it.
var format1 = filepath.Join("testdata", "format1.json")

func reloaded(t *testing.T, path string) string {
	t.Helper()
	r, err := Load(path)
	testkit.OK(t, err)
	testkit.OK(t, r.joinProblems(r.problems))
	data, err := r.JSON()
	testkit.OK(t, err)
	return string(data)
}

func TestFormat1OpensWhole(t *testing.T) {
	if got := reloaded(t, format1); got != testkit.Read(t, format1) {
		t.Errorf("got %s", got)
	}
}

func TestARecipeReadsAsPeopleSaveIt(t *testing.T) {
	clean := testkit.Read(t, format1)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	testkit.OK(t, err)
	for name, text := range map[string]string{
		"Notepad":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"PowerShell": utf16,
		"upper case": regexp.MustCompile(`[0-9a-f]{64}|"etape": "\w+"`).ReplaceAllStringFunc(clean, strings.ToUpper),
	} {
		if reloaded(t, testkit.Write(t, filepath.Join(t.TempDir(), "r.json"), text)) != clean {
			t.Errorf("%s reads differently", name)
		}
	}
	for says, text := range map[string]string{
		"line 3 is not valid JSON": strings.Replace(clean, `"ville": "`, `"ville": "\Module`, 1),
		"newer version":            strings.Replace(clean, `"format": 1`, `"format": 3`, 1),
		`no "format"`:              "{}",
		"not a JSON object":        "[]",
	} {
		_, err := Load(testkit.Write(t, filepath.Join(t.TempDir(), "r.json"), text))
		testkit.Says(t, err, "r.json", says)
	}
}

// FuzzRecipe checks that a recipe without problems stays itself when it is saved, and names a pack inside its folder.
func FuzzRecipe(f *testing.F) {
	f.Add([]byte(testkit.Read(f, format1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := &Recipe{}
		r.stored, r.problems = schema.Parse(data)
		if len(r.Steps()) == 0 || len(r.problems) > 0 {
			return
		}
		if name := r.Pack().String(); filepath.Base(name) != name {
			t.Fatalf("the pack %q leaves its folder", name)
		}
		saved, err := r.JSON()
		testkit.OK(t, err)
		r.stored, r.problems = schema.Parse(saved)
		if again, _ := r.JSON(); len(r.problems) > 0 || string(again) != string(saved) {
			t.Fatalf("%s\nbecame %s\nwith %v", saved, again, r.problems)
		}
	})
}
