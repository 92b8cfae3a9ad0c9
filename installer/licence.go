package installer

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	maxLicenceSize = 1 << 20
	maxTermsSize   = 8 << 20 // of all the texts that one call reads
	// Every city repeats its licences' titles, so long ones would multiply the size of a listing.
	maxTitlesSize = 2000
)

// Terms are a text that the player accepts, and the cities that it applies to.
type Terms struct {
	Title string `json:"title"`
	Text  string `json:"text"` // unless Found, it says why the text is missing
	Found bool   `json:"found"`
	// OfPack is true for a pack's own LICENCE.txt, and false for a licence that the list names.
	OfPack bool     `json:"of_pack,omitempty"`
	Cities []string `json:"cities"` // their titles
}

// addTerms notes that a text applies to a city. Cities that have the same text share one Terms.
func addTerms(all []Terms, t Terms, c City) []Terms {
	i := slices.IndexFunc(all, func(other Terms) bool { return other.Title == t.Title && other.Text == t.Text })
	if i < 0 {
		i, all = len(all), append(all, t)
	}
	all[i].Cities = slices.Compact(append(all[i].Cities, c.Title))
	return all
}

// PackTerms returns the packs' own terms, without the licences that [Installer.Terms] adds. It uses no network.
func (in *Installer) PackTerms(cities ...City) []Terms {
	all := []Terms{}
	for _, c := range cities {
		if c.entry.list == nil {
			continue
		}
		if t := in.view.Load().packTerms(c.entry); t.Found {
			all = addTerms(all, t, c)
		}
	}
	return all
}

// Terms returns all that the player accepts by getting the cities, each text once. It fetches
// the licence texts that this computer lacks.
func (in *Installer) Terms(ctx context.Context, cities ...City) []Terms {
	all := in.PackTerms(cities...)
	type licenceKey struct {
		list *list
		key  string
	}
	read, room := map[licenceKey]Terms{}, maxTermsSize
	for _, c := range cities {
		for _, key := range c.entry.Licences {
			k := licenceKey{c.entry.list, key}
			if _, isRead := read[k]; !isRead {
				read[k] = in.readLicence(ctx, k.list, key, room > 0)
				room -= len(read[k].Text)
			}
			all = addTerms(all, read[k], c)
		}
	}
	return all
}

func (in *Installer) readLicence(ctx context.Context, l *list, key string, hasRoom bool) Terms {
	licence := l.licence(key)
	if !hasRoom {
		return Terms{Title: licence.Title, Text: fmt.Sprintf("Licence text not shown: together, the texts are over the limit of %d MiB", maxTermsSize>>20)}
	}
	data, err := in.readLicenceFile(ctx, l, licence.File)
	if err != nil {
		return Terms{Title: licence.Title, Text: "Licence text not found: " + cmp.Or(licence.File, key)}
	}
	return Terms{Title: licence.Title, Text: textfile.Decode(data), Found: true}
}

// readLicenceFile returns the first copy that has the catalog's hash. An LPCityMaps.json gives no hash:
// then the game's own copy wins, as it does in the game, and after it the host's.
func (in *Installer) readLicenceFile(ctx context.Context, l *list, file string) ([]byte, error) {
	file, err := cleanPath(file)
	if err != nil {
		return nil, err
	}
	sha256 := l.Files[file]
	inGame := func() ([]byte, error) { return readInside(in.contentDir(), file, maxLicenceSize) }
	inBundle := func() ([]byte, error) { return readInside(l.dir, file, maxLicenceSize) }
	inCache := func() ([]byte, error) { return in.readFetched(l, file, maxLicenceSize) }
	onHost := func() ([]byte, error) {
		data, err := in.fetchFile(ctx, l, file, sha256, maxLicenceSize)
		if err == nil {
			in.cache(in.fetchedPath(l.place, file), data)
		}
		return data, err
	}
	readers := []func() ([]byte, error){inGame, inBundle, inCache, onHost}
	if sha256 == "" {
		readers = []func() ([]byte, error){inGame, onHost, inCache, inBundle}
	}
	for _, read := range readers {
		if data, err := read(); err == nil && hasHash(data, sha256) {
			return data, nil
		}
	}
	return nil, fs.ErrNotExist
}

// packTerms returns a pack's LICENCE.txt as the catalog or a gallery has it. If neither tells, it returns
// the usual text. If the pack is known to have no LICENCE.txt, the Terms are not Found.
func (ls *lists) packTerms(e listedEntry) Terms {
	text, known := e.list.TermsOf(e.Entry)
	for i := 0; !known && i < len(ls.all); i++ {
		text, known = ls.all[i].facts[e.Pack].TermsOf(e.SHA256)
	}
	if !known {
		return Terms{Title: "The usual terms of a map (its own can't be read before it is downloaded)", Text: odbl.PackLicence, Found: true, OfPack: true}
	}
	return Terms{Title: "The map's own terms", Text: strings.TrimSpace(text), Found: text != "", OfPack: true}
}

// termsWarnings tells of an installed LICENCE.txt that is not the one that [Installer.Terms] showed.
func (in *Installer) termsWarnings(e listedEntry) []Warning {
	path := in.game.File(e.Pack, pack.ModulesDir(e.Pack)+"/"+pack.LicenceFile)
	if !safefile.IsFile(path) {
		return nil
	}
	data, _ := safefile.ReadSmall(path, gallery.MaxTermsSize) // a text that can't be read counts as another one
	if slices.Equal(strings.Fields(textfile.Decode(data)), strings.Fields(in.view.Load().packTerms(e).Text)) {
		return nil
	}
	return []Warning{{Text: "The map's own terms are not those that were shown. Read " + path + ", and uninstall the map if you don't accept them."}}
}

// licence returns the licence with that key. It has a title even if the list doesn't define it.
func (l *list) licence(key string) catalog.Licence {
	licence, defined := l.Licence(key)
	if !defined {
		return catalog.Licence{Title: key + " (a licence that the list of cities doesn't define)"}
	}
	licence.Title = cmp.Or(licence.Title, key)
	return licence
}

func (l *list) licenceTitles(keys []string) (titles []string) {
	room := maxTitlesSize
	for i, key := range keys {
		title := l.licence(key).Title
		room -= len(title)
		if room < 0 {
			return append(titles, fmt.Sprintf("(%d more, whose titles are too long to list)", len(keys)-i))
		}
		titles = append(titles, title)
	}
	return titles
}
