package guard

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func testCommands(t *testing.T, r release, bin string) {
	for _, row := range r.rows(t, "commands.txt") {
		firstFlag := slices.IndexFunc(row, func(word string) bool { return word[0] == '-' })
		command, name := slices.Concat(row[:firstFlag], []string{"--help"}), strings.Join(row[:firstFlag], " ")
		// For a command that it lacks, cobra may print the program's help.
		programHelp, _ := run(t, bin, row[0], "--help")
		help, err := run(t, bin, command...)
		if err != nil || firstFlag > 1 && help == programHelp {
			t.Errorf("%s is gone", name)
			continue
		}
		for _, flag := range row[firstFlag:] {
			flag, takesValue := strings.CutSuffix(flag, "=")
			spellings := strings.Split(flag, ",")
			if len(spellings) > 1 && !strings.Contains(help, strings.Join(spellings, ", ")+" ") {
				t.Errorf("%s: %s is no longer short for %s", name, spellings[0], spellings[1])
			}
			// Given last, a switch leads to the help, and any other flag asks for its value.
			long := spellings[len(spellings)-1]
			out, _ := run(t, bin, slices.Concat(command, []string{long})...)
			if takesValue && !strings.Contains(out, "flag needs an argument") || !takesValue && out != help {
				t.Errorf("%s %s is gone or has changed its kind: %.80q", name, long, out)
			}
		}
	}
}

func testRoutes(t *testing.T, r release, bin string) {
	dir := t.TempDir()
	testkit.OK(t, r.copyFiles(dir))
	w, err := openWindow(t.Context(), bin, dir, "--game", "game", "--saved", "game/LifePlay/Saved", "--index", "night/LPCityMaps.json")
	testkit.OK(t, err)
	defer w.close()
	for _, row := range r.rows(t, "routes.txt") {
		response, err := w.request(t.Context(), row[0], row[1], "")
		testkit.OK(t, err)
		testkit.OK(t, response.Body.Close())
		if strconv.Itoa(response.StatusCode) != row[2] {
			t.Errorf("%s %s answers %s, not %s", row[0], row[1], response.Status, row[2])
		}
	}
}
