package migrate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/odbl"
)

// addSuperseded puts back in the catalog the versions that left the index when a later one took their
// place. They are still hosted, and players of an older game or of a withdrawn version need them.
func (m *Migration) addSuperseded() {
	for _, folder := range slices.Sorted(maps.Keys(m.Records)) {
		for _, made := range m.Records[folder].Packs {
			name, _ := pack.ParseName(made.Zip)
			entries := m.Catalog.ByCity()[pack.IDKey(name.ID)]
			hasVersion := slices.ContainsFunc(entries, func(e *catalog.Entry) bool { return e.Version == name.Version })
			if len(entries) == 0 || hasVersion || pack.CompareVersions(name.Version, entries[0].Version) > 0 {
				continue
			}
			if e := supersededEntry(entries[0].City, name, made, m.links); len(e.LiveLinks()) > 0 {
				e.Licences = m.licencesOf(made)
				m.Catalog.Entries = append(m.Catalog.Entries, e)
			}
		}
	}
	m.Catalog.SetWithdraw(m.Catalog.Withdraw) // This marks the new entries too.
}

// supersededEntry returns the entry of a pack, with the links that were confirmed for it.
func supersededEntry(city string, name pack.Name, made record.Pack, links oldLinks) catalog.Entry {
	in := made.Inputs
	source := odbl.Source{File: in[record.SourceName], SHA256: in[record.Source], Collection: in[record.Collection], Date: in[record.Date]}
	e := catalog.Entry{
		City: city, Pack: name.ID, Version: name.Version, GameMin: name.GameVersion, GameMax: catalog.DefaultGameMax(name.GameVersion),
		Zip: made.Zip, Size: made.Bytes, SHA256: made.SHA256, Source: source.String(), Inputs: in,
	}
	addresses := slices.Concat(slices.Sorted(maps.Keys(links.Checks[e.SHA256])), slices.Sorted(maps.Keys(links.Keys)))
	for _, address := range addresses {
		link := catalog.Link{URL: address, Page: links.Keys[address].Fits != ""}
		links.applyVerdict(&link, e)
		if link.Proof != "" && e.Link(address) == nil {
			e.Links = append(e.Links, link)
		}
	}
	return e
}

func (m *Migration) licencesOf(made record.Pack) []string {
	both := odbl.IndexLicences(true)
	osm, inherited := both[0], both[1]
	title := strings.Join(strings.Fields(cmp.Or(made.Paragraph, inherited.Title)), " ")
	file := cmp.Or(m.Catalog.Licences[inherited.Key].File, inherited.File)
	return []string{osm.Key, m.Catalog.AddLicence(inherited.Key, catalog.Licence{Title: title, File: file})}
}
