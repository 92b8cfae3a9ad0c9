// Package settings reads and writes reprise.toml, whose keys are a command's long flags plus
// inputs. It learns them from the flags themselves, so a new flag is a new key.
package settings

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// FileName is the settings file that is looked for in the current folder.
const FileName = "reprise.toml"

const (
	format      = "1"
	maxFileSize = 1 << 20
	maxSettings = 200
)

// A File is settings that have passed every check, with paths that start from the current folder.
// The zero File has none.
type File struct {
	path     string
	settings []setting
}

// Read reads the settings at path, and lists all their faults at once. It tries each value on
// flags, which say what keys there are and must serve nothing else.
func Read(path string, flags *pflag.FlagSet) (File, error) {
	data, err := safefile.ReadSmall(path, maxFileSize)
	if err != nil {
		return File{}, err
	}
	settings, err := parse(path, data)
	if err != nil {
		return File{}, err
	}
	f, keys := File{path: path}, withInputs(flags)
	var faults []error
	for _, s := range settings {
		if s.key == formatKey {
			if !slices.Equal(s.values, []string{format}) {
				return File{}, atLine(path, s.line, hint.New("this reprise reads only format "+format, "use a newer reprise"))
			}
		} else if err := f.add(s, keys); err != nil {
			faults = append(faults, atLine(path, s.line, err))
		}
	}
	return f, errors.Join(faults...)
}

func (f *File) add(s setting, keys *pflag.FlagSet) error {
	flag := keys.Lookup(s.key)
	switch {
	case IsOneOff(s.key):
		return hint.Wrapf(fmt.Errorf("%s is for one run, and can't be a setting", s.key), "remove it, and pass --%s when it is needed", s.key)
	case flag == nil:
		return unknownKey(s.key, keys)
	case f.find(s.key).line > 0:
		return hint.Wrap(fmt.Errorf("%s is set on line %d too", s.key, f.find(s.key).line), "keep one; several values make a list, as in ['a', 'b']")
	case f.find(otherChoice[s.key]).line > 0:
		return hint.Wrap(fmt.Errorf("%s and %s both choose the cities", otherChoice[s.key], s.key), "keep one")
	case s.escaped && mayTakePath(flag):
		return hint.Wrap(fmt.Errorf("%s reads as %+q", s.key, s.values), useSingleQuotes)
	case s.isList && !takesList(flag):
		return hint.Wrap(fmt.Errorf("%s takes one value", s.key), "write it without [ ]")
	case s.isBool && !isSwitch(flag):
		return hint.Wrap(fmt.Errorf("%s is no switch", s.key), "give it a value in single quotes, or remove it")
	case takesPath(flag) && slices.ContainsFunc(s.values, func(v string) bool { return strings.TrimSpace(v) == "" }):
		return hint.Wrap(fmt.Errorf("%s is empty", s.key), "give it a path, or remove it")
	}
	for i, value := range s.values {
		s.values[i] = fromFile(flag, filepath.Dir(f.path), value)
		if err := flag.Value.Set(s.values[i]); err != nil {
			if isSwitch(flag) {
				err = errors.New("give true or false")
			}
			return fmt.Errorf("%s can't be %.80q: %w", s.key, value, err)
		}
	}
	f.settings = append(f.settings, s)
	return nil
}

func unknownKey(key string, keys *pflag.FlagSet) error {
	var known []string
	keys.VisitAll(func(f *pflag.Flag) {
		if !IsOneOff(f.Name) {
			known = append(known, f.Name)
		}
	})
	next := names.Suggest(key, known)
	if next == "" {
		next = "the keys are inputs and the long flags of 'reprise produce --help'"
	}
	return hint.Wrap(fmt.Errorf("unknown key %.80q", key), next)
}

func (f File) find(key string) setting {
	if i := slices.IndexFunc(f.settings, func(s setting) bool { return s.key == key }); i >= 0 {
		return f.settings[i]
	}
	return setting{}
}

// Inputs returns what stands for a command's arguments.
func (f File) Inputs() []string { return f.find(inputsKey).values }

// Value returns the value of a key that takes one, or "".
func (f File) Value(key string) string { return strings.Join(f.find(key).values, "") }

// Apply sets each of flags that the file has and the command line left alone, but for those named in except.
func (f File) Apply(flags *pflag.FlagSet, except ...string) error {
	for _, s := range f.settings {
		if flags.Lookup(s.key) == nil || flags.Changed(s.key) || flags.Changed(otherChoice[s.key]) || slices.Contains(except, s.key) {
			continue
		}
		for _, value := range s.values {
			if err := flags.Set(s.key, value); err != nil {
				return atLine(f.path, s.line, err)
			}
		}
	}
	return nil
}
