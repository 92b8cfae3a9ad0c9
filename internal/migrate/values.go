package migrate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/settings"
)

// options holds values by their flags' names. An option that is absent was never given, and one without a value was cleared.
type options map[string][]string

func (o options) has(k *settings.Key) bool {
	_, given := o[k.Name]
	return given
}

// text returns the value of an option that takes one, or "".
func (o options) text(k *settings.Key) string {
	if len(o[k.Name]) == 0 {
		return ""
	}
	return o[k.Name][0]
}

// set gives an option its value, unless that is empty.
func (o options) set(k *settings.Key, value string) {
	if value != "" {
		o[k.Name] = []string{value}
	}
}

func switchValue(on bool) string {
	if on {
		return "true"
	}
	return ""
}

func rangeValue(bytes [2]int64) string {
	if bytes[1] <= 0 {
		return ""
	}
	return fmt.Sprintf("%d:%d", bytes[0], bytes[1])
}

func unlessDefault(value, byDefault string) string {
	if value == byDefault {
		return ""
	}
	return value
}

// commonValue returns the value that all cities have, or "" if they differ.
func commonValue(values map[string]string) string {
	distinct := slices.Compact(slices.Sorted(maps.Values(values)))
	if len(distinct) != 1 {
		return ""
	}
	return distinct[0]
}
