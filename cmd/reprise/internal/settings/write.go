package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Encode returns the text of a file at path: what is given, and for the rest what lies in its folder.
func Encode(path string, given options.Values) ([]byte, error) {
	dir := filepath.Dir(path)
	values := options.Values{}
	for key, texts := range given {
		o := options.Named(key)
		values.Set(o)
		for _, text := range texts {
			if !utf8.ValidString(text) {
				return nil, hint.Wrap(fmt.Errorf("%s: %q is not Unicode text", key, text), "rename it")
			}
			values[key] = append(values[key], toFile(o, dir, text))
		}
	}
	addFound(values, dir)

	out := bytes.NewBufferString("# Settings for reprise produce, status, publish and bundle. A key is a long flag of theirs,\n" +
		"# and the command line wins. Paths start from this file; keep them in single quotes.\n" +
		formatKey + " = " + format + "\n")
	examples := examplesFor(values)
	for _, o := range options.All {
		prefix, shown := "", values
		if !values.Has(o) {
			prefix, shown = "# ", examples
		}
		if !shown.Has(o) {
			continue
		}
		line, err := encodeSetting(o, shown)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(out, "\n# %s\n", o.Usage)
		if prefix != "" && (o == options.CollectionURL || o == options.Sources) {
			out.WriteString("# Please set this before the first night: it goes in each pack's credits, and adding it later means uploading every pack again.\n")
		}
		fmt.Fprintf(out, "%s%s", prefix, line)
	}
	return out.Bytes(), nil
}

func encodeSetting(o *options.Option, values options.Values) ([]byte, error) {
	switch {
	case o.List:
		return toml.Marshal(map[string][]string{o.Name: values.List(o)})
	case o.Kind == options.Switch:
		return toml.Marshal(map[string]bool{o.Name: values.On(o)})
	}
	return toml.Marshal(map[string]string{o.Name: values.Text(o)})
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
