package pack

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// IDPrefix starts the id of every city pack.
const IDPrefix = "lpm_city_"

// BaseCities come with the game, and get no pack.
var BaseCities = []string{"CentralLondon", "00BathCC"}

var (
	safeID  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$`)
	notInID = regexp.MustCompile(`[^a-z0-9]+`)
	zipName = regexp.MustCompile(`(?i)^(` + IDPrefix + `.+)-([^-]+)-for-LifePlay-([^-]+)\.zip$`)
)

// CheckID says why id can't be that of a city's pack, or returns nil.
// The prefix keeps a pack from taking the place of the game's own modules or of a player's mod.
func CheckID(id string) error {
	if !safeID.MatchString(id) || names.CheckFile(id) != nil {
		return fmt.Errorf("the pack id %q is unsafe: it must be a folder name of at most 100 letters, digits, _ and -", id)
	}
	if !hasPrefixFold(id, IDPrefix) || len(id) == len(IDPrefix) {
		return fmt.Errorf("the pack id %q is not a city's: it must be %s followed by the city's name", id, IDPrefix)
	}
	return nil
}

// NewID returns the id of a city's first pack.
func NewID(city string) (string, error) {
	name := notInID.ReplaceAllString(names.Plain(city), "_")
	if strings.Trim(name, "_") == "" {
		return "", hint.Wrap(fmt.Errorf("the city %q has no Latin letter or digit to make a pack id from", city), "rename it")
	}
	if err := CheckID(IDPrefix + name); err != nil {
		return "", err
	}
	return IDPrefix + name, nil
}

// CityKey returns the same key for all the spellings of a city that would share a pack.
func CityKey(city string) string {
	// This is the IDKey of NewID's id, without their regular expressions, since every command asks for it many times.
	key := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, names.Plain(city))
	if key == "" {
		return names.Fold(city)
	}
	return key
}

var idSeparators = strings.NewReplacer("_", "", "-", "")

// IDKey returns the CityKey of a pack's city.
func IDKey(id string) string {
	return idSeparators.Replace(strings.TrimPrefix(strings.ToLower(id), IDPrefix))
}

// A Name is what the name of a pack's zip says.
type Name struct {
	ID          string `json:"id"`
	Version     string `json:"version"`
	GameVersion string `json:"game_version"`
}

// ParseName reads the file name of a pack's zip.
func ParseName(file string) (Name, error) {
	m := zipName.FindStringSubmatch(file)
	if m == nil || CheckID(m[1]) != nil || CheckVersion(m[2]) != nil || CheckVersion(m[3]) != nil {
		return Name{}, fmt.Errorf("%q is not named lpm_city_<city>-<version>-for-LifePlay-<game version>.zip", file)
	}
	return Name{ID: m[1], Version: m[2], GameVersion: m[3]}, nil
}

// String returns the name of the zip.
func (n Name) String() string {
	return n.ID + "-" + n.Version + "-for-LifePlay-" + n.GameVersion + ".zip"
}
