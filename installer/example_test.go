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
	city, err := in.City("hong kong")
	check(err)
	fmt.Println(city.Name, "is", city.State)
	for _, terms := range in.Terms(ctx, city) {
		fmt.Println("To accept:", terms.Title)
	}

	result, err := in.Install(ctx, city, installer.GetOptions{})
	if browser, ok := errors.AsType[*installer.BrowserError](err); ok {
		fmt.Println("Fetch it from", browser.Link)
		result, err = in.Install(ctx, city, installer.GetOptions{WatchDir: filepath.Dir(zipPath)})
	}
	check(err)
	fmt.Println(result.Message)
	// Output:
	// HongKong is downloadable
	// To accept: The usual terms of a pack (its own LICENCE.txt can't be read before the download)
	// Fetch it from https://example.org/maps
	// Installed. Restart the game to play HongKong.
}

// exampleGame makes an empty game, with an index of one pack that the player's browser has saved.
func exampleGame() (dir, zipPath string) {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	pack := fixtures.PackOptions{City: "HongKong"}
	zipPath = filepath.Join(dir, pack.ZipName())
	check(errors.Join(fixtures.WriteGame(dir), fixtures.WritePack(zipPath, pack)))
	data, err := os.ReadFile(zipPath)
	check(err)
	index := installer.Index{Entries: []installer.Entry{{
		City: pack.City, Pack: "lpm_city_hongkong", Version: "1.0.1", Page: "https://example.org/maps",
		Zip: pack.ZipName(), Size: int64(len(data)), SHA256: fmt.Sprintf("%x", sha256.Sum256(data)),
	}}}
	data, err = index.Encode()
	check(errors.Join(err, os.WriteFile(filepath.Join(dir, installer.IndexName), data, 0o666)))
	return dir, zipPath
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
