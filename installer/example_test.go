package installer_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
)

func Example() {
	ctx := context.Background()
	dir, zipPath := exampleGame()
	defer os.RemoveAll(dir)

	in, err := installer.Open(ctx, installer.Options{Game: dir, Saved: filepath.Join(dir, "Saved")})
	check(err)
	if in.Game().Version == "" {
		// A real program asks the player, and offers in.GameVersions().
		check(in.SetGameVersion("2026.10.2.2a"))
	}
	city, err := in.City("hong kong")
	check(err)
	fmt.Println(city.Title, "is", city.State)
	for _, terms := range in.Terms(ctx, city) {
		fmt.Println("To accept:", terms.Title)
	}

	result, err := in.Install(ctx, city, installer.GetOptions{})
	if browser, ok := errors.AsType[*installer.BrowserError](err); ok {
		fmt.Println("Fetch it from", browser.Link)
		zip, openErr := os.Open(zipPath)
		check(openErr)
		defer zip.Close()
		result, err = in.Install(ctx, city, installer.GetOptions{File: zip})
	}
	check(err)
	fmt.Println(result.Message)
	// Output:
	// Hong Kong is downloadable
	// To accept: The usual terms of a map (its own can't be read before it is downloaded)
	// Fetch it from https://example.org/maps
	// Installed. Restart the game to play Hong Kong.
}

// exampleGame makes an empty game, with a list of one pack that the player's browser has saved.
func exampleGame() (dir, zipPath string) {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	pack := fixtures.PackOptions{City: "HongKong"}
	zipPath = filepath.Join(dir, pack.ZipName())
	check(errors.Join(fixtures.WriteGame(dir), fixtures.WritePack(zipPath, pack)))
	data, err := os.ReadFile(zipPath)
	check(err)
	list := fmt.Sprintf(`{"villes": [{"ville": "HongKong", "pack": "lpm_city_hongkong", "version": "1.0.1",
		"page": "https://example.org/maps", "zip": %q, "octets": %d, "sha256": "%x"}]}`, pack.ZipName(), len(data), sha256.Sum256(data))
	check(os.WriteFile(filepath.Join(dir, "LPCityMaps.json"), []byte(list), 0o666))
	return dir, zipPath
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
