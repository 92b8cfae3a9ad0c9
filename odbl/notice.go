package odbl

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/textfile"
)

// A Notice holds the facts that an ODbL.txt states.
type Notice struct {
	City        string
	Source      Source
	Totals      Counts
	Placeholder bool
}

// A Template is the wording of ODbL.txt. The zero Template is this project's own.
type Template struct{ custom *template.Template }

//go:embed notice.tmpl
var ownWording string

var ownTemplate = template.Must(template.New("ODbL.txt").Parse(ownWording))

// fields are what a template may use; docs/formats.md lists them.
type fields struct {
	City, GeoJSON                                 string
	File, SHA256, Collection, CollectionURL, Date string
	Roads, Buildings, Parks, Waters               int
	Credit, Licence, LicenceURI                   string
	Inherited, Placeholder                        bool
}

// ParseTemplate reads a wording in the syntax of text/template. It tries the wording
// on made-up facts, so that a mistyped field is found before any work.
func ParseTemplate(name string, data []byte) (Template, error) {
	text := textfile.Decode(data)
	if err := textfile.CheckLetters(text); err != nil {
		return Template{}, fmt.Errorf("%s: %w", name, err)
	}
	custom, err := template.New(name).Parse(text)
	if err != nil {
		return Template{}, err
	}
	t := Template{custom}
	known := Source{File: "a", SHA256: "a", Collection: InheritedCollection, CollectionURL: "a", Date: "a"}
	for _, trial := range []Notice{{}, {City: "a", Source: known, Totals: Counts{1, 1, 1, 1}, Placeholder: true}} {
		if _, err := t.Render(trial); err != nil {
			return Template{}, err
		}
	}
	return t, nil
}

// Omissions returns the statements that the licence requires and that an ODbL.txt lacks.
func Omissions(notice []byte) (omitted []string) {
	text := strings.ToLower(strings.Join(strings.Fields(string(notice)), " "))
	credits := []string{"openstreetmap contributors", "contributeurs openstreetmap", "contributeurs d'openstreetmap"}
	if !slices.ContainsFunc(credits, func(credit string) bool { return strings.Contains(text, credit) }) {
		omitted = append(omitted, "the OpenStreetMap credit ("+Credit+")")
	}
	if !strings.Contains(text, "opendatacommons.org/licenses/odbl") {
		omitted = append(omitted, "the licence's address ("+LicenceURI+")")
	}
	return omitted
}

// Render returns an ODbL.txt: ASCII with CRLF, ending with the TOTAUX and SOURCE lines.
func (t Template) Render(n Notice) ([]byte, error) {
	wording := t.custom
	if wording == nil {
		wording = ownTemplate
	}
	s, c := n.Source, n.Totals
	var body strings.Builder
	err := wording.Execute(&body, fields{
		City: n.City, GeoJSON: escape(n.City) + ".geojson",
		File: escape(s.File), SHA256: s.SHA256, Date: escape(s.Date),
		Collection: escape(s.Collection), CollectionURL: escape(s.CollectionURL),
		Roads: c.Roads, Buildings: c.Buildings, Parks: c.Parks, Waters: c.Waters,
		Credit: Credit, Licence: Licence, LicenceURI: LicenceURI,
		Inherited:   strings.Contains(names.Fold(s.Collection), names.Fold(InheritedCollection)),
		Placeholder: n.Placeholder,
	})
	if err != nil {
		return nil, err
	}
	text := toASCII(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body.String()))
	text = fmt.Sprintf("%s\n\nTOTAUX %s\nSOURCE %s\n", strings.TrimRight(text, "\n"), c, escape(s.String()))
	return []byte(strings.ReplaceAll(text, "\n", "\r\n")), nil
}
