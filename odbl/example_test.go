package odbl_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/lifeplay-revival/reprise/odbl"
)

// Write a city's ODbL.txt, and read its facts back.
func Example() {
	notice, err := odbl.Template{}.Render(odbl.Notice{
		City:   "Oslo",
		Source: odbl.Source{File: "Oslo.zip", Collection: odbl.InheritedCollection, Date: "2018-08-31"},
		Totals: odbl.Counts{Roads: 120, Buildings: 900, Parks: 4},
	})
	if err != nil {
		log.Fatal(err)
	}
	footer, err := odbl.ReadFooter(notice)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(footer.Totals)
	fmt.Println(footer.Source)
	// Output:
	// routes=120 batiments=900 parcs=4 eaux=0
	// Oslo.zip, NEW Maps (2018-08-31)
}

func ExampleParseTemplate() {
	wording, err := odbl.ParseTemplate("short.tmpl", []byte("{{.GeoJSON}}: {{.Credit}}, {{.LicenceURI}}"))
	if err != nil {
		log.Fatal(err)
	}
	notice, err := wording.Render(odbl.Notice{City: "Oslo", Source: odbl.Source{File: "Oslo.zip"}, Totals: odbl.Counts{Roads: 120}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(strings.ReplaceAll(string(notice), "\r\n", "\n"))
	// Output:
	// Oslo.geojson: Map data (c) OpenStreetMap contributors, https://opendatacommons.org/licenses/odbl/1-0/
	//
	// TOTAUX routes=120 batiments=0 parcs=0 eaux=0
	// SOURCE Oslo.zip
}
