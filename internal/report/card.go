package report

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/report/picture"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A card is a city as the template shows it. Its texts are ready to print, because a template is slow at working them out.
type card struct {
	ID, Name  string
	State     campaign.State
	StateName string
	Keywords  string // what the filter matches besides the card's own text
	SortKeys  string // the numbers that the page can sort by, written as a URL's query
	IsOffered bool

	IsFailure bool
	Why, Next string
	Log       string // the address of the engine's log, if the engine failed
	Warnings  []string
	MapFault  string // what to know of the map before its pack is published

	Pictures                   picture.Set
	Country, Position, MapLink string
	Counts                     odbl.Counts
	Facts                      []fact
	Links                      []packLink
	Source                     string
	Files                      []file
}

type fact struct{ Name, Text string }

// A packLink is an address that players get a pack from.
type packLink struct {
	Address, Host string // Host is empty unless Address is a web address
	Verdict       string
	IsDead        bool
}

func newCard(dir string, c *city, makesPacks bool) *card {
	location := c.Location()
	shown := &card{
		ID: "city-" + pack.CityKey(c.Name), Name: c.Name, State: c.Plan.State, StateName: stateName(c.Plan.State),
		Keywords: strings.Join([]string{names.Key(c.Name), c.pack.Zip, names.Plain(c.Found.File)}, " "),
		SortKeys: fmt.Sprintf("warnings=%d&buildings=%d&roads=%d&area=%d&data=%d&pack=%d", len(c.warnings), c.conversion.Written.Buildings,
			c.conversion.Written.Roads, c.pictures.Width*c.pictures.Height, c.conversion.GeoJSON.Bytes, c.pack.Bytes),
		IsFailure: c.isFailure(), Why: c.Plan.Why, Next: c.Plan.Next, Warnings: c.warnings,
		Pictures: c.pictures, Country: location.CountryName(), Position: position(location), Counts: c.conversion.Written,
		Facts: c.facts(), Source: describeSource(c.conversion.Source), Files: c.files(dir),
	}
	if c.Plan.State == campaign.InGame {
		shown.Why = "" // The state's name says it all.
	}
	if c.isEmpty() {
		shown.MapFault = "empty map"
	} else if c.conversion.Placeholder != "" {
		shown.MapFault = "placeholder map"
	}
	if log := c.EngineLog(); log != "" {
		shown.Log = linkFrom(dir, log)
	}
	if location.HasLon() {
		shown.MapLink = fmt.Sprintf("https://www.openstreetmap.org/?mlat=%.6f&mlon=%.6f#map=13/%.6[1]f/%.6[2]f", location.Lat, location.Lon)
	}
	if makesPacks {
		shown.addPublished(c)
	}
	return shown
}

// stateName returns the page's words for a state.
func stateName(s campaign.State) string {
	if s == campaign.InGame {
		return "comes with the game"
	}
	return string(s)
}

func (c *city) facts() []fact {
	var facts []fact
	add := func(name, text string) { facts = append(facts, fact{name, text}) }
	// The map's whole extent would mislead, since one motorway can run far beyond the picture.
	if c.pictures.Width+c.pictures.Height > 0 {
		add("Built-up area", formatArea(c.pictures.Width, c.pictures.Height))
	}
	if c.isConverted() {
		add("GeoJSON", size(c.conversion.GeoJSON.Bytes))
	} else if c.Found.Bytes > 0 {
		add("Zip", c.Found.File+", "+size(c.Found.Bytes))
	}
	if c.pack.Zip == "" {
		return facts
	}
	add("Pack", fmt.Sprintf("version %s, %s", c.pack.Name.Version, size(c.pack.Bytes)))
	if game := c.pack.Name.GameVersion; game != "" {
		add("Made for", "LifePlay "+game)
	}
	return facts
}

// formatArea returns a width and a height, given in metres, as in "1.7 × 2.3 km".
func formatArea(width, height int) string {
	if max(width, height) < 1000 {
		return fmt.Sprintf("%d × %d m", width, height)
	}
	return fmt.Sprintf("%.1f × %.1f km", float64(width)/1000, float64(height)/1000)
}

// addPublished says what players get of the city, and from where.
func (shown *card) addPublished(c *city) {
	gets := "nothing"
	for _, e := range c.Entries() {
		for _, link := range e.Links {
			shown.Links = append(shown.Links, packLink{link.URL, hostOf(link.URL), describeLink(link), link.Dead != ""})
		}
		if !e.IsOffered() {
			continue
		}
		shown.IsOffered = true
		switch {
		case e.SHA256 == c.pack.SHA256:
			gets = "this pack"
		case e.Version == c.pack.Name.Version:
			gets = "another pack of version " + e.Version
		default:
			gets = "version " + e.Version
		}
	}
	if shown.IsOffered || c.pack.Zip != "" {
		shown.Facts = append(shown.Facts, fact{"Players get", gets})
	}
}

var proofWords = map[catalog.Proof]string{
	catalog.ProofSize: "the file there has the right size",
	catalog.ProofEnds: "the file there has the right size, and starts and ends like the pack",
	catalog.ProofKey:  "the key in the link fits the pack",
	catalog.ProofHash: "downloaded whole, and found correct",
}

func describeLink(link catalog.Link) string {
	if link.Dead != "" {
		return "dead: " + link.Dead
	}
	return cmp.Or(proofWords[link.Proof], "not checked yet")
}

// hostOf returns the host of a web address, or "" for anything else.
func hostOf(address string) string {
	if u, err := url.Parse(address); err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		return u.Hostname()
	}
	return ""
}

func describeSource(s odbl.Source) string {
	text := "Converted from " + s.File
	if s.Collection != "" {
		text += ", of " + s.Collection
	}
	if s.Date != "" {
		text += ", dated " + s.Date
	}
	if s.CollectionURL != "" {
		text += " (" + s.CollectionURL + ")"
	}
	return text
}
