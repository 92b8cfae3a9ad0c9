package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Draft gathers the settings of a new file.
type Draft struct {
	keys   *pflag.FlagSet
	values map[string][]string // as typed, from the current folder
}

// NewDraft adds to into a copy of each of flags that it lacks, none required. The draft keeps what they are given.
func NewDraft(flags, into *pflag.FlagSet) *Draft {
	d := &Draft{withInputs(flags), map[string][]string{}}
	flags.VisitAll(func(f *pflag.Flag) {
		if into.Lookup(f.Name) == nil {
			copied := *f
			copied.Value, copied.Annotations, copied.Hidden = recorder{f.Value, f, d}, nil, f.Hidden || IsOneOff(f.Name)
			copied.DefValue = strings.TrimPrefix(f.DefValue, "[]") // pflag hides an empty list only for its own types
			into.AddFlag(&copied)
		}
	})
	return d
}

// A recorder keeps the text that a flag is given, which its Value may not give back.
type recorder struct {
	pflag.Value
	flag  *pflag.Flag
	draft *Draft
}

func (r recorder) Set(text string) error {
	name, values := r.flag.Name, r.draft.values
	switch {
	case IsOneOff(name):
		return errors.New("it is for one run, and can't be a setting")
	case values[otherChoice[name]] != nil:
		return fmt.Errorf("--%s chooses the cities already", otherChoice[name])
	case !takesList(r.flag):
		delete(values, name)
	}
	values[name] = append(values[name], text)
	return r.Value.Set(text)
}

// Encode returns the text of a file at path: the flags given, inputs, and for the rest what lies in its folder.
func (d *Draft) Encode(path string, inputs []string) ([]byte, error) {
	dir := filepath.Dir(path)
	values := map[string][]string{}
	d.values[inputsKey] = inputs
	for key, given := range d.values {
		for _, value := range given {
			if !utf8.ValidString(value) {
				return nil, hint.Wrap(fmt.Errorf("%s: %q is not Unicode text", key, value), "rename it")
			}
			values[key] = append(values[key], toFile(d.keys.Lookup(key), dir, value))
		}
	}
	addFound(values, dir)

	out := bytes.NewBufferString("# Settings for reprise produce, status and bundle. A key is a long flag of 'reprise produce --help',\n" +
		"# and the command line wins. Paths start from this file; keep them in single quotes.\n" +
		formatKey + " = " + format + "\n")
	examples := examplesFor(values)
	var errs []error
	write := func(f *pflag.Flag) {
		prefix, shown := "", values[f.Name]
		if shown == nil {
			prefix, shown = "# ", examples[f.Name]
		}
		if shown != nil {
			_, usage := pflag.UnquoteUsage(f)
			line, err := encodeSetting(f, shown)
			errs = append(errs, err)
			fmt.Fprintf(out, "\n# %s\n%s%s", strings.ReplaceAll(strings.TrimSuffix(usage, "; may be repeated"), "\n", " "), prefix, line)
		}
		delete(values, f.Name)
		delete(examples, f.Name)
	}
	for _, key := range firstKeys {
		if f := d.keys.Lookup(key); f != nil {
			write(f)
		}
	}
	d.keys.VisitAll(write)
	return out.Bytes(), errors.Join(errs...)
}

var firstKeys = []string{inputsKey, "output", "packs", "sources", engineKey, engineArgKey, "links", "licences"}

func encodeSetting(f *pflag.Flag, values []string) ([]byte, error) {
	switch {
	case takesList(f):
		return toml.Marshal(map[string][]string{f.Name: values})
	case isSwitch(f):
		return toml.Marshal(map[string]bool{f.Name: f.Value.String() == "true"})
	}
	return toml.Marshal(map[string]string{f.Name: values[0]})
}

// Write writes a new settings file, and never replaces one. A dry run only checks that it could.
func Write(path string, data []byte, dryRun bool) error {
	err := fs.ErrExist
	if !safefile.Exists(path) {
		if dryRun {
			return nil
		}
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = safefile.WriteNew(path, data)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return hint.Wrap(fmt.Errorf("%s exists, and is left as it is", path), "edit it, or name another file with --config")
	}
	return safefile.Explain(err)
}
