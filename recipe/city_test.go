package recipe_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

func TestMain(m *testing.M) {
	if testengine.Called() {
		testengine.Main()
	}
	os.Exit(m.Run())
}

const (
	module = "LifePlay/Content/Modules/lpm_city_oslo/"
	plugin = "LifePlay/Mods/lpm_city_oslo/"
)

var bothSteps = []string{recipe.Classique, recipe.Cuire}

// A city is Oslo, converted, with the order and the options of its 1.0.2 pack.
type city struct {
	*testing.T
	order recipe.Order
	opts  recipe.RunOptions
}

// newCity gives Oslo an earlier pack. One of version 1.0.0 is cooked.
func newCity(t *testing.T, base fixtures.PackOptions) *city {
	t.Helper()
	dir := t.TempDir()
	base.City = "Oslo"
	zip := filepath.Join(dir, "Oslo.zip")
	testkit.OK(t, fixtures.WriteCityZip(zip, fixtures.Town(fixtures.TownOptions{Roads: 2, Buildings: 12}), fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: "Oslo"}}))
	found, _, err := convert.Find(t.Context(), []string{zip}, convert.FindOptions{})
	testkit.OK(t, err)
	conversion, err := found[0].Convert(t.Context(), convert.ConvertOptions{Dir: dir})
	testkit.OK(t, err)
	engine, err := os.Executable()
	testkit.OK(t, err)
	c := &city{T: t, opts: recipe.RunOptions{Engine: recipe.Engine{Program: engine}}, order: recipe.Order{
		Dir: dir, Conversion: conversion, SourcePath: zip, Pack: pack.Name{ID: "lpm_city_oslo", Version: "1.0.2", GameVersion: "2026.10.2.2a"},
		Wording: recipe.Wording{Licence: odbl.PackLicence, Paragraph: odbl.InheritedMap, ClassicLine: odbl.ClassicLine},
	}}
	if base.Version == "1.0.0" {
		c.order.EngineSteps = bothSteps
	}
	testkit.OK(t, fixtures.WritePack(c.path(base.ZipName()), base))
	c.startFrom(c.path(base.ZipName()))
	return c
}

func (c *city) path(elem ...string) string { return filepath.Join(c.order.Dir, filepath.Join(elem...)) }

func (c *city) startFrom(path string) {
	sum, _, err := safefile.Hash(c.Context(), path)
	testkit.OK(c, err)
	c.order.Base = recipe.Base{Path: path, SHA256: sum}
}

func (c *city) build() *recipe.Recipe {
	c.Helper()
	r, _, err := recipe.Build(c.Context(), c.order)
	testkit.OK(c, err)
	return r
}

// run writes the pack in a new folder, and checks that a failure leaves nothing there.
func (c *city) run(r *recipe.Recipe) (recipe.Pack, error) {
	c.Helper()
	opts := c.opts
	opts.Dir = c.TempDir()
	made, err := r.Run(c.Context(), opts)
	if left, _ := os.ReadDir(opts.Dir); (err != nil || opts.DryRun) && len(left) > 0 {
		c.Errorf("the run left %v", left)
	}
	return made, err
}

func (c *city) makePack() recipe.Pack {
	c.Helper()
	made, err := c.run(c.build())
	testkit.OK(c, err)
	return made
}
