package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// convert returns the job that converts a folder of zips into dir/work.
func (b *bench) convert(zips input, dir string) job {
	work := filepath.Join(dir, "work")
	return newJob(removing(work), b.reprise, "convert", b.path(zips, ""), "-o", work)
}

// floorOf returns the job that runs the floor on each zip in a folder. It converts them first,
// because the floor writes as many bytes as the GeoJSON has.
func (b *bench) floorOf(zips input, cities int, dir string) (job, error) {
	work, out := filepath.Join(dir, "work"), filepath.Join(dir, "floor")
	if _, err := b.run(b.convert(zips, dir)); err != nil {
		return job{}, err
	}
	outputs, _ := filepath.Glob(filepath.Join(work, "MAPDL1-*", "ODbL", "*.geojson"))
	if len(outputs) != cities {
		return job{}, fmt.Errorf("convert wrote %d cities, not %d", len(outputs), cities)
	}
	// The floor writes a new file for each city, as convert does, since replacing a file takes longer.
	floor := job{reset: func() error { return errors.Join(os.RemoveAll(out), os.Mkdir(out, 0o777)) }}
	for _, output := range outputs {
		info, err := os.Stat(output)
		if err != nil {
			return job{}, err
		}
		city := strings.TrimSuffix(info.Name(), ".geojson")
		size := strconv.FormatInt(info.Size(), 10)
		floor.commands = append(floor.commands, command{b.floor, b.path(zips, city+".zip"), size, filepath.Join(out, city)})
	}
	return floor, nil
}

func convertJobs(b *bench, dir string) (ours, baseline job, err error) {
	baseline, err = b.floorOf(tokyoInput, 1, dir)
	return b.convert(tokyoInput, dir), baseline, err
}

func tenfoldJobs(b *bench, dir string) (ours, baseline job, err error) {
	return b.convert(tenfoldInput, dir), b.convert(tokyoInput, dir), nil
}

func folderJobs(b *bench, dir string) (ours, baseline job, err error) {
	baseline, err = b.floorOf(folderInput, folderCities, dir)
	return b.convert(folderInput, dir), baseline, err
}
