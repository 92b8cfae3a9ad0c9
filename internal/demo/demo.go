// Package demo invents the inputs of a campaign, and installs the result as a player would.
package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	inputFolder    = "demo-input"
	packsFolder    = "packs-1.0.1"
	licencesFolder = "licences"
	linksName      = "links.csv"
	sourcesName    = "sources.csv"
	placesName     = "places.txt"
	nodesName      = "nodes.osm"
	gameFolder     = "game"
)

// The towns are invented, and so are their names. They are on OpenStreetMap's grid about their origins.
var towns = []struct {
	name    string
	size    fixtures.TownOptions
	origin  orb.Point
	country string
}{
	{"Bellerive", fixtures.TownOptions{Seed: 1, Roads: 260, Buildings: 2600, Parks: 7, Waters: 2}, orb.Point{3.40512345, 46.11654321}, "FR"},
	{"Hoshimachi", fixtures.TownOptions{Seed: 2, Roads: 420, Buildings: 5200, Parks: 10, Waters: 1}, orb.Point{138.48123456, 36.24987654}, "JP"},
	{"São Lago", fixtures.TownOptions{Seed: 3, Roads: 120, Buildings: 1100, Parks: 3, Waters: 1}, orb.Point{-47.11234567, -21.60876543}, "BR"},
}

// Prepare writes city zips, 1.0.1 packs, lists and settings below dir, unless an earlier demo has.
// It returns the path of the settings.
func Prepare(dir string) (string, error) {
	input, config := filepath.Join(dir, inputFolder), filepath.Join(dir, settings.FileName)
	isNew := !safefile.Exists(input)
	if isNew {
		if err := createInput(dir, input); err != nil {
			return "", err
		}
	}
	if safefile.Exists(config) {
		return config, nil
	}
	file := settings.Empty(config)
	file.Set("", settings.Output, dir)
	// An earlier demo may have made its packs without an address, and adding one would put them out of date.
	if isNew {
		file.Set("", settings.CollectionURL, "https://downloads.example/old-maps")
	}
	names := map[*settings.Key]string{
		settings.Inputs: odbl.InheritedCollection, settings.Packs: packsFolder, settings.Links: linksName, settings.Licences: licencesFolder,
		settings.Sources: sourcesName, settings.Places: placesName, settings.OSM: nodesName,
	}
	for _, k := range settings.Keys {
		if path := filepath.Join(input, names[k]); names[k] != "" && safefile.Exists(path) {
			file.Set("", k, path)
		}
	}
	return config, file.Save()
}

func createInput(dir, input string) error {
	for _, name := range []string{catalog.IndexName, settings.FileName, "night.json", gameFolder} {
		if safefile.Exists(filepath.Join(dir, name)) {
			return hint.Wrap(fmt.Errorf("%s holds %s, which is not the demo's", dir, name), "give -o a folder of its own")
		}
	}
	unlock, err := safefile.Claim(dir)
	if err != nil {
		return err
	}
	defer unlock()
	draft := safefile.DraftName(dir)
	defer func() { _ = safefile.RemoveAll(draft) }()
	if err := writeInput(draft); err != nil {
		return safefile.Explain(err)
	}
	return safefile.Explain(safefile.Place(draft, input))
}

func writeInput(dir string) error {
	for _, folder := range []string{odbl.InheritedCollection, packsFolder, licencesFolder} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
			return err
		}
	}
	texts := map[string]string{linksName: "ville;lien\r\n", sourcesName: "zip;date\r\n"}
	for _, town := range towns {
		id, err := pack.NewID(town.name)
		if err != nil {
			return err
		}
		zip := fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: town.name}, MeshBytes: 256 << 10}
		if err := fixtures.WriteCityZip(filepath.Join(dir, odbl.InheritedCollection, town.name+".zip"), fixtures.Town(town.size).OnGrid(town.origin), zip); err != nil {
			return err
		}
		earlier := fixtures.PackOptions{
			City: town.name, ID: id, Seed: town.size.Seed, PayloadSize: int64(town.size.Buildings) << 9, Container: &fixtures.ContainerOptions{},
		}
		if err := fixtures.WritePack(filepath.Join(dir, packsFolder, earlier.ZipName()), earlier); err != nil {
			return err
		}
		texts[linksName] += fmt.Sprintf("%s;https://downloads.example/%s.zip\r\n", town.name, id)
		texts[sourcesName] += town.name + ".zip;2018-08-31\r\n"
		texts[placesName] += fmt.Sprintf("%d\t%s\t\t\t%.2f\t%.2f\tP\tPPL\t%s\t\t\t\t\t\t%d\t\t\t\t\n", // a row of GeoNames
			town.size.Seed, town.name, town.origin.Lat(), town.origin.Lon(), town.country, 4*town.size.Buildings)
	}
	// The first town also gets its exact origin.
	var nodes strings.Builder
	if err := fixtures.Town(towns[0].size).WriteNodes(&nodes, towns[0].origin); err != nil {
		return err
	}
	texts[nodesName] = nodes.String()
	for _, l := range odbl.IndexLicences(true) {
		texts[filepath.Join(licencesFolder, filepath.Base(l.File))] = l.Title + "\r\n\r\nThe demo has only this title; the game has the full text.\r\n"
	}
	for name, text := range texts {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Install installs a pack that produce made into a trial game below dir, through its
// index, and verifies it. It returns the installer's messages.
func Install(ctx context.Context, dir, name, zipPath string) ([]string, error) {
	game := filepath.Join(dir, gameFolder)
	if err := fixtures.WriteGame(game); err != nil {
		return nil, err
	}
	packName, err := pack.ParseName(filepath.Base(zipPath))
	if err != nil {
		return nil, err
	}
	// Saved is named, or the installer would use a real player's.
	in, err := installer.Open(ctx, installer.Options{
		Game: game, Saved: filepath.Join(game, "LifePlay", "Saved"), Index: filepath.Join(dir, catalog.IndexName), GameVersion: packName.GameVersion,
	})
	if err != nil {
		return nil, err
	}
	city, err := in.City(name)
	if err != nil {
		return nil, err
	}
	zip, err := os.Open(zipPath)
	if err != nil {
		return nil, err
	}
	defer zip.Close()
	installed, err := in.Install(ctx, city, installer.GetOptions{File: zip})
	if err != nil {
		return nil, err
	}
	if city, err = in.City(name); err != nil {
		return nil, err
	}
	verified, err := in.Verify(ctx, city)
	return []string{"trial install into " + game + ": " + installed.Message, verified.Message}, err
}
