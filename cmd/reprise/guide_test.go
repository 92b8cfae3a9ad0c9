package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// These tests follow the manual as a maintainer would.
//
// In a block marked "console", a line that starts with "> " is a command, and the lines below it
// must be in its output. The keys of a block marked "toml" are put in reprise.toml. A comment
// such as <!-- test: a new folder --> stands for something that the reader does by hand.

func TestTheREADMEsFirstNight(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.follow("README.md")
	if releases := r.forge.Releases(); len(releases) != 5 {
		t.Errorf("it announced 5 packs, and published %v", releases)
	}
}

func TestTheGuide(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.follow("docs/guide.md")
	r.follow("docs/colleagues.md")
}

const (
	manualsRepository = "https://forge.example/lifeplay/maps"
	manualsLicences   = `D:\LifePlay\Content\Data\Licenses`
	manualsNewBuild   = `D:\LifePlay-2027`
)

// A reader has the folder that the manual describes, and a repository.
type reader struct {
	*testing.T
	dir, first, game string
	forge            *testforge.Fake
	env              []string
}

func newReader(t *testing.T) *reader {
	if runtime.GOOS == "windows" {
		t.Skip("Windows can't be told to trust the test's forge")
	}
	r := &reader{T: t, game: t.TempDir(), forge: testforge.NewFake(t)}
	testkit.OK(t, fixtures.WriteGame(r.game))
	for _, name := range []string{"OpenStreetMap_Geodata_License.txt", "Vinfamy_License.txt"} {
		testkit.Write(t, filepath.Join(r.game, "Licenses", name), "The text of "+name)
	}
	self, err := os.Executable()
	testkit.OK(t, err)
	bin := t.TempDir()
	testkit.OK(t, os.Symlink(self, filepath.Join(bin, "pwsh")))
	testkit.Write(t, filepath.Join(bin, "citymaps.exe"), "MZ")
	r.env = append(os.Environ(), terminalVariable+"=1", "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"),
		"SSL_CERT_FILE="+r.forge.CertFile(t), forgejo.TokenVariable+"="+r.forge.Token, "CITYMAPS="+filepath.Join(bin, "citymaps.exe"))
	r.first = t.TempDir()
	r.dir = r.first
	r.writeInputs()
	return r
}

func (r *reader) writeInputs() {
	sources := "| Zip | Date |\n|---|---|\n"
	for city, earlier := range map[string]string{
		"Aachen": "1.0.1", "Agen": "1.0.1", "Bern": "1.0.1", "Bonn": "1.0.1", "Breda": "1.0.1", "Oslo": "1.0.1", "Lyon": "1.0.0", "Rome": "",
	} {
		testkit.OK(r, writeCity(filepath.Join(r.dir, "NEW Maps", city+".zip"), city, 20))
		sources += "| " + city + ".zip | 2018-08-31 |\n"
		if earlier != "" {
			testkit.OK(r, writePack(filepath.Join(r.dir, "old-packs"), fixtures.PackOptions{City: city, Version: earlier}))
		}
	}
	for name, text := range map[string]string{
		"sources.md": sources, "lot2.txt": "Lyon\nRome\n", "terms.txt": "New terms.\n", "author.txt": "Drawn by its author, from OpenStreetMap (ODbL 1.0).\n",
	} {
		testkit.Write(r, filepath.Join(r.dir, name), text)
	}
}

func (r *reader) do(action string) {
	switch action {
	case "copy cook.ps1":
		testkit.Write(r, filepath.Join(r.dir, "cook.ps1"), testkit.Read(r, testenv.Root(r), "docs", "cook.ps1"))
	case "correct Oslo's zip":
		path := filepath.Join(r.dir, "NEW Maps", "Oslo.zip")
		testkit.OK(r, os.Remove(path))
		testkit.OK(r, writeCity(path, "Oslo", 21))
	case "publish Bern 1.0.6":
		r.run(action, "reprise produce --only Bern --version 1.0.6", "")
		r.run(action, "reprise publish", "")
	case "a new folder with the same inputs":
		r.dir = r.TempDir()
		for _, folder := range []string{"NEW Maps", "old-packs"} {
			testkit.OK(r, os.CopyFS(filepath.Join(r.dir, folder), os.DirFS(filepath.Join(r.first, folder))))
		}
	case "back in the first folder":
		r.dir = r.first
	default:
		r.Fatalf("the manual asks the test to %q", action)
	}
}

var manualsParts = regexp.MustCompile("(?ms)^```(console|toml)\n(.*?)^```$|^<!-- test: (.*?) -->$")

func (r *reader) follow(page string) {
	parts := manualsParts.FindAllStringSubmatch(testkit.Read(r, testenv.Root(r), page), -1)
	if len(parts) == 0 {
		r.Fatalf("%s has no command", page)
	}
	for _, part := range parts {
		switch part[1] {
		case "console":
			for _, session := range strings.Split("\n"+part[2], "\n> ")[1:] {
				command, printed, _ := strings.Cut(session, "\n")
				r.run(page, command, printed)
			}
		case "toml":
			r.editSettings(strings.ReplaceAll(part[2], manualsNewBuild, r.game))
		default:
			r.do(part[3])
		}
	}
}

// editSettings puts keys at the top of the settings, in place of any that it has anywhere, and tables at the end.
func (r *reader) editSettings(text string) {
	top, tables, _ := strings.Cut("\n"+text, "\n[")
	file := testkit.Read(r, r.dir, "reprise.toml")
	for _, key := range regexp.MustCompile(`(?m)^[a-z-]+ =`).FindAllString(top, -1) {
		file = regexp.MustCompile(`(?m)^`+key+`.*\n`).ReplaceAllString(file, "")
	}
	if tables != "" {
		file += "\n[" + tables
	}
	testkit.Write(r, filepath.Join(r.dir, "reprise.toml"), top+"\n"+file)
}

var (
	commandWord = regexp.MustCompile(`"[^"]*"|\S+`)
	// Sizes, times and the hash in a link depend on the test's small inputs.
	variable = regexp.MustCompile(`[\d.]+ [kMG]?B\b|\d+(m\d+)?s\b|\d+ bytes|[0-9a-f]{12,}`)
)

func (r *reader) run(page, command, printed string) {
	if !strings.HasPrefix(command, "reprise ") {
		return // It sets the token, which the test has set already.
	}
	args := commandWord.FindAllString(command, -1)[1:]
	for i, arg := range args {
		args[i] = strings.NewReplacer(`"`, "", manualsRepository, r.forge.Repository, manualsLicences, filepath.Join(r.game, "Licenses")).Replace(arg)
	}
	if args[0] == "bundle" {
		args = append(args, "--program", strings.TrimPrefix(r.env[len(r.env)-1], "CITYMAPS="))
	}
	cmd := exec.Command("reprise", args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	out, err := cmd.CombinedOutput()
	plain := func(text string) []string {
		text = strings.NewReplacer(`\`, "/", r.forge.Repository, manualsRepository).Replace(text)
		return strings.Split(variable.ReplaceAllString(strings.TrimSpace(text), "N"), "\n")
	}
	got := plain(string(out))
	r.Logf("> %s\n%s", command, out)
	for _, line := range plain(printed) {
		if line != "..." && line != "" && !slices.Contains(got, line) {
			r.Errorf("%s: %s didn't print %q", page, command, line)
		}
	}
	if err != nil {
		r.Fatalf("%s: %s: %v", page, command, err)
	}
}
