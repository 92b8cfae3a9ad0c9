package odbl

import (
	"fmt"
	"strings"
)

// The credit and the licence of OpenStreetMap's data.
const (
	Credit     = "Map data (c) OpenStreetMap contributors"
	Licence    = "ODbL 1.0"
	LicenceURI = "https://opendatacommons.org/licenses/odbl/1-0/"
	// Attribution is the two together, as CREDITS.txt and the index give them.
	Attribution = Credit + ", " + Licence
)

// InheritedCollection is the download folder that the original game's maps come from.
const InheritedCollection = "NEW Maps"

// InheritedMap is the maintainers' approved text for a map of InheritedCollection.
const InheritedMap = inheritedMapStart + ` (2018–2022), inherited from the original LifePlay game's "NEW Maps" download folder. ` +
	`Author and licence of the original map asset are not recorded in the source. ` + Attribution + `. ` +
	`LifePlay code and assets by Vinfamy are under the MIT licence (Licenses/Vinfamy_License.txt).`

const inheritedMapStart = "Original LifePlay city map"

// The two sentences of ODbL.txt on the author of an inherited map. The first is for a pack whose
// credits have InheritedMap, and the second for a pack whose credits have another paragraph.
const (
	AuthorNotRecorded = "The author and licence of the original asset are not recorded."
	AuthorInCredits   = "For the author and licence of the original asset, see CREDITS.txt."
)

// PackLicence is the maintainers' approved LICENCE.txt.
const PackLicence = "Free pack for LifePlay. Personal use. You may not sell this pack or charge for access to it. " +
	"You may share it unmodified and free of charge. " +
	"Third-party content keeps its own licence (OpenStreetMap data: ODbL 1.0; models: see CREDITS.txt)."

// ClassicLine is the line of CREDITS.txt for a pack that has the classic 3D map.
const ClassicLine = "From version 1.0.1: classic 3D buildings."

const dataLineStart = "From version 1.0.2: the map data is included in ODbL/"

// DataLine returns the line of CREDITS.txt that points to a city's data.
func DataLine(city string) string {
	return fmt.Sprintf("%s%s.geojson (ODbL 1.0, see ODbL/ODbL.txt); licence of this pack: LICENCE.txt.", dataLineStart, city)
}

// Credits returns the lines that start the CREDITS.txt of a new pack.
func Credits(city string, source Source) []string {
	return []string{city + " city map for LifePlay", "Source: " + source.String(), Attribution}
}

// CreditsLegacyMap reports whether a CREDITS.txt says that its pack comes from a map of the original game.
func CreditsLegacyMap(credits string) bool {
	return strings.Contains(credits, inheritedMapStart) || strings.Contains(credits, InheritedCollection) ||
		strings.Contains(credits, dataLineStart)
}

// An IndexLicence is a licence that the index shows to players before a download.
type IndexLicence struct {
	Key, Title string
	File       string // its full text, from the game's Content folder
}

// IndexLicences returns the licences of a pack: OpenStreetMap's and, for a legacy map, the original game's.
func IndexLicences(legacy bool) []IndexLicence {
	licences := []IndexLicence{{"osm", Attribution, "Data/Licenses/OpenStreetMap_Geodata_License.txt"}}
	if legacy {
		licences = append(licences, IndexLicence{"lifeplay_ancienne", InheritedMap, "Data/Licenses/Vinfamy_License.txt"})
	}
	return licences
}
