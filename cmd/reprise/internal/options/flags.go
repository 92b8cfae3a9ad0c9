package options

import (
	"fmt"

	"github.com/spf13/pflag"
)

// AddFlags gives flags one for each of some options, which keeps in v what it is given.
func (v Values) AddFlags(flags *pflag.FlagSet, some ...*Option) {
	for _, o := range some {
		usage := o.Usage
		if o.List && o.Kind != Names {
			usage += "; may be repeated"
		}
		f := flags.VarPF(flagValue{o, v}, o.Name, o.Short, usage)
		if o.Kind == Switch {
			f.NoOptDefVal = "true"
		}
	}
}

type flagValue struct {
	*Option
	values Values
}

func (f flagValue) Type() string {
	if f.Kind == Switch {
		return "bool"
	}
	return f.Value
}

// String is the default that the help shows.
func (f flagValue) String() string { return f.Default }

func (f flagValue) Set(text string) error {
	if other := f.Excludes(); other != nil && f.values.Has(other) {
		return fmt.Errorf("--%s chooses the cities already", other.Name)
	}
	return f.values.Add(f.Option, text)
}
