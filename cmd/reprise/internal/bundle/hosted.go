package bundle

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hosted"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/odbl"
)

const liveIndexText = `Each time it starts, citymaps asks {{host}} for the latest list of cities,
so new cities and updates appear by themselves. You can turn that off in Set-up.

`

// addHosted adds the address of the live index, if dir has one, and the README, which names its host.
// It notes what players won't get.
func (b *bundle) addHosted(dir string) error {
	listing, err := index.List(dir, nil)
	if err != nil {
		return err
	}
	live := ""
	if u, _ := url.Parse(listing.Hosted); listing.Hosted != "" { // List has checked it
		b.add(file{name: hosted.Name, path: filepath.Join(dir, hosted.Name)})
		live = strings.Replace(liveIndexText, "{{host}}", u.Host, 1)
	}
	credit := odbl.Attribution + ": " + odbl.LicenceURI
	if facts, _ := gallery.Read(dir); facts.HasPlaces() { // citymaps shows nothing of a damaged file
		credit += "\n" + gallery.PlacesCredit + ": " + gallery.PlacesLicenceURI
	}
	text := strings.NewReplacer("{{credit}}", credit, "{{live}}", live, "\r\n", "\n").Replace(readme)
	b.add(file{name: "README.txt", data: []byte(strings.ReplaceAll(text, "\n", "\r\n"))})
	for _, e := range listing.Entries {
		if _, standing := listing.Of(e.City, e); standing.Unreachable != "" {
			b.notes = append(b.notes, e.City+": players can't get it: "+standing.Unreachable+"; reprise status says what to do")
		}
	}
	return nil
}
