// Package oldindex reads and writes LPCityMaps.json for the commands that don't use package catalog yet.
package oldindex

import "github.com/lifeplay-revival/reprise/internal/pack"

// DefaultEngineVersion is the version of Unreal that the game runs on.
const DefaultEngineVersion = pack.EngineVersion

// CheckVersion says why v is not a version, or returns nil.
func CheckVersion(v string) error { return pack.CheckVersion(v) }
