package convert_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/fixtures"
)

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "convert")
	if err != nil {
		log.Fatal(err)
	}
	zip := filepath.Join(dir, "Oslo.zip")
	town := fixtures.Town(fixtures.TownOptions{Roads: 5, Buildings: 20})
	if err := fixtures.WriteCityZip(zip, town, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: "Oslo"}}); err != nil {
		log.Fatal(err)
	}

	cities, _, err := convert.Find(ctx, []string{zip}, convert.FindOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, city := range cities {
		conversion, err := city.Convert(ctx, convert.ConvertOptions{Dir: filepath.Join(dir, city.Name)})
		fmt.Println(conversion.GeoJSON.Name, conversion.Totals, err)
	}
	_ = os.RemoveAll(dir)
	// Output: Oslo.geojson routes=5 batiments=20 parcs=0 eaux=0 <nil>
}
