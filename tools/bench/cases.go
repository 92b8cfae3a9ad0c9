package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/fixtures"
)

// A benchCase times some work of ours beside a baseline.
type benchCase struct {
	name, work, baseline string
	inputs               []input
	pairs                int
	target               target
	// jobs returns the two sides. They write under dir, which starts empty.
	jobs func(b *bench, dir string) (ours, baseline job, err error)
}

// A target is the most that a case may take. What is zero has no target.
type target struct {
	wall, cpu float64 // as ratios to the baseline
	peakMiB   float64
}

var cases = []benchCase{
	{"convert", "`convert` of a Tokyo-sized zip", "the floor", []input{tokyoInput}, 11, target{0.75, 1.5, 32}, convertJobs},
	{"python", "`convert` of a Tokyo-sized zip", "`lire_carte.py`", []input{tokyoInput}, 1, target{}, pythonJobs},
	{"tenfold", "`convert` of ten times Tokyo", "Tokyo", []input{tokyoInput, tenfoldInput}, 5, target{wall: 11, peakMiB: 32}, tenfoldJobs},
	{"folder", "`convert` of 279 zips, 12 GB", "the floor's total", []input{folderInput}, 3, target{wall: 0.70, peakMiB: 48}, folderJobs},
	{"resume", "`convert --resume` of them, all done", "the first run", []input{folderInput}, 3, target{wall: 0.1}, resumeJobs},
	{"verify", "`verify` of Tokyo", "the floor", []input{tokyoInput}, 5, target{wall: 4, peakMiB: 48}, verifyJobs},
	{"produce", "`produce` of Tokyo from nothing: 130 MB base, index and report", "the floor", []input{tokyoInput, baseInput}, 7, target{wall: 3.5, peakMiB: 48}, produceJobs},
	{"idle", "`produce` of it, with nothing to do", "the floor", []input{tokyoInput, baseInput}, 7, target{wall: 0.15}, idleJobs},
	{"campaign", "`produce` of 279 small cities, with nothing to do", "the first run", []input{campaignInput, packsInput}, 1, target{}, campaignJobs},
	{"status", "`status` of them", "the first run", []input{campaignInput, packsInput}, 1, target{}, statusJobs},
	{"index", "`index` of 2,800 small packs", "280 packs", []input{packsInput, tenfoldPacksInput}, 3, target{wall: 11}, indexJobs},
	{"pack", "`recipe` and `pack`, 1.0.1 to 1.0.2, 130 MB base", "`unzip` and `zip -r`", []input{tokyoInput, baseInput}, 5, target{wall: 0.5, peakMiB: 128}, packJobs},
	{"check", "`check` of a 130 MB pack, every chunk hashed", "release " + beforeCookedFiles + ", which read no cooked file", []input{baseInput}, 7, target{wall: 1.25, peakMiB: 48}, checkJobs},
	{"prove", "`index` of a bare Mega link to Tokyo's pack", "`openssl enc -aes-128-cbc`", []input{tokyoInput, baseInput}, 11, target{wall: 1.5}, proveJobs},
	{"publish", "`publish` of that pack, to a local Gitea", "`sha256sum`", []input{tokyoInput, baseInput}, 3, target{peakMiB: 48}, publishJobs},
	{"releases", "`publish` of 280 small packs", "`sha256sum`", []input{campaignInput, packsInput}, 1, target{peakMiB: 48}, publishAllJobs},
	{"install", "`citymaps install` of 171 MiB", "`sha256sum` and `unzip`", []input{downloadInput}, 5, target{wall: 1, peakMiB: 64}, installJobs},
	{"preview", "`preview` of Tokyo's GeoJSON", "the floor", []input{tokyoInput}, 5, target{}, previewJobs},
	{"locate", "`locate --work` of a Tokyo-sized zip", "the floor", []input{tokyoInput}, 5, target{wall: 1, peakMiB: 48}, locateJobs},
	{"export", "`export --format osm` of it, located exactly", "the floor", []input{tokyoInput, regionInput}, 5, target{wall: 3, peakMiB: 48}, exportJobs},
	{"osm", "`locate --osm` of it, in a `.pbf` of eight such towns", "`osmium fileinfo -e`", []input{tokyoInput, regionInput}, 5, target{wall: 2}, osmJobs},
}

func (b *bench) tokyo() string { return b.path(tokyoInput, "Tokyo.zip") }

func (b *bench) convert(from, to string) job {
	return job{reset: removing(to), commands: []command{{Args: []string{b.reprise, "convert", from, "-o", to}}}}
}

func removing(paths ...string) func() error {
	return func() (err error) {
		for _, path := range paths {
			err = errors.Join(err, os.RemoveAll(path))
		}
		return err
	}
}

// floorOf converts from into work, and returns the job that runs the floor on each city
// that came of it, with its GeoJSON's size. zips is the folder of the cities' zips.
func (b *bench) floorOf(from, zips, work string, cities int) (job, error) {
	if _, err := b.run(b.convert(from, work)); err != nil {
		return job{}, err
	}
	outputs, _ := filepath.Glob(filepath.Join(work, "MAPDL1-*", "ODbL", "*.geojson"))
	if len(outputs) != cities {
		return job{}, fmt.Errorf("convert wrote %d cities, not %d", len(outputs), cities)
	}
	// The floor gets a file for each city, as convert does: to replace one would cost it time.
	dir := work + "-floor"
	floor := job{reset: func() error { return errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o777)) }}
	for _, output := range outputs {
		info, err := os.Stat(output)
		if err != nil {
			return job{}, err
		}
		city := strings.TrimSuffix(info.Name(), ".geojson")
		floor.commands = append(floor.commands, command{Args: []string{
			b.floor, filepath.Join(zips, city+".zip"), strconv.FormatInt(info.Size(), 10), filepath.Join(dir, city),
		}})
	}
	return floor, nil
}

func convertJobs(b *bench, dir string) (ours, baseline job, err error) {
	work := filepath.Join(dir, "work")
	baseline, err = b.floorOf(b.tokyo(), b.path(tokyoInput, ""), work, 1)
	return b.convert(b.tokyo(), work), baseline, err
}

func pythonJobs(b *bench, dir string) (ours, baseline job, err error) {
	python, err := exec.LookPath("python3")
	script := filepath.Join(b.shared, "baseline", "lire_carte.py")
	baseline.commands = []command{{Args: []string{python, script, b.tokyo(), filepath.Join(dir, "python.geojson")}}}
	return b.convert(b.tokyo(), filepath.Join(dir, "work")), baseline, err
}

func tenfoldJobs(b *bench, dir string) (ours, baseline job, err error) {
	work := filepath.Join(dir, "work")
	return b.convert(b.path(tenfoldInput, "Tokyo.zip"), work), b.convert(b.tokyo(), work), nil
}

func folderJobs(b *bench, dir string) (ours, baseline job, err error) {
	folder, work := b.path(folderInput, ""), filepath.Join(dir, "work")
	baseline, err = b.floorOf(folder, folder, work, folderCities)
	return b.convert(folder, work), baseline, err
}

func resumeJobs(b *bench, dir string) (ours, baseline job, err error) {
	folder, work := b.path(folderInput, ""), filepath.Join(dir, "work")
	ours.commands = []command{{Args: []string{b.reprise, "convert", folder, "-o", work, "--resume"}}}
	return ours, b.convert(folder, work), nil
}

func packJobs(b *bench, dir string) (ours, baseline job, err error) {
	work, packs := filepath.Join(dir, "work"), filepath.Join(dir, "packs")
	if _, err := b.run(b.convert(b.tokyo(), work)); err != nil {
		return ours, baseline, err
	}
	bases, recipe := b.path(baseInput, ""), filepath.Join(work, "MAPDL1-Tokyo", "recette-1.0.2.json")
	ours = job{reset: removing(recipe, packs), commands: []command{
		{Args: []string{b.reprise, "recipe", "Tokyo", "--work", work, "--packs", bases}},
		{Args: []string{b.reprise, "pack", recipe, "-o", packs, "--packs", bases}},
	}}

	tree, zipped := filepath.Join(dir, "tree"), filepath.Join(dir, "by-hand.zip")
	baseline.reset = func() error {
		data := filepath.Join(tree, "LifePlay", "Content", "Modules", "lpm_city_tokyo", "ODbL")
		return errors.Join(removing(tree, zipped)(), os.CopyFS(data, os.DirFS(filepath.Join(work, "MAPDL1-Tokyo", "ODbL"))))
	}
	baseline.commands = []command{
		{Args: []string{"unzip", "-q", b.path(baseInput, basePack.ZipName()), "-d", tree}},
		{Args: []string{"zip", "-q", "-r", zipped, "."}, Dir: tree},
	}
	return ours, baseline, nil
}

const beforeCookedFiles = "57407a9"

func checkJobs(b *bench, dir string) (ours, baseline job, err error) {
	released, err := b.buildCommit(beforeCookedFiles, dir)
	ours.commands = []command{{Args: []string{b.reprise, "check", b.path(baseInput, basePack.ZipName())}}}
	baseline.commands = []command{{Args: []string{released, "check", b.path(baseInput, basePack.ZipName())}}}
	return ours, baseline, err
}

func installJobs(b *bench, dir string) (ours, baseline job, err error) {
	pack, game := b.path(downloadInput, downloadPack.ZipName()), filepath.Join(dir, "game")
	newGame := func() error { return errors.Join(os.RemoveAll(game), fixtures.WriteGame(game)) }
	ours = job{reset: newGame, commands: []command{{Args: []string{
		b.citymaps, "install", "Tokyo", "--file", pack, "--accept-licence", "--game", game, "--game-version", "2026.10.2.2a",
		"--index", b.path(downloadInput, "LPCityMaps.json"), "--saved", filepath.Join(game, "LifePlay", "Saved"),
	}}}}
	baseline = job{reset: newGame, commands: []command{
		{Args: []string{"sha256sum", pack}},
		{Args: []string{"unzip", "-q", pack, "-d", game}},
	}}
	return ours, baseline, nil
}

func previewJobs(b *bench, dir string) (ours, baseline job, err error) {
	work, picture := filepath.Join(dir, "work"), filepath.Join(dir, "Tokyo.png")
	baseline, err = b.floorOf(b.tokyo(), b.path(tokyoInput, ""), work, 1)
	ours = job{reset: removing(picture), commands: []command{
		{Args: []string{b.reprise, "preview", filepath.Join(work, "MAPDL1-Tokyo", "ODbL", "Tokyo.geojson"), "-o", picture}},
	}}
	return ours, baseline, err
}
