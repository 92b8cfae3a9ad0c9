package guard

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lifeplay-revival/reprise/internal/testutil/frozen"
)

// A command is what a script may call besides testscript's own commands.
type command func(ts *testscript.TestScript, args []string)

// runScripts runs p's scripts with the programs of bin, in a folder that fill has filled. Every
// host is down until a script calls useForge. No command can be negated.
func runScripts(t *testing.T, bin string, p testscript.Params, commands map[string]command, fill func(dir string)) {
	p.Cmds = map[string]func(*testscript.TestScript, bool, []string){}
	for name, run := range commands {
		p.Cmds[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("unsupported: ! %s", name)
			}
			run(ts, args)
		}
	}
	offline := frozen.NewProxy(t, "", nil)
	p.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, offline.Env...)
		for _, name := range []string{"XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA"} {
			env.Setenv(name, filepath.Join(env.WorkDir, "config"))
		}
		env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
		// This is how the names of most packs end.
		env.Setenv("ZIP", "for-LifePlay-2026.10.2.2a.zip")
		fill(env.WorkDir)
		return nil
	}
	testscript.Run(t, p)
}

// useForge lets the script's programs reach a forge through proxy, and write to it.
func useForge(ts *testscript.TestScript, proxy frozen.Proxy, token string) {
	for _, variable := range proxy.Env {
		name, value, _ := strings.Cut(variable, "=")
		ts.Setenv(name, value)
	}
	ts.Setenv("REPRISE_TOKEN", token)
}

// sameCities is `same-cities FILE KEY...`: the JSON on stdout has the cities of FILE, with the same
// values for those keys. Other keys may be new, or hold advice. The game's own cities are left out.
func sameCities(ts *testscript.TestScript, args []string) {
	file, keys := args[0], args[1:]
	got, want := cityRows(ts, "stdout", keys), cityRows(ts, file, keys)
	if !slices.Equal(got, want) {
		ts.Fatalf("got\n%s\nbut %s has\n%s", strings.Join(got, "\n"), file, strings.Join(want, "\n"))
	}
}

// expect is `expect FILE CITY KEY VALUE`. It changes what a release printed, where today's value differs on purpose.
func expect(ts *testscript.TestScript, args []string) {
	file, city, key, value := args[0], args[1], args[2], args[3]
	var list struct{ Cities []map[string]json.RawMessage }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(file)), &list))
	i := slices.IndexFunc(list.Cities, func(row map[string]json.RawMessage) bool { return string(row["city"]) == strconv.Quote(city) })
	if i < 0 {
		ts.Fatalf("%s has no %s", file, city)
	}
	list.Cities[i][key] = json.RawMessage(strconv.Quote(value))
	data, err := json.Marshal(list)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(file), data, 0o666))
}

// cityRows returns a line for each city of a JSON file, with its name and the values of keys.
func cityRows(ts *testscript.TestScript, file string, keys []string) []string {
	var list struct{ Cities []map[string]json.RawMessage }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(file)), &list))
	for _, key := range keys {
		if !slices.ContainsFunc(list.Cities, func(city map[string]json.RawMessage) bool { return city[key] != nil }) {
			ts.Fatalf("no city of %s has %q", file, key)
		}
	}
	var rows []string
	for _, city := range list.Cities {
		if string(city["state"]) == `"base"` {
			continue
		}
		row := string(city["city"])
		for _, key := range keys {
			row += " " + key + "=" + string(city[key])
		}
		rows = append(rows, row)
	}
	return rows
}

// zipHas is `zip-has ZIP MEMBER TEXT`.
func zipHas(ts *testscript.TestScript, args []string) {
	z, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	defer z.Close()
	data, err := fs.ReadFile(z, args[1])
	ts.Check(err)
	if !strings.Contains(string(data), args[2]) {
		ts.Fatalf("%s lacks %q:\n%s", args[1], args[2], data)
	}
}
