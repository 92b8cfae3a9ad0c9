package installer

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lifeplay-revival/reprise/installer/internal/archive"
	"github.com/lifeplay-revival/reprise/installer/internal/version"
)

const cityPackPrefix = "lpm_city_"

var (
	accents     = regexp.MustCompile(`\p{Mn}`)
	outsideID   = regexp.MustCompile(`[^a-z0-9]+`)
	packZipName = regexp.MustCompile(`(?i)^(` + cityPackPrefix + `.+)-([^-]+)-for-LifePlay-([^-]+)\.zip$`)
	// Unicode doesn't split these letters into a base and an accent.
	plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "ß", "ss", "æ", "ae", "œ", "oe")
)

// PackID returns the id of a city's first pack: "São Paulo" gives lpm_city_sao_paulo.
func PackID(city string) (string, error) {
	plain := plainLetters.Replace(accents.ReplaceAllString(norm.NFD.String(strings.ToLower(city)), ""))
	name := outsideID.ReplaceAllString(plain, "_")
	if strings.Trim(name, "_") == "" {
		return "", fmt.Errorf("the city %q has no Latin letter or digit to make a pack id from; rename it", city)
	}
	if err := archive.CheckID(cityPackPrefix + name); err != nil {
		return "", err
	}
	return cityPackPrefix + name, nil
}

// A PackName is what the name of a pack's zip says.
type PackName struct {
	ID          string
	Version     string
	GameVersion string
}

// ParsePackName reads a file name such as lpm_city_tokyo-1.0.2-for-LifePlay-2026.10.2.2a.zip.
func ParsePackName(zipName string) (PackName, error) {
	m := packZipName.FindStringSubmatch(zipName)
	if m == nil || archive.CheckID(m[1]) != nil || CheckVersion(m[2]) != nil || CheckVersion(m[3]) != nil {
		return PackName{}, fmt.Errorf("%q is not named lpm_city_<city>-<version>-for-LifePlay-<game version>.zip", zipName)
	}
	return PackName{ID: m[1], Version: m[2], GameVersion: m[3]}, nil
}

// String returns the name of the zip.
func (n PackName) String() string {
	return n.ID + "-" + n.Version + "-for-LifePlay-" + n.GameVersion + ".zip"
}

// CompareVersions returns -1, 0 or 1 as a is older than, the same as or newer than b:
// 2026.9 < 2026.10.2.2 < 2026.10.2.2a. A missing part is 0.
func CompareVersions(a, b string) int { return version.Compare(a, b) }

// CheckVersion says why v is not the version of a pack or of the game, or returns nil.
func CheckVersion(v string) error { return version.Check(v) }
