package options

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Values are options as text, by name. One that is absent was left out, and one without a value was cleared.
type Values map[string][]string

// Add checks one value of an option, and adds it. An empty one clears the option.
func (v Values) Add(o *Option, text string) error {
	// The engine may want an empty argument.
	if strings.TrimSpace(text) == "" && o != EngineArg && o.Kind != Switch {
		if o.Required {
			return errors.New("it is empty")
		}
		v.Set(o)
		return nil
	}
	if o.Kind == Switch {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("give true or false")
		}
		text = strconv.FormatBool(on)
	}
	if o.Check != nil {
		if err := o.Check(text); err != nil {
			return err
		}
	}
	if !o.List {
		delete(v, o.Name)
	}
	v[o.Name] = append(v[o.Name], text)
	return nil
}

// Set gives an option values that need no check, or clears it.
func (v Values) Set(o *Option, values ...string) { v[o.Name] = append([]string{}, values...) }

// Has reports whether an option was given, be it only to clear it.
func (v Values) Has(o *Option) bool {
	_, ok := v[o.Name]
	return ok
}

// Cleared reports whether an option was given without a value.
func (v Values) Cleared(o *Option) bool { return v.Has(o) && len(v[o.Name]) == 0 }

// List returns an option's values.
func (v Values) List(o *Option) []string {
	if o.Kind == Names {
		return splitNames(strings.Join(v[o.Name], ","))
	}
	return v[o.Name]
}

// IfGiven is List, but nil only for an option that was left out.
func (v Values) IfGiven(o *Option) []string {
	if !v.Has(o) {
		return nil
	}
	return append([]string{}, v.List(o)...)
}

// Text returns the value of an option that takes one, or "".
func (v Values) Text(o *Option) string { return strings.Join(v[o.Name], "") }

// On reports whether a switch is set.
func (v Values) On(o *Option) bool { return v.Text(o) == "true" }

// Count returns a number, or 0.
func (v Values) Count(o *Option) int {
	n, _ := strconv.Atoi(v.Text(o))
	return n
}

// Duration returns a length of time, or 0.
func (v Values) Duration(o *Option) time.Duration {
	d, _ := time.ParseDuration(v.Text(o))
	return d
}

// Time returns the next moment that a time of day stands for, or the zero Time.
func (v Values) Time(o *Option, now time.Time) time.Time {
	t, _ := nextTime(v.Text(o), now)
	return t
}

// Range returns a MIN:MAX, or zeros.
func (v Values) Range(o *Option) [2]int64 {
	limits, _ := parseRange(v.Text(o))
	return limits
}

// MapPaths returns v with each of its paths changed.
func (v Values) MapPaths(change func(string) string) Values {
	changed := Values{}
	for name, values := range v {
		changed[name] = slices.Clone(values)
		if o := Named(name); o != nil && o.Kind == Path {
			for i, path := range values {
				changed[name][i] = change(path)
			}
		}
	}
	return changed
}
