package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func succeeds(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func TestTheReferenceCitiesBecomePacksThatInstall(t *testing.T) {
	t.Parallel()
	unzip, goTool := testenv.Program(t, "unzip"), testenv.Program(t, "go")
	dir := t.TempDir()
	links := testkit.Write(t, filepath.Join(dir, "links.csv"), "Nakameguro;https://a.example/a\nSeoul;https://a.example/b\nYoshkar-Ola;https://a.example/c\n")
	args := []string{"produce", testenv.Shared(t, "maps", "NEW Maps"), "-o", dir, "--packs", testenv.Shared(t, "packs"), "--new"}

	out, err := exec.Command("reprise", args...).CombinedOutput()
	testkit.Says(t, err, "exit status 1")
	testkit.Has(t, string(out), "1 made", "Seoul will fail", "Yoshkar-Ola will fail", "pass --engine")
	succeeds(t, "reprise", append(args, "--engine", "engine", "--links", links)...)

	citymaps, game := filepath.Join(dir, "citymaps.exe"), filepath.Join(dir, "game")
	succeeds(t, goTool, "build", "-o", citymaps, "../citymaps")
	testkit.OK(t, fixtures.WriteGame(game))
	for _, city := range []string{"Nakameguro", "Seoul", "Yoshkar-Ola"} {
		id := "lpm_city_" + strings.ReplaceAll(strings.ToLower(city), "-", "_")
		pack := filepath.Join(dir, "packs", id+"-1.0.2-for-LifePlay-2026.10.2.2a.zip")
		succeeds(t, unzip, "-t", pack)
		testkit.Has(t, succeeds(t, "reprise", "check", pack), "files=9", "matches its TOTAUX")
		testkit.Has(t, succeeds(t, citymaps, "install", city, "--file", pack, "--accept-licence", "--game-version", "2026.10.2.2a", "--game", game,
			"--saved", filepath.Join(dir, "saved"), "--index", filepath.Join(dir, "catalog.json")), "Installed. Restart the game to play "+city)
		testkit.Has(t, testkit.Read(t, game, "LifePlay", "Content", "Modules", id, "ODbL", city+".geojson"), `"name":"`+city+`"`)
	}
}
