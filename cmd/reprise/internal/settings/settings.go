// Package settings reads and writes reprise.toml, whose keys are the options' names.
package settings

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// FileName is the settings file that is looked for in the current folder.
const FileName = "reprise.toml"

const (
	formatKey   = "format"
	format      = "1"
	maxFileSize = 1 << 20
	maxSettings = 200
)

// Read returns the settings at path, with paths that start from the current folder, or all their faults at once.
func Read(path string) (options.Values, error) {
	data, err := safefile.ReadSmall(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	settings, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	r := reader{filepath.Dir(path), options.Values{}, map[*options.Option]int{}}
	var faults []error
	for _, s := range settings {
		if s.key == formatKey {
			if !slices.Equal(s.values, []string{format}) {
				return nil, atLine(path, s.line, hint.New("this reprise reads only format "+format, "use a newer reprise"))
			}
		} else if err := r.add(s); err != nil {
			faults = append(faults, atLine(path, s.line, err))
		}
	}
	return r.values, errors.Join(faults...)
}

type reader struct {
	dir    string
	values options.Values
	lines  map[*options.Option]int
}

func (r reader) add(s setting) error {
	o := options.Named(s.key)
	if o == nil {
		return unknownKey(s.key)
	}
	if err := r.check(o, s); err != nil {
		return err
	}
	r.lines[o] = s.line
	r.values.Set(o)
	for _, value := range s.values {
		if err := checkPath(o, r.dir, value); err != nil {
			return err
		}
		if err := r.values.Add(o, fromFile(o, r.dir, value)); err != nil {
			return fmt.Errorf("%s can't be %.80q: %w", s.key, value, err)
		}
	}
	return nil
}

func (r reader) check(o *options.Option, s setting) error {
	hasEmpty := slices.ContainsFunc(s.values, func(v string) bool { return strings.TrimSpace(v) == "" })
	switch {
	case o.Scope == options.Once:
		return hint.Wrapf(fmt.Errorf("%s is for one run, and can't be a setting", s.key), "remove it, and pass --%s when it is needed", s.key)
	case r.lines[o] > 0:
		return hint.Wrap(fmt.Errorf("%s is set on line %d too", s.key, r.lines[o]), "keep one; several values make a list, as in ['a', 'b']")
	case r.lines[o.Excludes()] > 0:
		return hint.Wrap(fmt.Errorf("%s and %s both choose the cities", o.Excludes().Name, s.key), "keep one")
	case s.escaped && mayBePath(o):
		return hint.Wrap(fmt.Errorf("%s reads as %+q", s.key, s.values), useSingleQuotes)
	case s.isList && !o.List:
		return hint.Wrap(fmt.Errorf("%s takes one value", s.key), "write it without [ ]")
	case s.isBool && o.Kind != options.Switch:
		return hint.Wrap(fmt.Errorf("%s is no switch", s.key), "give it a value in single quotes, or remove it")
	case o.Kind == options.Path && hasEmpty && (o.Required || len(s.values) > 1):
		return hint.Wrap(fmt.Errorf("%s is empty", s.key), "give it a path, or remove it")
	}
	return nil
}

func unknownKey(key string) error {
	var known []string
	for _, o := range options.All {
		if o.Scope != options.Once {
			known = append(known, o.Name)
		}
	}
	next := names.Suggest(key, known)
	if next == "" {
		next = "the keys are inputs and the long flags of 'reprise produce --help'"
	}
	return hint.Wrap(fmt.Errorf("unknown key %.80q", key), next)
}
