package main

import (
	"bufio"
	"encoding/pem"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"citymaps": main, "citymaps-in-terminal": mainInTerminal})
}

// mainInTerminal takes a script's stdin for the player's answers.
func mainInTerminal() { os.Exit(cli.Main(newRoot(terminal{bufio.NewReader(os.Stdin)}))) }

type hostKey struct{}

// Each script starts in a host's game, with LPCityMaps.json in Config and no Content/Data. It has these commands:
//
//	publish CITY VERSION [mega]  adds a pack, and sets $ZIP to its file
//	withdraw [CITY[@VERSION]...] replaces the withdrawals in the server's lists
//	bundle                       puts the server's lists and a hosted.json beside the game
//	requests N                   checks how many requests the server has had
//	unpack                       puts the program beside the lists and its licences, as $UNPACKED
//	exits CODE ARGS...           runs citymaps, and checks its exit code
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			host := testhost.New(t, env.WorkDir)
			host.Write("roots.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: host.Server.Certificate().Raw})))
			env.Values[hostKey{}], env.Cd = host, host.Path("game")
			env.Setenv("SSL_CERT_FILE", host.Path("roots.pem")) // which only Linux heeds
			env.Setenv("LOCALAPPDATA", host.Path("local"))
			env.Setenv("AppData", host.Path("config"))
			env.Setenv("XDG_CONFIG_HOME", host.Path("config"))
			env.Setenv("SERVER", host.Server.URL)
			for _, name := range []string{"WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES"} {
				env.Setenv(name, os.Getenv(name))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"publish": publish, "requests": requests, "unpack": unpack, "exits": exits, "bundle": bundle, "withdraw": withdraw},
	})
}

func publish(ts *testscript.TestScript, _ bool, args []string) {
	host := ts.Value(hostKey{}).(*testhost.Host)
	e := host.Add(fixtures.PackOptions{City: args[0], Version: args[1]}, func(e *catalog.Entry) {
		if len(args) > 2 {
			testhost.OnMega(e)
		}
	})
	host.Write("game/LifePlay/Config/"+catalog.IndexName, ts.ReadFile(host.Path(catalog.IndexName)))
	ts.Setenv("ZIP", host.Path("packs", e.Zip))
}

func bundle(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Value(hostKey{}).(*testhost.Host).Bundle("game")
}

func withdraw(ts *testscript.TestScript, _ bool, args []string) {
	ts.Value(hostKey{}).(*testhost.Host).Withdraw(args...)
}

func requests(ts *testscript.TestScript, _ bool, args []string) {
	if got := len(ts.Value(hostKey{}).(*testhost.Host).Requests()); strconv.Itoa(got) != args[0] {
		ts.Fatalf("the server has had %d requests", got)
	}
}

func unpack(ts *testscript.TestScript, _ bool, _ []string) {
	program, err := exec.LookPath("citymaps")
	ts.Check(err)
	ts.Setenv("UNPACKED", filepath.Join(ts.Getenv("WORK"), filepath.Base(program)))
	ts.Check(os.Link(program, ts.Getenv("UNPACKED")))
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("citymaps", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v", err)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	root := newRoot(terminal{})
	for _, cmd := range append(root.Commands(), root) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has none", cmd.CommandPath())
		}
	}
}
