package installer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

// A State says where a city stands in this game.
type State string

// The states, in the order in which [Installer.Cities] lists them.
const (
	StateBase            State = "base"
	StateInstalled       State = "installed"
	StateUpdateAvailable State = "update available"
	StateDownloadable    State = "downloadable"
	StateUnavailable     State = "unavailable"
)

var stateOrder = []State{StateBase, StateInstalled, StateUpdateAvailable, StateDownloadable, StateUnavailable}

// A City is what the index and the game together say of one map.
type City struct {
	Name  string `json:"city"`
	State State  `json:"state"`
	// Reason says why the pack can't be had from the index, whatever the State.
	Reason           string   `json:"reason,omitempty"`
	Pack             string   `json:"pack,omitempty"`
	InstalledVersion string   `json:"installed_version,omitempty"`
	Version          string   `json:"version,omitempty"` // in the index, like the fields below
	Size             int64    `json:"bytes,omitempty"`
	Host             string   `json:"host,omitempty"` // of the first address
	Source           string   `json:"source,omitempty"`
	Licences         []string `json:"licences,omitempty"` // their titles
	CanRollBack      bool     `json:"can_roll_back,omitempty"`

	entry   Entry
	current bool // installed from the very zip that the index names
}

// Cities returns the cities of the index and those that only the game has, by state and name.
func (in *Installer) Cities() []City {
	installed := in.game.Installed()
	byName := map[string]City{}
	for _, name := range in.index.Base {
		byName[winname.Fold(name)] = City{Name: name, State: StateBase, Reason: "it comes with the game"}
	}
	for _, e := range in.index.Entries {
		c := in.describe(e, installed)
		if other, listed := byName[winname.Fold(c.Name)]; !listed || c.isBetterThan(other) {
			byName[winname.Fold(c.Name)] = c
		}
	}
	for _, c := range byName {
		delete(installed, c.Pack)
	}
	cities := slices.AppendSeq([]City{}, maps.Values(byName))
	for id, label := range installed {
		if strings.HasPrefix(id, pack.IDPrefix) || label.ZipSHA256 != "" {
			c := in.unlisted(id, label)
			if _, taken := byName[winname.Fold(c.Name)]; taken {
				c.Name = id
			}
			cities = append(cities, c)
		}
	}
	collator := collate.New(language.English, collate.Loose)
	slices.SortFunc(cities, func(a, b City) int {
		return cmp.Or(slices.Index(stateOrder, a.State)-slices.Index(stateOrder, b.State),
			collator.CompareString(a.Name, b.Name), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Pack, b.Pack))
	})
	return cities
}

func (in *Installer) describe(e Entry, installed map[string]pose.Label) City {
	c := City{
		Name: cmp.Or(e.City, e.Pack, "(unnamed)"), State: StateDownloadable, Pack: e.Pack, Version: e.Version,
		Size: e.Size, Host: fetch.Host(append(e.addresses(), e.browserLink())[0]), Source: e.Source, entry: e,
	}
	for _, key := range e.Licences {
		c.Licences = append(c.Licences, in.index.licence(key).Title)
	}
	if err := e.Check(); err != nil {
		c.State, c.Reason = StateUnavailable, "faulty entry in the index: "+err.Error()
	} else if err := e.fits(in.gameVersion); err != nil {
		c.State, c.Reason = StateUnavailable, err.Error()
	}
	if label, ok := installed[e.Pack]; ok {
		c.State, c.InstalledVersion, c.current = StateInstalled, label.Version, strings.EqualFold(label.ZipSHA256, e.SHA256)
		if c.Reason == "" && CompareVersions(e.Version, label.Version) > 0 {
			c.State = StateUpdateAvailable
		}
	}
	c.CanRollBack = in.game.HasBackup(e.Pack)
	return c
}

// isBetterThan chooses among entries for one city, which may be for several versions of the game.
func (c City) isBetterThan(other City) bool {
	if usable := c.Reason == ""; usable != (other.Reason == "") {
		return usable && other.State != StateBase
	}
	return other.State != StateBase && CompareVersions(c.Version, other.Version) > 0
}

func (in *Installer) unlisted(id string, label pose.Label) City {
	return City{
		Name: cmp.Or(label.City, strings.TrimPrefix(id, pack.IDPrefix)), State: StateInstalled, Reason: "it is not in the index",
		Pack: id, InstalledVersion: label.Version, CanRollBack: in.game.HasBackup(id),
	}
}

// City finds a city by its name in any case, else by that name without accents, or by its pack's id.
func (in *Installer) City(name string) (City, error) {
	cities := in.Cities()
	known := make([]string, len(cities))
	for i, c := range cities {
		if known[i] = c.Name; winname.Fold(c.Name) == winname.Fold(name) {
			return c, nil
		}
	}
	id, _ := PackID(name)
	for _, c := range cities {
		if plain, _ := PackID(c.Name); id != "" && (plain == id || c.Pack == id) || name != "" && strings.EqualFold(c.Pack, name) {
			return c, nil
		}
	}
	// A city that was uninstalled can come back even if the index doesn't know it.
	for _, id := range []string{id, name} {
		if in.game.HasBackup(id) {
			c := in.unlisted(id, pose.Label{City: name})
			c.State = StateUnavailable
			return c, nil
		}
	}
	return City{}, hint.Wrap(fmt.Errorf("no city is called %q", name), names.Suggest(name, known))
}
