package settings

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/pflag"
)

// Flags hold what a command line gives, by key. A key without a value was cleared, as by --sources=.
type Flags map[*Key][]string

// Define adds a flag to set for each key. The flag keeps in f what it is given.
func (f Flags) Define(set *pflag.FlagSet, keys ...*Key) {
	for _, k := range keys {
		usage := k.Usage
		if k.list && k.kind != cityNames {
			usage += "; may be repeated"
		}
		flag := set.VarPF(flagValue{k, f}, k.Name, k.Short, usage)
		if k.kind == boolean {
			flag.NoOptDefVal = "true"
		}
	}
}

// Has reports whether a key was given, even if only to clear it.
func (f Flags) Has(k *Key) bool {
	_, given := f[k]
	return given
}

// Text returns the value of a key that takes one, or "".
func (f Flags) Text(k *Key) string {
	if len(f[k]) == 0 {
		return ""
	}
	return f[k][0]
}

// Decode returns the settings of a command that reads no file.
func (f Flags) Decode() (*Settings, error) { return Empty(FileName).Decode(f) }

// A flagValue is a key as package pflag sees it.
type flagValue struct {
	key   *Key
	flags Flags
}

func (v flagValue) Type() string {
	if v.key.kind == boolean {
		return "bool"
	}
	return v.key.Value
}

func (v flagValue) String() string { return "" }

func (v flagValue) Set(value string) error {
	k, items := v.key, v.key.split(value)
	if v.flags.Has(k.rival()) {
		return fmt.Errorf("--%s chooses the cities already", k.rival().Name)
	}
	if len(items) == 0 && k.required {
		return errors.New("it is empty")
	}
	for i, item := range items {
		if err := k.set(new(Settings), item); err != nil {
			return err
		}
		if k.kind == boolean {
			on, _ := strconv.ParseBool(item)
			items[i] = strconv.FormatBool(on)
		}
	}
	if k.list && len(items) > 0 {
		items = append(v.flags[k], items...)
	}
	v.flags[k] = items
	return nil
}
