package installer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const maxLicenceSize = 1 << 20

// A LicenceText is a licence for the player to read.
type LicenceText struct {
	Title string `json:"title"`
	Text  string `json:"text"` // "Licence text not found: <file>" unless Found
	Found bool   `json:"found"`
}

// Licences returns the licences that the index names for a city's pack. [Installer.Terms] adds the pack's own.
func (in *Installer) Licences(ctx context.Context, c City) []LicenceText {
	var texts []LicenceText
	for _, key := range c.entry.Licences {
		texts = append(texts, in.readLicence(ctx, c.source, key))
	}
	return texts
}

func (in *Installer) readLicence(ctx context.Context, s *source, key string) LicenceText {
	l := s.licence(key)
	data, err := in.readInContent(l.File, maxLicenceSize)
	if err != nil {
		data, err = in.readBeside(ctx, s, l.File, maxLicenceSize)
	}
	if err != nil {
		return LicenceText{Title: l.Title, Text: "Licence text not found: " + cmp.Or(l.File, key)}
	}
	return LicenceText{l.Title, textfile.Decode(data), true}
}

// Terms are a text that the player accepts, and the cities that it applies to.
type Terms struct {
	LicenceText
	// OfPack is true for a pack's LICENCE.txt, and false for a licence of the index.
	OfPack bool     `json:"of_pack,omitempty"`
	Cities []string `json:"cities"`
}

// Terms returns all that the player accepts in getting the cities, each text once. A pack's
// LICENCE.txt comes from Data/CityMaps. Where that doesn't describe the very zip of the
// index, the usual text is given, and its title says so.
func (in *Installer) Terms(ctx context.Context, cities ...City) []Terms {
	type licenceKey struct {
		*source
		key string
	}
	all, position, read := []Terms{}, map[LicenceText]int{}, map[licenceKey]LicenceText{}
	add := func(c City, text LicenceText, ofPack bool) {
		i, met := position[text]
		if !met {
			i, position[text], all = len(all), len(all), append(all, Terms{LicenceText: text, OfPack: ofPack})
		}
		all[i].Cities = slices.Compact(append(all[i].Cities, c.Name))
	}
	for _, c := range cities {
		if text := in.packTerms(ctx, c); text.Found {
			add(c, text, true)
		}
	}
	for _, c := range cities {
		for _, key := range c.entry.Licences {
			k := licenceKey{c.source, key}
			if _, met := read[k]; !met {
				read[k] = in.readLicence(ctx, c.source, key)
			}
			add(c, read[k], false)
		}
	}
	return all
}

// packTerms is not Found for a city without a pack, or a pack that is known to have no terms.
func (in *Installer) packTerms(ctx context.Context, c City) LicenceText {
	if c.source == nil {
		return LicenceText{}
	}
	for _, s := range in.sources.all() {
		if text, known := in.galleryOf(ctx, s)[c.Pack].TermsOf(c.entry.SHA256); known {
			return LicenceText{"The pack's own terms (" + pack.LicenceFile + ")", strings.TrimSpace(text), text != ""}
		}
	}
	return LicenceText{"The usual terms of a pack (its own " + pack.LicenceFile + " can't be read before the download)", odbl.PackLicence, true}
}

// termsWarning tells of an installed LICENCE.txt that is not what [Installer.Terms] gave.
func (in *Installer) termsWarning(ctx context.Context, c City) string {
	path := in.game.File(c.Pack, pack.ModulesDir(c.Pack)+"/"+pack.LicenceFile)
	if !safefile.IsFile(path) {
		return ""
	}
	data, _ := safefile.ReadSmall(path, gallery.MaxTermsSize)
	if slices.Equal(strings.Fields(textfile.Decode(data)), strings.Fields(in.packTerms(ctx, c).Text)) {
		return ""
	}
	return "the pack's own terms are not those that were shown: read " + path + ", and uninstall it if you don't accept them"
}

// licence finds key in any case, as PowerShell does, and always gives a title.
func (s *source) licence(key string) Licence {
	l, defined := s.Licences[key]
	if !defined {
		l, defined = s.folded[strings.ToLower(key)]
	}
	if !defined {
		return Licence{Title: key + " (a licence that the index doesn't define)"}
	}
	l.Title = cmp.Or(l.Title, key)
	return l
}

// Every city repeats its licences' titles, which without a limit would multiply the size of a listing.
const maxTitlesSize = 2000

func (s *source) licenceTitles(keys []string) (titles []string) {
	room := maxTitlesSize
	for i, key := range keys {
		title := s.licence(key).Title
		room -= len(title)
		if room < 0 {
			return append(titles, fmt.Sprintf("(%d with titles too long to list: read the licences)", len(keys)-i))
		}
		titles = append(titles, title)
	}
	return titles
}
