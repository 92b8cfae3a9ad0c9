package engine

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// TestMain is also the engine of these tests, which name its behaviour as the step.
func TestMain(m *testing.M) {
	switch os.Getenv("REPRISE_STEP") {
	case "":
		os.Exit(m.Run())
	case "variables":
		fmt.Printf("%s|%s|%s|", os.Getenv("REPRISE_GAME_VERSION"), os.Getenv("REPRISE_OSM"), os.Getenv("REPRISE_GEOJSON"))
	case "child":
		child := exec.Command(os.Args[0])
		child.Env, child.Stdout = append(os.Environ(), "REPRISE_STEP=sleep"), os.Stdout
		fmt.Println("started:", child.Start())
	case "sleep":
		time.Sleep(time.Hour)
	case "fail":
		fmt.Fprint(os.Stderr, "LogCook: Error: no shaders\nLogExit: shutting down")
		os.Exit(3)
	}
}

func run(t *testing.T, c Command, call Call) (log string, err error) {
	path := filepath.Join(t.TempDir(), "step.log")
	err = c.Run(t.Context(), call, path)
	return testkit.Read(t, path), err
}

func TestVariables(t *testing.T) {
	t.Setenv("REPRISE_GEOJSON", "inherited")
	log, err := run(t, Command{Program: os.Args[0]}, Call{Step: "variables", GameVersion: "2027", OSM: "Pau.osm"})
	testkit.OK(t, err)
	dir, _ := os.Getwd()
	testkit.Has(t, log, "2027|"+filepath.Join(dir, "Pau.osm")+"||")
}

func TestAFailureQuotesItsError(t *testing.T) {
	log, err := run(t, Command{Program: os.Args[0]}, Call{Step: "fail"})
	testkit.Says(t, err, `(exit status 3), saying "LogCook: Error: no shaders"; read `)
	testkit.Has(t, log, "no shaders\nLogExit: shutting down")
}

func TestAChildThatHoldsThePipeDoesNotHangTheStep(t *testing.T) {
	log, err := run(t, Command{Program: os.Args[0]}, Call{Step: "child"})
	testkit.OK(t, err)
	testkit.Has(t, log, "started: <nil>")
}

func TestADaemonThatHoldsThePipeDoesNotHangTheStep(t *testing.T) {
	t.Parallel()
	// It leaves the step's process group, and lives until nothing reads what it prints.
	daemon := `setsid sh -c 'touch "$0"; while echo .; do sleep 0.1; done' "$0" & until [ -e "$0" ]; do sleep 0.01; done`
	testenv.Program(t, "setsid")
	log, err := run(t, Command{Program: "sh", Args: []string{"-c", daemon, filepath.Join(t.TempDir(), "started")}}, Call{})
	testkit.OK(t, err)
	testkit.Has(t, log, ".\n.\n")
}

func eachLine(output io.Reader, read func([]byte)) {
	lines := bufio.NewScanner(output)
	for lines.Split(splitLines); lines.Scan(); {
		read(lines.Bytes())
	}
}

func TestTheLogKeepsItsStartAndEnd(t *testing.T) {
	path := filepath.Join(t.TempDir(), "step.log")
	for _, filler := range []string{strings.Repeat("é", 499) + "\r\n", strings.Repeat("東", 333)} {
		output := "first\n" + strings.Repeat(filler, 4*keptBytes/1000) + "last"
		log, err := openLog(path, "heading\n")
		testkit.OK(t, err)
		eachLine(strings.NewReader(output), log.add)
		log.close()
		got := testkit.Read(t, path)
		start, rest, _ := strings.Cut(strings.TrimPrefix(got, "heading\n"), "\n==== reprise: ")
		note, end, _ := strings.Cut(rest, "\n")
		if len(got) > 2*keptBytes+2*maxLineBytes || min(len(start), len(end)) < keptBytes-maxLineBytes || !utf8.ValidString(got) ||
			!strings.HasPrefix(output, start) || !strings.HasSuffix(output, end) || !strings.HasPrefix(note, fmt.Sprint(len(output)-len(start)-len(end), " bytes")) {
			t.Errorf("of %d bytes, it kept %d and %d, around %q", len(output), len(start), len(end), note)
		}
	}
}

func TestWhatIsQuoted(t *testing.T) {
	const start = "LogWindows: Failed to load 'aqProf.dll' (GetLastError=126)\r\nLogNet: Warning: error: none\r\n"
	const end = "\r\nLogInit: Display: Failure - 1 error(s), 0 warning(s)\r\n[2026.10.02-03.00.00:000][  0]LogExit: shutting down\r\n"
	const pwsh = "\x1b[31;1mException: \x1b[0mC:\\cook.ps1:7\x1b[0m\n\x1b[36;1mLine |\n   7 | \x1b[0m throw \"Échec …\n     | \x1b[31;1m ~~~~~~\n" +
		"     | \x1b[31;1mÉchec de la\x1b[0m\n     | \x1b[31;1mcuisson\x1b[0m\n"
	for output, want := range map[string]string{
		"":                                  "",
		"LogExit: shutting down\n":          `"LogExit: shutting down"`,
		start + "out of shaders" + end:      `"out of shaders"`,
		start + "\x1b[91mERROR: disk" + end: `"ERROR: disk"`,
		start + pwsh + end:                  `"Échec de la cuisson"`,
		"LogCook: Error: a\nLogCook: Error: b\n" + pwsh: `"LogCook: Error: a" and then "Échec de la cuisson"`,
		"LogAudio: Error: no device\nLogWindows: Error: === Critical error: ===\nLogWindows: Error: \nLogWindows: Error: Assertion failed: Mesh\n" +
			"LogWindows: Error: [Callstack] 0x0 Cook()" + end: `"LogWindows: Error: Assertion failed: Mesh"`,
		"no disk\r\nAt C:\\cook.ps1:1 char:1\r\n+ throw 'no disk'\r\n    + CategoryInfo : OperationStopped\r\n": `"no disk"`,
		"\xc9chec\r\n":                       "\"\ufffdchec\"",
		"\xff\xfen\x00o\x00\r\x00\n\x00":     `"no"`,
		"Error: " + strings.Repeat("É", 1e5): `"Error: ` + strings.Repeat("É", maxQuoted-7) + `..."`,
	} {
		var f errorFinder
		eachLine(strings.NewReader(output), f.add)
		if got := strings.TrimPrefix(f.quote(), ", saying "); got != want {
			t.Errorf("%.300q gave\n%s, want\n%s", output, got, want)
		}
	}
}
