package recipe_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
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
	cities, _, err := convert.Find(ctx, []string{zip}, convert.FindOptions{})
	check(err)
	conversion, err := cities[0].Convert(ctx, convert.ConvertOptions{Dir: dir})
	check(err)

	basePath := filepath.Join(dir, base.ZipName())
	baseHash, _, err := safefile.Hash(ctx, basePath)
	check(err)
	r, _, err := recipe.Build(ctx, recipe.Order{
		Dir: dir, Conversion: conversion, SourcePath: zip,
		Pack:    pack.Name{ID: "lpm_city_oslo", Version: "1.0.2", GameVersion: "2026.10.2.2a"},
		Base:    recipe.Base{Path: basePath, SHA256: baseHash},
		Wording: recipe.Wording{Licence: odbl.PackLicence, Paragraph: odbl.InheritedMap},
	})
	check(err)
	made, err := r.Run(ctx, recipe.RunOptions{Dir: dir})
	check(err)
	fmt.Println(filepath.Base(made.Path), made.Files)
	// Output: lpm_city_oslo-1.0.2-for-LifePlay-2026.10.2.2a.zip 9
}
