package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/paulmach/orb"
	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	kib = 1 << 10
	mib = 1 << 20

	tokyoMeshBytes     = 100_000_000
	tokyoDeflatedBytes = 9_850_000

	gameVersion = "2026.10.2.2a"

	campaignCities          = 279
	folderCities            = 278
	smallestZip, largestZip = 113 * kib, 171 * mib
)

// An input is a folder of generated files, which exists only when it is whole.
type input struct {
	name  string
	write func(ctx context.Context, dir string) error
}

var (
	tokyoInput = input{"tokyo-on-grid", func(_ context.Context, dir string) error {
		return writeCity(dir, "Tokyo", 1, 1, tokyoMeshBytes)
	}}
	tenfoldInput = input{"tenfold", func(_ context.Context, dir string) error {
		return writeCity(dir, "Tokyo", 1, 10, 10*tokyoMeshBytes)
	}}
	folderInput   = input{"NEW Maps", writeFolder}
	baseInput     = input{"base-cooked", writeBase}
	campaignInput = input{"campaign", writeSmallCities}
	packsInput    = input{"packs", writeSmallPacks}
	downloadInput = input{"download", writeDownload}
	regionInput   = input{"region", writeRegion}

	tokyoOrigin = orb.Point{139.76543219, 35.68123456}

	basePack     = fixtures.PackOptions{City: "Tokyo", PayloadSize: 130_000_000, Container: &fixtures.ContainerOptions{}}
	downloadPack = fixtures.PackOptions{City: "Tokyo", PayloadSize: largestZip}
)

func (b *bench) path(in input, name string) string { return filepath.Join(b.data, in.name, name) }

func (b *bench) generate(chosen []benchCase) error {
	defer debug.FreeOSMemory() // for the page cache
	for _, c := range chosen {
		for _, in := range c.inputs {
			if safefile.Exists(b.path(in, "")) {
				continue
			}
			log.Printf("generating %s", b.path(in, ""))
			draft := safefile.DraftName(b.scratch)
			if err := os.Mkdir(draft, 0o777); err != nil {
				return err
			}
			if err := in.write(b.ctx, draft); err != nil {
				return safefile.Explain(err)
			}
			if err := safefile.Rename(draft, b.path(in, "")); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeCity writes name.zip, whose map is scale times Tokyo's, on the grid at Tokyo's latitude.
func writeCity(dir, name string, seed int, scale float64, meshBytes int64) error {
	scaled := func(n float64) int { return int(math.Round(n * scale)) }
	town := fixtures.Town(fixtures.TownOptions{Seed: uint64(seed), Roads: scaled(18_340), Buildings: scaled(129_240), Parks: scaled(900)})
	return fixtures.WriteCityZip(filepath.Join(dir, name+".zip"), town.OnGrid(tokyoOrigin),
		fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: name}, MeshBytes: meshBytes})
}

// folderZipBytes is the size of the folder's zip of that rank. The real folder's bounds
// and total are known; between them, the power is the one that gives its 12 GB.
func folderZipBytes(rank int) float64 {
	return smallestZip + (largestZip-smallestZip)*math.Pow(float64(rank)/(folderCities-1), 3.19)
}

// writeFolder writes 278 cities, whose maps grow with their zips up to Tokyo's, and a second zip of one.
func writeFolder(ctx context.Context, dir string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	write := func(name string, seed, rank int) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			size := folderZipBytes(rank)
			scale := size / largestZip
			return writeCity(dir, name, seed, scale, int64(size-scale*tokyoDeflatedBytes))
		})
	}
	for rank := range folderCities {
		// 101 is coprime to 278, so that the order of the names says nothing of the sizes.
		write(fmt.Sprintf("City%03d", rank*101%folderCities), rank, rank)
	}
	write("City101_Fixed", folderCities, 1)
	return group.Wait()
}

func writeBase(_ context.Context, dir string) error {
	return fixtures.WritePack(filepath.Join(dir, basePack.ZipName()), basePack)
}

func smallCityName(number int) string { return fmt.Sprintf("City%04d", number) }

// writeSmallCities keeps its maps small, because a run with nothing to do doesn't read them.
func writeSmallCities(_ context.Context, dir string) error {
	for i := range campaignCities {
		if err := writeCity(dir, smallCityName(i), i, 0.002, 0); err != nil {
			return err
		}
	}
	return nil
}

func writeSmallPacks(_ context.Context, dir string) error {
	for i := range campaignCities {
		pack := fixtures.PackOptions{City: smallCityName(i)}
		if err := fixtures.WritePack(filepath.Join(dir, pack.ZipName()), pack); err != nil {
			return err
		}
	}
	return nil
}

// writeDownload writes a pack as a player gets it, and an index that lists it.
func writeDownload(ctx context.Context, dir string) error {
	path := filepath.Join(dir, downloadPack.ZipName())
	if err := fixtures.WritePack(path, downloadPack); err != nil {
		return err
	}
	sum, size, err := safefile.Hash(ctx, path)
	if err != nil {
		return err
	}
	index := catalog.Catalog{Entries: []catalog.Entry{{
		City: "Tokyo", Pack: "lpm_city_tokyo", Version: "1.0.1", GameMin: gameVersion, GameMax: "2026.12.99",
		Zip: downloadPack.ZipName(), Size: size, SHA256: sum, Links: []catalog.Link{{URL: "https://example.com/tokyo", Page: true}},
	}}}
	data, err := index.EncodeIndex()
	if err != nil {
		return err
	}
	return safefile.WriteNew(filepath.Join(dir, "LPCityMaps.json"), data)
}
