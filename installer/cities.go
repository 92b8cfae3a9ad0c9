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
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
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

// A City is what the indexes and the game together say of one map.
type City struct {
	Name  string `json:"city"`
	State State  `json:"state"`
	// Reason says why the pack can't be had from the index, whatever the State.
	Reason           string   `json:"reason,omitempty"`
	Pack             string   `json:"pack,omitempty"`
	InstalledVersion string   `json:"installed_version,omitempty"`
	Version          string   `json:"version,omitempty"` // in the index, like the four fields below
	Size             int64    `json:"bytes,omitempty"`
	Host             string   `json:"host,omitempty"` // of the first address
	Source           string   `json:"source,omitempty"`
	Licences         []string `json:"licences,omitempty"` // their titles
	CanRollBack      bool     `json:"can_roll_back,omitempty"`

	// Zip is the name of the pack's file. Page is where to get it, if only a browser can.
	Zip  string `json:"zip,omitempty"`
	Page string `json:"page,omitempty"`
	// Downloaded is how many bytes of the zip Saved/Downloads has. They are hashed before they are used.
	Downloaded int64 `json:"downloaded_bytes,omitempty"`
	// InstalledSHA256 is that of the installed zip. It is empty for a pack without a receipt, which can't be checked.
	InstalledSHA256 string `json:"installed_sha256,omitempty"`
	// Damaged is true if a quick look, or an earlier [Installer.Verify], has found a file missing or changed.
	Damaged bool `json:"damaged,omitempty"`
	// Downgrade is true if the index's pack is older than the installed one, by its version or else by its build.
	Downgrade bool `json:"downgrade,omitempty"`
	// Warning tells of a second copy of the pack in the game.
	Warning string `json:"warning,omitempty"`

	entry   Entry
	source  *source // of entry
	details privateapi.Details
}

// IsInstalled reports whether the game has the city's pack, be it the newest or not.
func (c City) IsInstalled() bool { return c.State == StateInstalled || c.State == StateUpdateAvailable }

// Cities returns the cities of the indexes, and those that only the game or _ancien has, by state and name.
func (in *Installer) Cities() []City {
	installed, backups, duplicates := in.game.Installed(), in.game.Backups(), in.game.Duplicates()
	cities, named, listed := []City{}, map[string]bool{}, map[string]bool{}
	add := func(c City) {
		id := strings.ToLower(c.Pack)
		if p, ok := installed[id]; ok {
			in.compare(&c, p)
		}
		_, c.CanRollBack = backups[id]
		c.Warning = duplicateWarning(duplicates[id])
		cities, named[names.Fold(c.Name)], listed[id] = append(cities, c), true, true
	}
	addUnlisted := func(id string, label pose.Label) {
		if listed[strings.ToLower(id)] || !strings.HasPrefix(strings.ToLower(id), pack.IDPrefix) && label.ZipSHA256 == "" {
			return
		}
		c := unlisted(id, cmp.Or(label.City, strings.TrimPrefix(id, pack.IDPrefix)))
		if named[names.Fold(c.Name)] {
			c.Name = id
		}
		add(c)
	}
	for _, c := range in.offered() {
		if c.Reason == "" {
			c.Downloaded = in.store.Held(request(c.entry, GetOptions{}))
		}
		add(c)
	}
	for _, id := range slices.Sorted(maps.Keys(installed)) {
		addUnlisted(installed[id].ID, installed[id].Label)
	}
	for _, id := range slices.Sorted(maps.Keys(backups)) {
		if !listed[id] {
			addUnlisted(backups[id].ID, in.game.BackupLabel(backups[id]))
		}
	}
	sortCities(cities)
	return cities
}

func sortCities(cities []City) {
	collator, buffer, keys := collate.New(language.English, collate.Loose), new(collate.Buffer), map[string]string{}
	for _, c := range cities {
		keys[c.Name] = string(collator.KeyFromString(buffer, c.Name))
		buffer.Reset()
	}
	slices.SortFunc(cities, func(a, b City) int {
		return cmp.Or(slices.Index(stateOrder, a.State)-slices.Index(stateOrder, b.State),
			cmp.Compare(keys[a.Name], keys[b.Name]), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Pack, b.Pack))
	})
}

// offered returns each city's best entry of all the indexes, whatever the game holds.
func (in *Installer) offered() []City {
	byName := map[string]City{}
	spelling := map[string]string{} // of each pack's city in the indexes so far
	for _, s := range in.sources.all() {
		for _, name := range s.Base {
			byName[names.Fold(name)] = City{Name: name, State: StateBase, Reason: "it comes with the game"}
		}
		spelled := map[string]string{}
		for _, e := range s.Entries {
			c := in.describe(s, e)
			key := cmp.Or(spelling[e.Pack], names.Fold(c.Name))
			if other, listed := byName[key]; !listed || c.isBetterThan(other) {
				byName[key] = c
			}
			spelled[e.Pack] = key
		}
		delete(spelled, "")
		maps.Copy(spelling, spelled)
	}
	return slices.Collect(maps.Values(byName))
}

func (in *Installer) describe(s *source, e Entry) City {
	c := City{
		Name: cmp.Or(e.City, e.Pack, "(unnamed)"), State: StateDownloadable, Pack: e.Pack, Version: e.Version, Zip: e.Zip,
		Size: e.Size, Host: fetch.Host(append(e.addresses(), e.browserLink())[0]), Source: e.Source, entry: e, source: s,
	}
	if len(e.addresses()) == 0 {
		c.Page = e.browserLink()
	}
	c.details = privateapi.Details{SHA256: e.SHA256, Needs: e.needs()}
	c.Licences = s.licenceTitles(e.Licences)
	if err := e.Check(); err != nil {
		c.State, c.Reason = StateUnavailable, "faulty entry in the index: "+err.Error()
	} else if err := e.fits(in.gameVersion); err != nil {
		c.State, c.Reason = StateUnavailable, err.Error()
	}
	return c
}

// isBetterThan chooses among entries for one city, which may be for several versions of the game.
func (c City) isBetterThan(other City) bool {
	if usable := c.Reason == ""; usable != (other.Reason == "") {
		return usable && other.State != StateBase
	}
	return other.State != StateBase && cmp.Or(CompareVersions(c.Version, other.Version), CompareVersions(c.entry.GameMin, other.entry.GameMin)) > 0
}

// compare completes c from its installed pack.
func (in *Installer) compare(c *City, p pose.Installed) {
	c.State, c.InstalledVersion, c.InstalledSHA256, c.Damaged = StateInstalled, p.Version, p.ZipSHA256, p.Damaged
	c.details.InstalledNeeds, c.details.Stamp = p.Manifest.GameVersion, p.Stamp
	isOffered := p.ZipSHA256 != "" && strings.EqualFold(p.ZipSHA256, c.entry.SHA256)
	c.details.Unfit = p.Manifest.Fits(in.engineVersion, in.gameVersion)
	if err := c.entry.fits(in.gameVersion); c.details.Unfit == nil && isOffered && err != nil {
		c.details.Unfit = fmt.Errorf("it %w", err)
	}
	if c.Reason != "" {
		return
	}
	order := CompareVersions(c.Version, p.Version)
	if order == 0 && p.ZipSHA256 != "" && !isOffered {
		order = in.compareBuilds(c.entry, p)
		if c.Downloaded == c.Size && c.entry.isForGameOf(p.Manifest) {
			c.Downloaded = 0 // the zip of that name is most likely the installed one
		}
	}
	c.Downgrade = order < 0
	if order > 0 {
		c.State = StateUpdateAvailable
	}
}

// compareBuilds orders two packs of one version: by the game that they are made for, else by
// the order in which this game had them. With nothing to go by, the index's is the newer.
func (in *Installer) compareBuilds(e Entry, p pose.Installed) int {
	switch {
	case !e.isForGameOf(p.Manifest):
		return CompareVersions(e.needs(), p.Manifest.GameVersion)
	case in.game.CameBefore(p, e.SHA256):
		return -1
	}
	return 1
}

// needs returns the oldest game that the pack runs on, going by jeu_min and by its zip's name; "" if neither tells.
func (e Entry) needs() string {
	if name, _ := pack.ParseName(e.Zip); CompareVersions(name.GameVersion, e.GameMin) > 0 {
		return name.GameVersion
	}
	return e.GameMin
}

// isForGameOf is also true if either doesn't tell.
func (e Entry) isForGameOf(m pack.Manifest) bool {
	return e.needs() == "" || m.GameVersion == "" || CompareVersions(e.needs(), m.GameVersion) == 0
}

func unlisted(id, name string) City {
	return City{Name: name, State: StateUnavailable, Reason: "it is not in the index", Pack: id}
}

func duplicateWarning(dirs []string) string {
	if len(dirs) == 0 {
		return ""
	}
	return "another copy of this pack is in " + strings.Join(dirs, " and in ") + ", and the game may load that one: move it out of the game"
}

// City finds a city by its name in any case, else by that name's letters and digits, or by its pack's id.
func (in *Installer) City(name string) (City, error) {
	cities := in.Cities()
	folded, key := names.Fold(name), names.Key(name)
	for _, matches := range []func(City) bool{
		func(c City) bool { return names.Fold(c.Name) == folded },
		func(c City) bool { return names.Key(c.Name) == key },
		func(c City) bool {
			return c.Pack != "" && (strings.EqualFold(c.Pack, name) || pack.IDKey(c.Pack) == key)
		},
	} {
		if i := slices.IndexFunc(cities, matches); i >= 0 {
			return cities[i], nil
		}
	}
	// Any pack that was uninstalled can come back by its id.
	if b, err := in.game.FindVersion(name, ""); err == nil {
		c := unlisted(b.ID, name)
		c.CanRollBack = true
		return c, nil
	}
	known := make([]string, len(cities))
	for i, c := range cities {
		known[i] = c.Name
	}
	return City{}, hint.Wrap(fmt.Errorf("no city is called %q", name), names.Suggest(name, known))
}
