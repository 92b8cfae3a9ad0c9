package cooked

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
)

// An engine is a version of Unreal, and the versions of the files that it writes.
type engine struct {
	name             string
	toc, header, pak int
}

// engines is oldest first. A new Unreal needs a row here, and iostore must know its versions.
var engines = []engine{
	{"4.27", 3, 0, 11},
	{"5.0", 5, 1, 11},
	{"5.1", 5, 2, 11},
	{"5.2", 5, 2, 11},
	{"5.3", 5, 3, 11},
	{"5.4", 6, 3, 11},
	{"5.5", 8, 4, 11},
	{"5.6", 8, 5, 11},
	{"5.7", 8, 5, 12},
	{"5.8", 8, 5, 12},
}

// findEngine finds a version such as 5.8 or 5.8.1. The empty one is the game's.
func findEngine(version string) (engine, bool) {
	parts := strings.Split(cmp.Or(version, pack.EngineVersion), ".")
	majorAndMinor := strings.Join(parts[:min(len(parts), 2)], ".")
	for _, e := range engines {
		if pack.CompareVersions(e.name, majorAndMinor) == 0 {
			return e, true
		}
	}
	return engine{}, false
}

func (e engine) writes(c Container) bool {
	return c.TOCVersion == e.toc && (c.HeaderVersion == 0 || c.HeaderVersion == e.header)
}

func (c Container) hasUnknownHeader() bool { return c.HeaderVersion > engines[len(engines)-1].header }

// Engine names the versions of Unreal that write such a container, as "5.5" or "5.7 to 5.8". It is empty if none is known.
func (c Container) Engine() string {
	writers := slices.DeleteFunc(slices.Clone(engines), func(e engine) bool { return !e.writes(c) })
	samePak := slices.DeleteFunc(slices.Clone(writers), func(e engine) bool { return e.pak != c.PakVersion })
	if len(samePak) > 0 {
		writers = samePak
	}
	switch len(writers) {
	case 0:
		return ""
	case 1:
		return writers[0].name
	}
	return writers[0].name + " to " + writers[len(writers)-1].name
}

// otherEngine says why wanted certainly did not cook the container, or returns "".
func (c Container) otherEngine(wanted engine) string {
	if c.TOCVersion == 0 || c.hasUnknownHeader() || wanted.writes(c) {
		return ""
	}
	if c.Engine() == "" {
		return fmt.Sprintf("%s has version %d and a header of version %d, which Unreal %s doesn't write", c.File, c.TOCVersion, c.HeaderVersion, wanted.name)
	}
	return fmt.Sprintf("%s was cooked by Unreal %s, and the game's is %s", c.File, c.Engine(), wanted.name)
}
