package installer

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// A State says where a city stands in this game.
type State string

// The states, in the order in which [Installer.Cities] lists them.
const (
	StateBase      State = "base"
	StateInstalled State = "installed"
	// StateUpdateAvailable also covers an older version that replaces a withdrawn pack, or one that doesn't fit the game.
	StateUpdateAvailable State = "update available"
	StateDownloadable    State = "downloadable"
	StateUnavailable     State = "unavailable"
)

var stateOrder = []State{StateBase, StateInstalled, StateUpdateAvailable, StateDownloadable, StateUnavailable}

// A City is what the lists and the game together say of one map.
type City struct {
	Name  string `json:"city"`  // the game's own, such as AllentownPA; no two cities have the same
	Title string `json:"title"` // for players, such as "Allentown, PA"
	State State  `json:"state"`
	// Reason says why the city can't be downloaded, whatever its State. Fault is the technical cause, if its entry is faulty.
	Reason           string `json:"reason,omitempty"`
	Fault            string `json:"fault,omitempty"`
	Pack             string `json:"pack,omitempty"`
	InstalledVersion string `json:"installed_version,omitempty"`
	Offer

	// InstalledSHA256 is the hash of the installed zip. It is empty for a pack that was placed by hand, which can't be checked.
	InstalledSHA256 string `json:"installed_sha256,omitempty"`
	// InstalledNeeds is the oldest game version that the installed pack runs on, if it says.
	InstalledNeeds string `json:"installed_needs,omitempty"`
	// Damaged is true if a quick look, or an earlier [Installer.Verify], found a file missing or changed.
	Damaged bool `json:"damaged,omitempty"`
	// Withdrawn is true if the installed pack was withdrawn.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Unfit says why the installed pack is not for this game.
	Unfit string `json:"unfit,omitempty"`
	// Downgrade is true if the offered pack is older than the installed one, and nothing calls for a change.
	Downgrade   bool `json:"downgrade,omitempty"`
	CanRollBack bool `json:"can_roll_back,omitempty"`
	// Warning tells of a second copy of the pack in the game.
	Warning string `json:"warning,omitempty"`

	Facts Facts  `json:"-"`
	Stamp uint32 `json:"-"` // changes with the installed files
}

// An Offer is the pack that a download of the city gets.
type Offer struct {
	Version  string   `json:"version,omitempty"`
	Needs    string   `json:"needs,omitempty"` // the oldest game version that it runs on, if known
	Size     int64    `json:"bytes,omitempty"`
	SHA256   string   `json:"sha256,omitempty"`
	Zip      string   `json:"zip,omitempty"`  // the file's name
	Host     string   `json:"host,omitempty"` // of its first link
	Page     string   `json:"page,omitempty"` // where to get it, if only a browser can
	Source   string   `json:"source,omitempty"`
	Licences []string `json:"licences,omitempty"` // their titles
	// Downloaded is how many bytes of the zip are in Saved/Downloads. They are hashed before they are used.
	Downloaded int64 `json:"downloaded_bytes,omitempty"`

	entry listedEntry
}

// BrowserLink returns the address to give a player who downloads the pack by hand.
func (o Offer) BrowserLink() string { return o.entry.BrowserLink() }

// IsInstalled reports whether the game has a pack of the city, of any version.
func (c City) IsInstalled() bool { return c.State == StateInstalled || c.State == StateUpdateAvailable }

// Cities returns the cities of the lists, and those that only the game or _ancien has, by state and title.
func (in *Installer) Cities() []City {
	v := in.view.Load()
	installed, backups, duplicates := in.game.Installed(), in.game.NewestBackups(), in.game.Duplicates()
	cities := in.listedCities(v)
	hasCity := map[string]bool{} // by the pack's id in lower case
	for _, c := range cities {
		hasCity[strings.ToLower(c.Pack)] = true
	}
	for _, id := range slices.Sorted(maps.Keys(installed)) {
		if !hasCity[id] {
			cities = append(cities, v.unlistedCity(installed[id].ID, installed[id].Label))
			hasCity[id] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(backups)) {
		if !hasCity[id] {
			cities = append(cities, v.unlistedCity(backups[id].ID, in.game.BackupLabel(backups[id])))
		}
	}
	cities = withUniqueNames(cities)
	for i := range cities {
		c := &cities[i]
		id := strings.ToLower(c.Pack)
		if p, ok := installed[id]; ok {
			in.addInstalled(v, c, p)
		}
		_, c.CanRollBack = backups[id]
		c.Warning = duplicateWarning(duplicates[id])
		facts, _ := v.inGallery(c.Pack)
		c.Facts = factsOf(facts)
	}
	sortCities(cities)
	return cities
}

// listedCities returns the cities that come with the game, and then the other cities of the lists.
func (in *Installer) listedCities(v *view) (cities []City) {
	isBase := map[string]bool{}
	for _, name := range v.base {
		cities = append(cities, City{Name: name, State: StateBase, Reason: "it comes with the game"})
		isBase[pack.CityKey(name)] = true
	}
	for _, key := range slices.Sorted(maps.Keys(v.byCity)) {
		if !isBase[key] {
			cities = append(cities, in.listedCity(v, v.byCity[key]))
		}
	}
	return cities
}

// withUniqueNames gives each city its title. A city whose name an earlier one has is named
// after its pack instead, or is left out if it has no pack.
func withUniqueNames(cities []City) []City {
	unique, taken := []City{}, map[string]bool{}
	for _, c := range cities {
		switch {
		case !taken[names.Fold(c.Name)]:
			c.Title = catalog.Title(c.Name)
		case c.Pack != "":
			c.Name, c.Title = c.Pack, c.Pack
		default:
			continue
		}
		unique = append(unique, c)
		taken[names.Fold(c.Name)] = true
	}
	return unique
}

func sortCities(cities []City) {
	collator, buffer, keys := collate.New(language.English, collate.Loose), new(collate.Buffer), map[string]string{}
	for _, c := range cities {
		keys[c.Name] = string(collator.KeyFromString(buffer, c.Title))
		buffer.Reset()
	}
	slices.SortFunc(cities, func(a, b City) int {
		return cmp.Or(slices.Index(stateOrder, a.State)-slices.Index(stateOrder, b.State),
			cmp.Compare(keys[a.Name], keys[b.Name]), cmp.Compare(a.Name, b.Name))
	})
}

func (in *Installer) listedCity(v *view, versions []listedEntry) City {
	e, refusal := v.choose(versions)
	c := City{Name: cmp.Or(e.City, e.Pack, "(unnamed)"), State: StateDownloadable, Pack: e.Pack, Offer: in.offerOf(e)}
	if refusal != nil {
		c.State, c.Reason, c.Downloaded = StateUnavailable, refusal.Error(), 0
	}
	if errors.Is(refusal, errFaultyEntry) {
		c.Fault = e.fault.Error()
	}
	return c
}

func (in *Installer) offerOf(e listedEntry) Offer {
	o := Offer{
		Version: e.Version, Needs: e.GameMin, Size: e.Size, SHA256: e.SHA256, Zip: e.Zip,
		Source: e.Source, Licences: e.list.licenceTitles(e.Licences), entry: e,
	}
	if name, _ := pack.ParseName(e.Zip); pack.CompareVersions(name.GameVersion, o.Needs) > 0 {
		o.Needs = name.GameVersion
	}
	if urls := e.URLs(); len(urls) > 0 {
		o.Host = web.Host(urls[0])
	} else {
		o.Page, o.Host = e.Page(), web.Host(e.Page())
	}
	if e.fault == nil {
		o.Downloaded = in.store.Held(request(e.Entry, GetOptions{}))
	}
	return o
}

func (v *view) unlistedCity(id string, label pose.Label) City {
	c := City{Name: cmp.Or(label.City, id[len(pack.IDPrefix):]), State: StateUnavailable, Reason: "it is not in the list of cities", Pack: id}
	if v.isWithdrawn(catalog.Entry{City: c.Name, Pack: id}) {
		c.Reason = errWithdrawn.Error()
	}
	return c
}

// entryOf returns as much of a pack's entry as its label tells.
func entryOf(id string, label pose.Label) catalog.Entry {
	return catalog.Entry{City: label.City, Pack: id, Version: label.Version, SHA256: strings.ToLower(label.ZipSHA256)}
}

// addInstalled completes c from its installed pack, and decides whether the offered pack is an update or a downgrade.
func (in *Installer) addInstalled(v *view, c *City, p pose.Installed) {
	c.State, c.InstalledVersion, c.InstalledSHA256 = StateInstalled, p.Version, strings.ToLower(p.ZipSHA256)
	c.InstalledNeeds, c.Damaged, c.Stamp = p.Manifest.GameVersion, p.Damaged, p.Stamp
	c.Withdrawn = v.isWithdrawn(entryOf(p.ID, p.Label))
	if err := v.checkFit(p.ZipSHA256, p.Manifest); err != nil {
		c.Unfit, _ = hint.Split(err)
	}
	if c.Reason != "" || c.SHA256 == c.InstalledSHA256 {
		return
	}
	order := pack.CompareVersions(c.Version, p.Version)
	if order == 0 && c.InstalledSHA256 != "" {
		order = in.compareBuilds(c, p)
		if c.Downloaded == c.Size && c.isForSameGame() {
			c.Downloaded = 0 // The two zips have one name, so that file is most likely the installed one's.
		}
	}
	if order > 0 || c.Withdrawn || c.Unfit != "" {
		c.State = StateUpdateAvailable
	} else {
		c.Downgrade = order < 0
	}
}

// compareBuilds orders the offered pack and the installed one when they have the same version. The one for
// a later game is the newer. For the same game, the offered one is the newer unless it was installed here before.
func (in *Installer) compareBuilds(c *City, p pose.Installed) int {
	switch {
	case !c.isForSameGame():
		return pack.CompareVersions(c.Needs, c.InstalledNeeds)
	case in.game.CameBefore(p, c.SHA256):
		return -1
	}
	return 1
}

// isForSameGame reports whether the offered pack and the installed one are for the same game, or either doesn't say.
func (c City) isForSameGame() bool {
	return c.Needs == "" || c.InstalledNeeds == "" || pack.CompareVersions(c.Needs, c.InstalledNeeds) == 0
}

func duplicateWarning(dirs []string) string {
	if len(dirs) == 0 {
		return ""
	}
	return "Another copy of this map is in " + strings.Join(dirs, " and in ") + ", and the game may load that one. Move it out of the game."
}
