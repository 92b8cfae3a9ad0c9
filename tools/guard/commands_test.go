package guard

import (
	"bufio"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func testCommands(t *testing.T, bin string) {
	for _, row := range rows(t, "commands.txt") {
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

func testRoutes(t *testing.T, bin string) {
	dir := t.TempDir()
	testkit.OK(t, copyFiles(dir))
	window := exec.CommandContext(t.Context(), filepath.Join(bin, "citymaps"), "ui", "--no-browser",
		"--game", "game", "--saved", "game/LifePlay/Saved", "--index", "night/LPCityMaps.json")
	window.Dir = dir
	out, err := window.StdoutPipe()
	testkit.OK(t, err)
	testkit.OK(t, window.Start())
	t.Cleanup(func() { _ = window.Wait() })
	line, err := bufio.NewReader(out).ReadString('\n')
	testkit.OK(t, err)
	address, err := url.Parse(strings.TrimSuffix(line, "/\n"))
	testkit.OK(t, err)

	client := &http.Client{Timeout: time.Minute}
	for _, row := range rows(t, "routes.txt") {
		request, err := http.NewRequestWithContext(t.Context(), row[0], address.String()+row[1], nil)
		testkit.OK(t, err)
		request.Header.Set("Origin", "http://"+address.Host)
		response, err := client.Do(request)
		testkit.OK(t, err)
		testkit.OK(t, response.Body.Close())
		if strconv.Itoa(response.StatusCode) != row[2] {
			t.Errorf("%s %s answers %s, not %s", row[0], row[1], response.Status, row[2])
		}
	}
}
