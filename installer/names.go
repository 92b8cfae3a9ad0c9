package installer

import "github.com/lifeplay-revival/reprise/internal/pack"

// PackID returns the id of a city's first pack: "São Paulo" gives lpm_city_sao_paulo.
func PackID(city string) (string, error) { return pack.NewID(city) }

// A PackName is what the name of a pack's zip says.
type PackName struct {
	ID          string
	Version     string
	GameVersion string
}

// ParsePackName reads a file name such as lpm_city_tokyo-1.0.2-for-LifePlay-2026.10.2.2a.zip.
func ParsePackName(zipName string) (PackName, error) {
	name, err := pack.ParseName(zipName)
	return PackName(name), err
}

// String returns the name of the zip.
func (n PackName) String() string { return pack.Name(n).String() }

// CompareVersions returns -1, 0 or 1 as a is older than, the same as or newer than b:
// 2026.9 < 2026.10.2.2 < 2026.10.2.2a. A missing part is 0.
func CompareVersions(a, b string) int { return pack.CompareVersions(a, b) }

// CheckVersion says why v is not the version of a pack or of the game, or returns nil.
func CheckVersion(v string) error { return pack.CheckVersion(v) }
