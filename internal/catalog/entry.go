package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/textfile"
)

// An Entry is one published pack.
type Entry struct {
	City    string `json:"city"`
	Pack    string `json:"pack"` // the pack's id
	Version string `json:"version"`
	// GameMin and GameMax are the first and the last game version that the pack is for. Either may be empty.
	GameMin string `json:"game_min,omitempty"`
	GameMax string `json:"game_max,omitempty"`
	Zip     string `json:"zip"` // the file's name
	Size    int64  `json:"bytes"`
	SHA256  string `json:"sha256"` // in lower case
	Links   []Link `json:"links"`
	// Licences are keys of Catalog.Licences, and Terms is a key of Catalog.Terms.
	Licences []string `json:"licences,omitempty"`
	Terms    string   `json:"terms,omitempty"`
	// Source says where the map comes from, in words for players.
	Source string `json:"source,omitempty"`
	// Withdrawn is set while Catalog.Withdraw names the pack.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Fault says why the pack failed its check after it was published.
	Fault string `json:"fault,omitempty"`
	// Inputs holds what the pack was made from, by name, as its city.json has it. With them, a new
	// folder can tell whether the pack is still what the settings ask for.
	Inputs map[string]string `json:"inputs,omitempty"`
	// Extra holds the entry's keys in LPCityMaps.json that are unknown or unreadable.
	Extra jsonfile.Object `json:"extra,omitempty"`
}

// CityKey is equal for the entries of one city.
func (e Entry) CityKey() string {
	if e.Pack == "" {
		return pack.CityKey(e.City)
	}
	return pack.IDKey(e.Pack)
}

// IsOffered reports whether players may get the pack, and have a link to get it from.
func (e Entry) IsOffered() bool { return !e.Withdrawn && e.Fault == "" && len(e.LiveLinks()) > 0 }

// Fits says why the pack is not for that game version, or returns nil. Every pack fits an empty version.
func (e Entry) Fits(game string) error {
	switch {
	case game == "":
	case e.GameMin != "" && pack.CompareVersions(game, e.GameMin) < 0:
		return fmt.Errorf("needs LifePlay %s or newer, and your game is %s", e.GameMin, game)
	case e.GameMax != "" && pack.CompareVersions(game, e.GameMax) > 0:
		return fmt.Errorf("is for LifePlay up to %s, and your game is %s", e.GameMax, game)
	}
	return nil
}

var sha256Hex = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Check says why no game could get this entry's pack, or returns nil.
func (e Entry) Check() error {
	if err := e.CheckValues(); err != nil {
		return err
	}
	if e.BrowserLink() == "" {
		return errors.New("it has no link that works")
	}
	return nil
}

// CheckLetters fails if a name or a link has lost a letter, because the file was not saved as UTF-8.
func (e Entry) CheckLetters() error {
	values := []string{e.City, e.Pack, e.Zip}
	for _, link := range e.Links {
		values = append(values, link.URL)
	}
	return textfile.CheckLetters(strings.Join(values, "\n"))
}

// CheckValues is Check without the need for a link. Only an entry that passes it may give a file its name.
func (e Entry) CheckValues() error {
	if err := e.CheckLetters(); err != nil {
		return err
	}
	if _, err := takeIndexEntry(maps.Clone(e.Extra)); err != nil {
		return err
	}
	if e.City == "" {
		return errors.New("it names no city")
	}
	if err := pack.CheckID(e.Pack); err != nil {
		return err
	}
	if err := names.CheckFile(e.Zip); err != nil {
		return fmt.Errorf("the zip name %q is unsafe: it %w", e.Zip, err)
	}
	switch {
	case !strings.HasSuffix(strings.ToLower(e.Zip), ".zip") || len(e.Zip) > 200:
		return fmt.Errorf("the zip name %q is unsafe: it must end in .zip and have at most 200 characters", e.Zip)
	case !sha256Hex.MatchString(e.SHA256):
		return errors.New("its hash is not a SHA-256 of 64 hexadecimal digits")
	case e.Size <= 0 || e.Size > pack.MaxSize:
		return fmt.Errorf("its size is not between 1 byte and %d GiB", pack.MaxSize>>30)
	}
	if err := pack.CheckVersion(e.Version); err != nil {
		return fmt.Errorf("its version is wrong: %w", err)
	}
	if err := cmp.Or(pack.CheckVersion(cmp.Or(e.GameMin, "0")), pack.CheckVersion(cmp.Or(e.GameMax, "0"))); err != nil {
		return fmt.Errorf("its range of game versions is wrong: %w", err)
	}
	return nil
}

// DefaultGameMax returns the last game version that gets a pack made for game, unless the settings
// give another: the end of that game's year, and no earlier than the end of 2026.
func DefaultGameMax(game string) string {
	year, _, _ := strings.Cut(game, ".")
	latest := "2026.12.99"
	for _, version := range []string{year + ".12.99", game} {
		if game != "" && pack.CompareVersions(version, latest) > 0 {
			latest = version
		}
	}
	return latest
}
