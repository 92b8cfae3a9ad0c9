package guard

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptCommands returns what scripts may call besides testscript's own commands. None can be negated.
func scriptCommands(ctx context.Context, bin string) map[string]func(*testscript.TestScript, bool, []string) {
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, command := range map[string]func(*testscript.TestScript, []string){
		"same-cities":   sameCities,
		"replace":       replace,
		"restore-times": restoreTimes,
		"window":        func(ts *testscript.TestScript, args []string) { askWindow(ctx, ts, bin, args) },
	} {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("unsupported: ! %s", name)
			}
			command(ts, args)
		}
	}
	return commands
}

// sameCities is `same-cities FILE KEY...`: the cities of the JSON on stdout have the values
// that FILE has for those keys. Other keys may be new, or hold advice.
func sameCities(ts *testscript.TestScript, args []string) {
	read := func(file string) (rows []string) {
		var list struct{ Cities []map[string]json.RawMessage }
		ts.Check(json.Unmarshal([]byte(ts.ReadFile(file)), &list))
		for _, key := range args[1:] {
			if !slices.ContainsFunc(list.Cities, func(city map[string]json.RawMessage) bool { return city[key] != nil }) {
				ts.Fatalf("no city of %s has %q", file, key)
			}
		}
		for _, city := range list.Cities {
			var values []string
			for _, key := range args[1:] {
				values = append(values, key+"="+string(city[key]))
			}
			rows = append(rows, strings.Join(values, " "))
		}
		return rows
	}
	if got, want := read("stdout"), read(args[0]); !slices.Equal(got, want) {
		ts.Fatalf("got\n%s\nbut the release gave\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// replace is `replace FILE OLD NEW`. It keeps the file's time.
func replace(ts *testscript.TestScript, args []string) {
	path, text := ts.MkAbs(args[0]), ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	info, err := os.Stat(path)
	ts.Check(err)
	ts.Check(os.WriteFile(path, []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
	ts.Check(os.Chtimes(path, time.Time{}, info.ModTime()))
}

// restoreTimes is `restore-times HASHES.JSON`: the files listed there get back the times that git doesn't keep.
func restoreTimes(ts *testscript.TestScript, args []string) {
	var cache struct {
		Files map[string]struct {
			Modified int64 `json:"modified_ns"`
		}
	}
	path := ts.MkAbs(args[0])
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(path)), &cache))
	var newest int64
	for name, file := range cache.Files {
		ts.Check(os.Chtimes(filepath.Join(filepath.Dir(path), name), time.Time{}, time.Unix(0, file.Modified)))
		newest = max(newest, file.Modified)
	}
	// An entry counts only if it is older than the cache.
	ts.Check(os.Chtimes(path, time.Time{}, time.Unix(1, newest)))
}

// askWindow is `window METHOD ROUTE [BODY]`: it opens the window without flags, and prints its answer.
func askWindow(ctx context.Context, ts *testscript.TestScript, bin string, args []string) {
	w, err := openWindow(ctx, bin, ts.Getenv("WORK"))
	ts.Check(err)
	defer w.close()
	response, err := w.request(ctx, args[0], args[1], strings.Join(args[2:], " "))
	ts.Check(err)
	defer response.Body.Close()
	_, err = io.Copy(ts.Stdout(), response.Body)
	ts.Check(err)
	if response.StatusCode >= http.StatusBadRequest {
		ts.Fatalf("%s answers %s", args[1], response.Status)
	}
}
