package recipe_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/recipe"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "recipe")
	check(err)
	defer os.RemoveAll(dir)

	// A converted city, and its 1.0.1 pack.
	zip, base := filepath.Join(dir, "Oslo.zip"), fixtures.PackOptions{City: "Oslo"}
	check(fixtures.WritePack(filepath.Join(dir, base.ZipName()), base))
	check(fixtures.WriteCityZip(zip, fixtures.Town(fixtures.TownOptions{Buildings: 20}), fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: "Oslo"}}))
	plan, err := convert.FindPlan(ctx, []string{zip}, convert.FindOptions{})
	check(err)
	cities, err := convert.Run(ctx, plan, convert.Options{Dir: filepath.Join(dir, "work")})
	check(err)

	builder, err := recipe.NewBuilder(recipe.BuildOptions{Packs: []string{dir}})
	check(err)
	choice, err := builder.Choose(ctx, "Oslo")
	check(err)
	r, _, err := builder.Build(ctx, cities[0], choice)
	check(err)
	check(r.Save())

	packer, err := recipe.NewPacker(recipe.PackOptions{Dir: filepath.Join(dir, "packs")})
	check(err)
	defer packer.Close()
	pack, err := packer.Pack(ctx, r)
	check(err)
	fmt.Println(filepath.Base(pack.Path), pack.Files)
	// Output: lpm_city_oslo-1.0.2-for-LifePlay-2026.10.2.2a.zip 9
}
