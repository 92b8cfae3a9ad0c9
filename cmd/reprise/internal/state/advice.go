package state

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/recipe"
)

var errOutOfDate = errors.New("it is out of date")

// IsOutOfDate reports whether err refuses something for being out of date.
func IsOutOfDate(err error) bool {
	return errors.Is(err, errOutOfDate) || errors.As(err, new(*convert.OutOfDateError)) || errors.As(err, new(*recipe.OutOfDateError))
}

// Refusal returns the error with which produce leaves an out-of-date city alone, or nil.
func (c *City) Refusal() error {
	if changes := c.changes(c.Target); len(changes) > 0 {
		return c.outOfDate(changes)
	}
	return nil
}

func (c *City) outOfDate(changes []string) error {
	return hint.Wrap(fmt.Errorf("%w: %s", errOutOfDate, strings.Join(changes, ", and ")), RedoAdvice(c.command, c.Name))
}

// RedoAdvice gives the command that makes again what is out of date in some cities.
func RedoAdvice(command string, cities ...string) string {
	if command == "" {
		return "undo the change, or run the command that made it with --redo"
	}
	return fmt.Sprintf("undo the change, or run: %s --only %s --redo", command, Quote(strings.Join(cities, ",")))
}

var (
	plainWord   = regexp.MustCompile(`^[\pL\pN_./\\:=+-]+$`)
	plainPhrase = regexp.MustCompile(`^[\pL\pN\pM_./\\:=+,;()#&' -]*$`)
	singleQuote = regexp.MustCompile("['\u2018-\u201b]")
)

// Quote spells an argument so that a shell takes it for text: any shell, if it can be, and else PowerShell.
func Quote(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case plainPhrase.MatchString(word):
		return `"` + word + `"`
	}
	return "'" + singleQuote.ReplaceAllString(word, "$0$0") + "'"
}

// Count returns how many cities are in a state.
func (v *View) Count(state State) int {
	return len(v.names(func(c *City) bool { return c.State == state }))
}

func (v *View) names(matches func(*City) bool) (names []string) {
	for _, c := range v.Cities {
		if matches(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

// ToUpload returns the cities whose sound pack the index lacks.
func (v *View) ToUpload() []*City {
	return slices.DeleteFunc(slices.Clone(v.Cities), func(c *City) bool { return !c.ToUpload() })
}

func countCities(n int) string {
	if n == 1 {
		return "1 city"
	}
	return fmt.Sprintf("%d cities", n)
}

// Next returns the next thing to do in the folder.
func (v *View) Next() string {
	command := cmp.Or(v.command, "reprise convert, with the same options")
	if v.Produced {
		command = cmp.Or(v.command, "reprise produce, with the same options")
	} else if v.command != "" {
		command += " --resume"
	}
	stale := v.names(func(c *City) bool { return c.State == OutOfDate })
	failed := v.names(func(c *City) bool { return c.State == Failed })
	todo := v.names(func(c *City) bool { return c.State != Base && c.NeedsWork() && (v.Produced || c.Conversion.Err != nil) })
	switch {
	case len(stale) > 0:
		// Cities of another lot need the options of their own.
		first := v.Cities[slices.IndexFunc(v.Cities, func(c *City) bool { return c.State == OutOfDate })]
		alike := v.names(func(c *City) bool { return c.State == OutOfDate && c.command == first.command })
		return fmt.Sprintf("%s out of date: %s", countCities(len(stale)), RedoAdvice(first.command, alike...))
	case len(v.Problems) > 0:
		return v.Problems[0].Subject + ": " + v.Problems[0].Err().Error()
	case len(failed) > 0:
		first := v.Cities[slices.IndexFunc(v.Cities, func(c *City) bool { return c.State == Failed })]
		return fmt.Sprintf("%s failed, first %s: %s", countCities(len(failed)), first.Name, cmp.Or(first.Failure.Next, "fix the cause, and run again"))
	case len(v.Remaining) > 0:
		return fmt.Sprintf("%s of the last run to do: run it again", countCities(len(v.Remaining)))
	case len(v.ToUpload()) > 0:
		return fmt.Sprintf("%s to upload: put the links in to-upload.csv, and run produce with --links", countCities(len(v.ToUpload())))
	case len(todo) > 0 && v.Produced && slices.ContainsFunc(v.Cities, func(c *City) bool { return c.NeedsWork() && c.command != v.command }):
		return countCities(len(todo)) + " to do: run produce on them"
	case len(todo) > 0:
		return fmt.Sprintf("%s to do: run %s", countCities(len(todo)), command)
	case v.Produced:
		return "nothing is left to produce: reprise bundle writes what players unzip"
	}
	return "every city is converted: reprise produce makes their packs"
}
