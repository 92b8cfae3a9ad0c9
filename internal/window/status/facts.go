package status

import (
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/installer"
)

// facts returns the lines of the city's dialog.
func (c City) facts() []Fact {
	installed := c.InstalledVersion
	if installed != "" && c.InstalledNeeds != "" {
		installed += ", for LifePlay " + c.InstalledNeeds
	}
	facts := []Fact{{Name: "Country", Value: c.Facts.Country}, {Name: "Map", Value: c.extent()}, {Name: "Installed", Value: installed}}
	if c.Reason == "" {
		facts = append(facts,
			Fact{Name: "Download", Value: fmt.Sprintf("%s, version %s, from %s", size(c.Size), c.Version, hostName(c.Host))},
			Fact{Name: "Made for", Value: MadeFor(c.City)})
	}
	if c.State != installer.StateInstalled && c.Downloaded > 0 {
		facts = append(facts, Fact{Name: "Downloaded", Value: size(c.Downloaded)})
	}
	facts = append(facts, Fact{"Name in the game", c.Name, true}, Fact{"Made from", c.Source, true})
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Value == "" })
}

// MadeFor names the game that the offered pack was cooked for, or is empty.
func MadeFor(c installer.City) string {
	if c.Needs == "" {
		return ""
	}
	return "LifePlay " + c.Needs
}
