package gallery

import (
	"fmt"
	"slices"
)

// PlacesCredit must be shown wherever a city's country or place is: they come from GeoNames.
const PlacesCredit = "Place names and countries from GeoNames (geonames.org), CC BY 4.0"

// PlacesLicenceURI is the address of that licence.
const PlacesLicenceURI = "https://creativecommons.org/licenses/by/4.0/"

// HasPlaces reports whether any city has data that PlacesCredit is for.
func (g Gallery) HasPlaces() bool {
	for _, c := range g {
		if c.Country != "" || c.Place != "" {
			return true
		}
	}
	return false
}

const (
	maxNameBytes = 200
	maxNames     = 16 // in each list
)

// shortCountryNames are what people call a country, where its English name doesn't start so.
var shortCountryNames = map[string][]string{
	"AE": {"UAE"},
	"CD": {"DRC"},
	"CI": {"Ivory Coast"},
	"CZ": {"Czech Republic"},
	"GB": {"UK", "Great Britain"},
	"NL": {"Holland"},
	"TR": {"Türkiye"},
	"US": {"USA", "America"},
}

// SetPlace sets where the city is, and what players may search for. It leaves out what is over a limit.
func (c *City) SetPlace(place string, otherNames []string, country, countryCode string) {
	c.Place, c.Country, c.CountryCode, c.CountryNames = place, country, countryCode, shortCountryNames[countryCode]
	if isTooLong(place) {
		c.Place = ""
	}
	c.OtherNames = slices.DeleteFunc(slices.Clone(otherNames[:min(len(otherNames), maxNames)]), isTooLong)
}

func isTooLong(name string) bool { return len(name) > maxNameBytes }

func (c City) checkNames() error {
	if max(len(c.OtherNames), len(c.CountryNames)) > maxNames {
		return fmt.Errorf("a list is over the limit of %d names", maxNames)
	}
	if slices.ContainsFunc(slices.Concat([]string{c.Place, c.Country, c.CountryCode}, c.OtherNames, c.CountryNames), isTooLong) {
		return fmt.Errorf("a name is over the limit of %d bytes", maxNameBytes)
	}
	return nil
}
